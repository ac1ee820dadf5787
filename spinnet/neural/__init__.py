"""Feed-forward networks, from threshold units to backpropagation, and learning from streams."""

from spinnet._estimator import NotFittedError
from spinnet.neural.changes import essay_novelty, relative_changes
from spinnet.neural.hebbian import HebbianNetwork
from spinnet.neural.mlp import MLP
from spinnet.neural.novelty import NoveltyFilter
from spinnet.neural.perceptron import Perceptron
from spinnet.neural.spike_timing import STDP
from spinnet.neural.threshold import ThresholdNetwork

__all__ = [
    "MLP",
    "STDP",
    "HebbianNetwork",
    "NotFittedError",
    "NoveltyFilter",
    "Perceptron",
    "ThresholdNetwork",
    "essay_novelty",
    "relative_changes",
]
