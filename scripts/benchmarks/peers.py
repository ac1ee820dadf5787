"""Other packages. Each is imported at its first use, so that a missing one stops nothing else."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np
from scipy import sparse

import spinnet as sn


class Peer:
    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, found := getattr(import_module(self._module), name))
        return found


dimod, dwave, openjij = Peer("dimod"), Peer("dwave.samplers"), Peer("openjij")
hopfieldkit, mcising, sklearn = Peer("hopfieldkit"), Peer("mcising"), Peer("sklearn")
igraph, networkx = Peer("igraph"), Peer("networkx")


def as_dimod(model: sn.Ising) -> Any:
    J = sparse.triu(model.J, format="coo")
    return dimod.BQM.from_numpy_vectors(-model.h, (J.row, J.col, -J.data), 0, "SPIN")


def sampler(peer: str, model: sn.Ising) -> Callable[..., np.ndarray]:
    """The final energies from "dwave", "tabu" or "openjij", as a function of its options."""
    thin = sparse.issparse(model.J)

    @cache
    def problem() -> Any:
        bqm = as_dimod(model)
        if peer != "openjij":
            return bqm
        linear, quadratic = dict(bqm.linear), dict(bqm.quadratic)
        return openjij.BinaryQuadraticModel(linear, quadratic, "SPIN", sparse=thin)

    def energies(**options: Any) -> np.ndarray:
        if peer == "openjij":
            return openjij.SASampler().sample(problem(), sparse=thin, **options).record.energy
        kind = dwave.TabuSampler if peer == "tabu" else dwave.SimulatedAnnealingSampler
        return kind().sample(problem(), **options).record.energy

    return energies


def metropolis(peer: str, model: sn.Ising, T: float) -> Callable[..., np.ndarray]:
    """The energy after so many sweeps of an annealer that is held at T."""
    run = sampler(peer, model)

    def energies(sweeps: int, **options: Any) -> np.ndarray:
        if peer == "dwave":
            return run(beta_schedule_type="custom", beta_schedule=[1 / T] * sweeps, **options)
        return run(schedule=[[1 / T, sweeps]], **options)

    return energies
