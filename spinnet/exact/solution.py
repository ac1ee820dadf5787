"""From sums over all states to thermodynamics."""

import math
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from spinnet._checks import check_temperature
from spinnet._threads import Monitor, run_tasks
from spinnet.exact.enumeration import Enumeration, enumerate_states
from spinnet.exact.sums import Lowest, Sums, add_up, find_lowest, merge
from spinnet.models.model import Model, check_model

MOST_SPINS = 30
_UNDERFLOW = 750  # exp(−x) is exactly 0 from here on


@dataclass(frozen=True)
class Solution:
    """The equilibrium of a model at one temperature. Nothing is divided by n.

    Attributes
    ----------
    log_z : float
        ln Σ_s exp(−E/T). It grows as −ground_energy/T, so it is infinite at T = 0.
    energy, entropy, heat_capacity : float
        ⟨E⟩; −⟨ln P⟩, in nats; and (⟨E²⟩ − ⟨E⟩²)/T².
    means : array (n,)
        ⟨s_i⟩.
    correlations : array (n, n)
        ⟨s_i s_j⟩ − ⟨s_i⟩⟨s_j⟩.
    ground_energy : float
    degeneracy : int
        The number of ground states, with s and −s counted as two.
    """

    log_z: float
    energy: float
    entropy: float
    heat_capacity: float
    means: np.ndarray
    correlations: np.ndarray
    ground_energy: float
    degeneracy: int

    def __repr__(self) -> str:
        totals = ("log_z", "energy", "entropy", "heat_capacity", "ground_energy")
        shown = ", ".join(f"{name}={getattr(self, name):.6g}" for name in totals)
        return f"Solution(n={len(self.means)}, {shown}, degeneracy={self.degeneracy})"


def solve(model: Model, T: float, *, threads: int | None = None) -> Solution:
    """Sum over all 2ⁿ states of a model of up to 30 spins.

    Parameters
    ----------
    model : Model
    T : float
        From 0 to inf. At T = 0 all ground states are equally likely.
    threads : int, optional
        By default, all usable cores. The result does not depend on it.

    Notes
    -----
    Rounding splits levels that should be equal: in floats, 0.1 + 0.2 is not 0.3. So a state within
    about eps · (Σ|J| + Σ|h|) of the lowest counts as a ground state, at every T. Here eps is that
    of the dtype of J and h, and at least n times that of float64.
    """
    check_model(model)
    return solve_at_each(model, [check_temperature(T)], threads)[0]


def solve_at_each(model: Model, ladder: Iterable[float], threads: int | None) -> list[Solution]:
    """The temperatures share one search for the ground states."""
    if model.n > MOST_SPINS:
        raise ValueError(
            f"a model of {model.n:,} spins has too many states to sum; the limit is {MOST_SPINS} "
            "spins, so estimate its averages with spinnet.sample"
        )
    states = enumerate_states(model)
    lowest = _lowest_of_each_chunk(states, threads)
    return [_solve(states, lowest, T, threads) for T in ladder]


def _solve(states: Enumeration, lowest: list[Lowest], T: float, threads: int | None) -> Solution:
    chunks, n = range(states.chunks), states.model.n
    ground = min(lowest, key=lambda state: state.energy)
    gaps = [state.energy - ground.energy for state in lowest]
    tolerance = states.rounding + n * sys.float_info.epsilon * max(abs(ground.energy), 1)
    # At this β every excited state has already lost all its weight, so it serves for T = 0.
    beta = min(states.unit / T if T else math.inf, _UNDERFLOW / tolerance)

    def weigh(chunk: int) -> tuple[Sums, np.ndarray]:
        return add_up(states, chunk, ground, beta, tolerance)

    chunks_with_weight = [c for c in chunks if gaps[c] <= tolerance or beta * gaps[c] < _UNDERFLOW]
    parts = _map(weigh, chunks_with_weight, states, threads, "summing states")
    sums = merge([sums for sums, _ in parts])
    weight = sums.degeneracy + sums.excited
    flips = np.sum([flips for _, flips in parts], axis=0) / weight
    means, correlations = _spin_moments(flips, ground.state, states.mirrored)

    ground_energy = ground.energy * states.unit + 0.0  # never −0.0
    degeneracy = sums.degeneracy * (2 if states.mirrored else 1)
    log_weight = math.log(degeneracy) + math.log1p(sums.excited / sums.degeneracy)
    log_ground_weight = -ground_energy / T if T else -ground_energy * math.inf
    return Solution(
        log_z=log_weight + (log_ground_weight if ground_energy else 0.0),
        energy=ground_energy + sums.gap * states.unit,
        entropy=log_weight + beta * sums.gap,
        heat_capacity=beta**2 * sums.spread / weight,
        means=means,
        correlations=correlations,
        ground_energy=ground_energy,
        degeneracy=degeneracy,
    )


def lowest_state(model: Model, threads: int | None) -> np.ndarray:
    """One ground state (n,)."""
    lowest = _lowest_of_each_chunk(enumerate_states(model), threads)
    return min(lowest, key=lambda state: state.energy).state


def can_enumerate(model: Model, seconds: float) -> bool:
    """By a guess for one core."""
    if model.n > MOST_SPINS:
        return False
    states = enumerate_states(model)
    return states.seconds_per_state * states.states <= seconds


def _lowest_of_each_chunk(states: Enumeration, threads: int | None) -> list[Lowest]:
    chunks = range(states.chunks)
    return _map(partial(find_lowest, states), chunks, states, threads, "finding ground states")


def _spin_moments(
    flips: np.ndarray, ground: np.ndarray, mirrored: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Means and correlations from ⟨y_i y_j⟩, where s_i = ground_i (1 − 2y_i) and y_i² = y_i."""
    rates = flips.diagonal()
    means = ground * (1 - 2 * rates)
    correlations = np.outer(ground, ground) * (2 * (flips + flips.T) - 4 * np.outer(rates, rates))
    if mirrored:
        return np.zeros_like(means), correlations + np.outer(means, means)
    return means, correlations


def _map[Result](
    work: Callable[[int], Result],
    chunks: Sequence[int],
    states: Enumeration,
    threads: int | None,
    label: str,
) -> list[Result]:
    """`work` on each chunk, returned in their order whichever thread did it."""
    results: dict[int, Result] = {}

    def task(items: slice, monitor: Monitor) -> None:
        for chunk in chunks[items]:
            if monitor.stop[0]:
                return
            results[chunk] = work(chunk)
            monitor.done[0] += 1

    seconds = states.seconds_per_state * states.states * len(chunks) / states.chunks
    run_tasks(task, len(chunks), threads, label=label, seconds=seconds)
    return [results[chunk] for chunk in chunks]
