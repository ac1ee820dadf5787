"""The compiled samplers that spinnet is compared with, on a spinnet model without fields."""

from collections.abc import Callable

import dimod
import numpy as np
import openjij
from dwave.samplers import SimulatedAnnealingSampler, TabuSampler
from scipy import sparse

import spinnet as sn


def as_dimod(model: sn.Ising) -> dimod.BinaryQuadraticModel:
    J = sparse.triu(model.J, format="coo")
    return dimod.BQM.from_numpy_vectors(np.zeros(model.n), (J.row, J.col, -J.data), 0, "SPIN")


def dwave(model: sn.Ising, **options: object) -> Callable[..., np.ndarray]:
    """A function of the sampler's further options, which gives the final energies."""
    bqm = as_dimod(model)
    return lambda **more: SimulatedAnnealingSampler().sample(bqm, **options, **more).record.energy


def tabu(model: sn.Ising) -> Callable[..., np.ndarray]:
    bqm = as_dimod(model)
    return lambda **more: TabuSampler().sample(bqm, **more).record.energy


def jij(model: sn.Ising) -> Callable[..., np.ndarray]:
    bqm, thin = as_dimod(model), sparse.issparse(model.J)
    own = openjij.BinaryQuadraticModel(dict(bqm.linear), dict(bqm.quadratic), "SPIN", sparse=thin)
    return lambda **more: openjij.SASampler().sample(own, sparse=thin, **more).record.energy
