"""Averages over a model at T = 1: exact for a small one, and sampled beyond."""

from collections.abc import Callable

import numpy as np

from spinnet.maxent.chains import GROUPS, Draw, draw
from spinnet.maxent.states import EqualStates, States
from spinnet.models import Model

QUICK_TO_ENUMERATE = 20  # spins


def all_states(model: Model) -> States:
    """Every state, with its probability."""
    states = EqualStates(model.n, np.arange(2**model.n, dtype=np.uint64)[:, None])
    energies = np.concatenate([model.energy(spins) for _, spins in states.blocks(np.int8)])
    weights = np.exp(energies.min() - energies)
    return States(model.n, states.rows, weights / weights.sum())


def average(
    model: Model,
    measure: Callable[[States], np.ndarray],
    sweeps: float,
    rng: np.random.Generator,
    threads: int | None,
    update: str,
) -> Draw:
    if model.n > QUICK_TO_ENUMERATE:
        return draw(model, measure, sweeps, rng, threads, update=update)
    return Draw(np.array([measure(all_states(model))] * GROUPS), [], np.empty(0))
