"""Checks of the options that `sample` and `temper` share."""

from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import check_choice, check_count
from spinnet._memory import require_memory
from spinnet._seeds import Seed, resolve_seed, stream_key
from spinnet.dynamics.clamping import free_sites
from spinnet.dynamics.fleets.fleet import Job
from spinnet.dynamics.moves import ORDERS, UPDATES
from spinnet.dynamics.running import Course, Probes

_MOST_UPDATES = 2**62


class Earlier(Protocol):
    """A run that is to go on."""

    @property
    def seed(self) -> int: ...
    @property
    def stream(self) -> int: ...
    @property
    def position(self) -> int: ...


def check_replicas(replicas: int, rungs: int, n: int) -> int:
    replicas = check_count(replicas, "replicas", 1)
    require_memory(5 * replicas * rungs * n, f"{replicas:,} replicas of {n:,} spins", "use fewer")
    return replicas


def check_job(
    update: str,
    order: str,
    clamp: ArrayLike | None,
    started: bool,
    T: np.ndarray,
    states: np.ndarray,
    probes: Probes,
) -> Job:
    free = free_sites(clamp, states.shape[1])
    if not started and len(free) < states.shape[1]:
        raise ValueError("clamped spins need values to be held at; pass them in start")
    update, order = check_choice(update, "update", UPDATES), check_choice(order, "order", ORDERS)
    return Job(update, order, states.shape[1], free, T, len(states), len(T) * (1 + probes.pairs))


def check_course(
    burn_in: int,
    sweeps: int,
    every: int,
    states: np.ndarray,
    started: bool,
    earlier: Earlier | None,
    seed: Seed,
) -> tuple[Course, int]:
    """And the seed to report."""
    sweeps, burn_in = check_count(sweeps, "sweeps"), check_count(burn_in, "burn_in")
    every, n = check_count(every, "every", 1), states.shape[1]
    if every > max(sweeps, 1):
        raise ValueError(f"every={every} exceeds sweeps={sweeps}, so nothing would be recorded")
    if (burn_in + sweeps) * n > _MOST_UPDATES:
        raise ValueError(f"{burn_in + sweeps:.3g} sweeps of {n} spins would never end")
    if earlier is None:
        seed = resolve_seed(seed)
        # With the states in the key, feeding a run its own end under one seed replays no noise.
        key, position = stream_key(seed, "sample", states if started else None), 0
    else:
        seed, position = earlier.seed if seed is None else resolve_seed(seed), earlier.position
        key = (
            earlier.stream if seed == earlier.seed else stream_key(seed, f"branch {earlier.stream}")
        )
    return Course(key, position, not started, burn_in, sweeps, every), seed
