"""Low states, found without linear programming."""

import time
from functools import partial

import numpy as np

from spinnet.dynamics import relax, sample
from spinnet.exact.enumeration import enumerate_states
from spinnet.models import Ising

ENUMERABLE = 28  # spins; `lowest_state` proves its answer for these, quicker than branching
_GUESS_WORK = 2e7  # sweeps × bonds


def first_guess(model: Ising, seed: int, threads: int | None) -> np.ndarray:
    """A short annealing. Its work is fixed, not its time, so that a seed fixes the state."""
    return _anneal(model, int(np.clip(_GUESS_WORK / model.J.nnz, 32, 1000)), seed, threads)


def lowest_state(
    model: Ising, seconds: float, target: float, seed: int, threads: int | None
) -> tuple[np.ndarray, bool]:
    """The lowest state found in this time, or once its energy is `target`; and if it is proven."""
    if model.n <= ENUMERABLE:
        return _enumerate(model), True
    deadline, best = time.monotonic() + seconds, first_guess(model, seed, threads)
    while time.monotonic() < deadline and model.energy(best) > target:
        seed += 1
        best = min(best, _anneal(model, 4000, seed, threads), key=model.energy)
    return best, False


def _enumerate(model: Ising) -> np.ndarray:
    states, least = enumerate_states(model), np.inf
    for high in map(states.high, range(states.chunks)):
        for rows, energies in states.tiles(high):
            row, column = np.unravel_index(energies.argmin(), energies.shape)
            if energies[row, column] < least:
                least, best = energies[row, column], np.r_[states.low[column], high[rows][row]]
    return best


def _anneal(model: Ising, sweeps: int, seed: int, threads: int | None) -> np.ndarray:
    advance = partial(sample, model, update="metropolis", order="fixed", seed=seed, threads=threads)
    squares = (model.J**2).sum(axis=1)
    run = advance(0, 0, replicas=4)
    for T in np.sqrt(np.median(squares[squares > 0])) * np.geomspace(1, 0.12, 32):
        run = advance(T, sweeps // 32, start=run)
    states = relax(model, run.states, seed=seed, threads=threads).states
    return states[model.energy(states).argmin()]
