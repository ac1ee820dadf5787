"""Running a model."""

from spinnet.dynamics.annealing import Annealing, anneal
from spinnet.dynamics.completion import complete
from spinnet.dynamics.ground_states import GroundState, ground_state
from spinnet.dynamics.partition import Partition, UnevenWeightsWarning, log_partition
from spinnet.dynamics.passage import Passage, first_passage
from spinnet.dynamics.relaxation import Relaxation, relax
from spinnet.dynamics.sampling import Run, sample
from spinnet.dynamics.tempering import Tempering, temper, tune_ladder

__all__ = [
    "Annealing",
    "GroundState",
    "Partition",
    "Passage",
    "Relaxation",
    "Run",
    "Tempering",
    "UnevenWeightsWarning",
    "anneal",
    "complete",
    "first_passage",
    "ground_state",
    "log_partition",
    "relax",
    "sample",
    "temper",
    "tune_ladder",
]
