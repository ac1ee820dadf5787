"""Running a model."""

from spinnet.dynamics.completion import complete
from spinnet.dynamics.passage import Passage, first_passage
from spinnet.dynamics.relaxation import Relaxation, relax
from spinnet.dynamics.sampling import Run, sample

__all__ = ["Passage", "Relaxation", "Run", "complete", "first_passage", "relax", "sample"]
