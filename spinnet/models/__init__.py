"""What is simulated. Models are checked once, and never change."""

from spinnet.models.dense_memory import DenseMemory
from spinnet.models.hopfield import Hopfield, NotStoredWarning
from spinnet.models.ising import Ising
from spinnet.models.k_pairwise import KPairwise
from spinnet.models.magnets import ferromagnet, sherrington_kirkpatrick, spin_glass
from spinnet.models.memory import Memory
from spinnet.models.model import Model

__all__ = [
    "DenseMemory",
    "Hopfield",
    "Ising",
    "KPairwise",
    "Memory",
    "Model",
    "NotStoredWarning",
    "ferromagnet",
    "sherrington_kirkpatrick",
    "spin_glass",
]
