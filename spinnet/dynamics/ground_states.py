"""The search for a model's lowest state."""

import itertools
import math
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from spinnet._checks import check_amount, check_number
from spinnet._seeds import Seed, resolve_seed, stream_key
from spinnet._threads import Monitor, run_tasks, stop_if_asked, usable_threads
from spinnet.dynamics.relaxation import ENDLESS, relax
from spinnet.dynamics.searching import Attempts
from spinnet.exact.solution import enumeration_seconds, lowest_state
from spinnet.kernels.patches import graft, satisfy
from spinnet.models.model import Model, check_model

_LEAST_SWEEPS = 40
_MOST_SWEEPS = 10**6
_CHAMPIONS = 64
_AT_ONCE = 0.05  # seconds; so short an enumeration is done whatever the limit
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class GroundState:
    """The lowest state that was found."""

    state: np.ndarray  # (n,)
    energy: float
    proven: bool  # by enumeration, or because it satisfies every bond and field
    progress: np.ndarray  # (improvements, 2): the seconds, and the energy, at each new low
    seed: int

    def __repr__(self) -> str:
        return f"GroundState(n={len(self.state)}, energy={self.energy:.12g}, proven={self.proven})"


def ground_state(
    model: Model,
    *,
    time_limit: float = 10.0,
    target: float | None = None,
    seed: Seed = None,
    threads: int | None = None,
) -> GroundState:
    """Search until there is a proof, the energy is at most `target`, or `time_limit` seconds pass.

    Up to 30 spins are enumerated if that fits the limit. Otherwise ever longer annealings run. On
    a dense model a tabu search follows each. On a sparse one, they are combined patch by patch.
    The clock starts once the kernels are compiled. Only the limit lets timing change the result.
    """
    check_model(model)
    time_limit, seed = check_amount(time_limit, "time_limit"), resolve_seed(seed)
    goal, workers = (
        -math.inf if target is None else check_number(target, "target"),
        usable_threads(threads),
    )
    if math.isnan(goal):
        raise ValueError("target is nan; pass an energy, or None")
    started, couplings = time.monotonic(), model.engine.couplings
    best, scratch = (
        np.zeros(model.n, np.int8),
        (np.empty(model.n, np.int8), np.empty(model.n, np.uint32)),
    )
    sparse = (
        couplings
        if couplings and (not couplings.dense or model.n * couplings.degree < 1e5)
        else None
    )
    proven = bool(sparse and satisfy(sparse.bonds, best, scratch[1]))
    if not proven and enumeration_seconds(model) <= max(time_limit, _AT_ONCE):
        best, proven = lowest_state(model, threads), True
    if proven:
        energy = float(model.energy(best))
        return GroundState(
            best.astype(np.float32),
            energy,
            True,
            np.array([[time.monotonic() - started, energy]]),
            seed,
        )
    if math.isinf(time_limit) and target is None:
        raise ValueError(
            "this model is too large for a proof, so the search needs a limit or a target"
        )

    attempts = Attempts(model)
    progress: list[tuple[float, float]] = []
    champions: deque[np.ndarray] = deque(maxlen=_CHAMPIONS)
    for seconds, states in _in_order(attempts, time_limit, seed, workers):
        champion = states[0].copy()
        if attempts.grafted is not None:
            graft(attempts.grafted, champion, states, *scratch)
            # Each champion is kept as its own batch made it, so that they stay unlike each other.
            champions.append(champion.copy())
            graft(
                attempts.grafted,
                champion,
                np.array([*champions, best if progress else champion]),
                *scratch,
            )
        champion = relax(model, champion, max_sweeps=ENDLESS, seed=seed, dtype=np.int8).states
        energy = float(model.energy(champion))
        if not progress or energy < progress[-1][1]:
            best = champion
            progress.append((seconds, energy))
        if energy - _ROUNDING * abs(energy) <= goal:
            break
    return GroundState(best.astype(np.float32), progress[-1][1], False, np.array(progress), seed)


def _in_order(
    attempts: Attempts, limit: float, seed: int, workers: int
) -> Iterator[tuple[float, np.ndarray]]:
    """The time so far and some states, in an order that is the same for any number of workers."""
    run_tasks(lambda _, monitor: attempts.make(0, 0, monitor), 1, 1, label="compiling", seconds=0)
    started, pace = time.monotonic(), attempts.sweep_seconds
    lengths: dict[int, int] = {}
    batches: dict[int, np.ndarray] = {}

    def task(items: slice, monitor: Monitor) -> None:
        for number in list(lengths)[items]:
            key = stream_key(seed, f"ground state {number}")
            batches[number] = attempts.make(lengths[number], key, monitor)
            monitor.done[0] += 1

    for first in itertools.count(0, workers):
        stop_if_asked()
        begun, wave = time.monotonic(), range(first, first + workers)
        affordable = min(max((started + limit - begun) / pace, 1), _MOST_SWEEPS)
        if first and affordable < _LEAST_SWEEPS:
            return
        lengths = {k: int(min(attempts.first_sweeps * (1 + k) ** 1.25, affordable)) for k in wave}
        run_tasks(
            task,
            workers,
            workers,
            label="ground state",
            seconds=pace * sum(lengths.values()),
            batch=1,
        )
        for number in wave:
            yield time.monotonic() - started, batches.pop(number)
        pace = (time.monotonic() - begun) / (max(lengths.values()) + 1)
