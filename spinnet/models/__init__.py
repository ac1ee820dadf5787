"""What is simulated. Models are checked once, and never change."""

from spinnet.models.hopfield import Hopfield
from spinnet.models.ising import Ising
from spinnet.models.model import Model

__all__ = ["Hopfield", "Ising", "Model"]
