"""What is simulated. Models are checked once, and never change."""

from spinnet.models.dense_memory import DenseMemory
from spinnet.models.hopfield import Hopfield, NotStoredWarning
from spinnet.models.ising import Ising
from spinnet.models.memory import Memory
from spinnet.models.model import Model

__all__ = ["DenseMemory", "Hopfield", "Ising", "Memory", "Model", "NotStoredWarning"]
