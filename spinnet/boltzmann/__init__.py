"""Models of binary data with hidden spins: Boltzmann machines and deep belief networks."""

from spinnet.boltzmann.deep_belief import DeepBeliefNetwork
from spinnet.boltzmann.machine import BoltzmannMachine
from spinnet.boltzmann.restricted import RBM

__all__ = ["RBM", "BoltzmannMachine", "DeepBeliefNetwork"]
