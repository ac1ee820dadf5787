"""The search for a model's lowest state."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from spinnet._checks import check_amount, check_number
from spinnet._seeds import Seed, resolve_seed, stream_key
from spinnet._threads import Monitor, run_tasks, stop_if_asked, usable_threads
from spinnet.dynamics.searching import Search
from spinnet.exact.solution import can_enumerate, lowest_state
from spinnet.kernels.compiler import working_time
from spinnet.kernels.patches import satisfy
from spinnet.models.model import Model, check_model

_LEAST_SWEEPS, _MOST_SWEEPS = 40, 10**6
_AT_ONCE = 0.05  # seconds; so short an enumeration is done whatever the limit
_BEFORE_A_PROOF = 2  # attempts at a target, ahead of a long enumeration
_GRACE = 0.25  # seconds past the limit in which finished attempts are still looked at
_FEW_BONDS = 1e5  # listing more than these of a dense matrix would hold up the search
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

    Up to 30 spins are enumerated if that fits the limit, and unless a brief search meets `target`.
    Otherwise ever longer annealings run. On a dense model a tabu search follows each. On a sparse
    one, they are combined patch by patch.
    Compiling does not count against the limit, and a first short annealing is always finished.
    Only the limit lets timing change the result.
    """
    check_model(model)
    time_limit, seed = check_amount(time_limit, "time_limit"), resolve_seed(seed)
    goal = -math.inf if target is None else check_number(target, "target")
    if math.isnan(goal):
        raise ValueError("target is nan; pass an energy, or None")
    started, workers = working_time(), usable_threads(threads)

    def search(most_attempts: int | None) -> GroundState:
        best, progress = Search(model, seed, goal), []
        for states in itertools.islice(
            _attempts(best, started + time_limit, workers), most_attempts
        ):
            if best.improves(states):
                progress.append((working_time() - started, best.energy))
            if _reaches(best.energy, goal):
                break
        return GroundState(
            best.best.astype(np.float32), best.energy, False, np.array(progress), seed
        )

    state = _satisfying_state(model)
    if state is None and not can_enumerate(model, max(time_limit, _AT_ONCE)):
        if math.isinf(time_limit) and target is None:
            raise ValueError(
                "this model is too large for a proof, so the search needs a limit or a target"
            )
        return search(None)
    if state is None:
        worth_a_try = target is not None and not can_enumerate(model, _AT_ONCE)
        if worth_a_try and _reaches((found := search(_BEFORE_A_PROOF)).energy, goal):
            return found
        state = lowest_state(model, threads)
    energy = float(model.energy(state))
    progress = np.array([[working_time() - started, energy]])
    return GroundState(state.astype(np.float32), energy, True, progress, seed)


def _reaches(energy: float, goal: float) -> bool:
    return energy - _ROUNDING * abs(energy) <= goal


def _satisfying_state(model: Model) -> np.ndarray | None:
    couplings = model.engine.couplings
    if couplings is None or (couplings.dense and model.n * couplings.degree > _FEW_BONDS):
        return None
    if isinstance(couplings.J, np.ndarray) and _has_frustrated_triangle(couplings.J[:8, :8]):
        return None  # sooner than the bonds could be listed
    state = np.zeros(model.n, np.int8)
    return state if satisfy(couplings.bonds, state, np.empty(model.n, np.uint32)) else None


def _has_frustrated_triangle(J: np.ndarray) -> bool:
    signs = np.sign(J)
    return bool((signs[:, :, None] * signs[:, None] * signs < 0).any())


def _attempts(search: Search, deadline: float, workers: int) -> Iterator[np.ndarray]:
    """Their states, in an order that is the same for any number of workers."""
    lengths: dict[int, int] = {}
    found: dict[int, np.ndarray] = {}

    def task(items: slice, monitor: Monitor) -> None:
        for number in list(lengths)[items]:
            key = stream_key(search.seed, f"ground state {number}")
            found[number] = search.attempt(lengths[number], key, monitor)
            monitor.done[0] += 1

    pace = search.sweep_seconds
    for first in itertools.count(0, workers):
        stop_if_asked()
        begun, wave = working_time(), range(first, first + workers)
        affordable = min(max((deadline - begun) / pace, 1), _MOST_SWEEPS)
        if first and affordable < _LEAST_SWEEPS:
            return
        lengths = {k: int(min(search.first_sweeps * (1 + k) ** 1.25, affordable)) for k in wave}
        seconds = pace * sum(lengths.values())
        run_tasks(task, workers, workers, label="ground state", seconds=seconds, batch=1)
        for number in wave:
            if number > first and working_time() > deadline + _GRACE:
                return
            yield found.pop(number)
        pace = (working_time() - begun) / max(lengths.values())
