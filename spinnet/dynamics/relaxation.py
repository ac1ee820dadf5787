"""Zero-temperature descent: the recall of a memory."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from spinnet._checks import check_choice, check_count, require_room
from spinnet._seeds import Seed, resolve_seed, stream_key
from spinnet._spins import as_spins, check_spin_dtype
from spinnet._threads import Monitor, run_tasks
from spinnet.dynamics.clamping import free_sites
from spinnet.kernels.compiler import pinned
from spinnet.kernels.relaxation import ORDERS, TYPICAL_SWEEPS, Descent, descend
from spinnet.kernels.sweep import rule_at
from spinnet.models.model import Model, check_model

TIES = ("keep", "up", "random")
ENDLESS = 1 << 30


@dataclass(frozen=True, eq=False)
class Relaxation:
    """Where each state ended. All but `states` have one entry for each state."""

    states: np.ndarray  # ±1, shaped as the input
    sweeps: np.ndarray  # the sweeps that changed a spin
    period: np.ndarray  # 1 at a fixed point, 2 on a two-cycle, 0 if cut off by max_sweeps
    order: str
    ties: str
    seed: int

    @property
    def converged(self) -> np.ndarray:
        """Whether each state reached a fixed point."""
        return self.period == 1

    def __repr__(self) -> str:
        fixed, cycles, cut = (np.count_nonzero(self.period == period) for period in (1, 2, 0))
        return (
            f"Relaxation(states={self.states.shape}, converged={fixed}, two_cycles={cycles}, "
            f"cut_off={cut})"
        )


def relax(
    model: Model,
    states: ArrayLike,
    *,
    order: str = "permutation",
    ties: str = "keep",
    clamp: ArrayLike | None = None,
    max_sweeps: int = 1000,
    seed: Seed = None,
    threads: int | None = None,
    dtype: DTypeLike = np.float32,
) -> Relaxation:
    """Set s_i ← sgn(field on i), at T = 0, until no free spin opposes its field.

    Parameters
    ----------
    states : array (..., n)
        The cues. Each relaxes on its own.
    order : {"permutation", "random", "sequential", "synchronous"}
        A sweep visits the spins in a fresh random order; or n sites drawn with replacement; or by
        index; or all at once, which can end in a two-cycle.
    ties : {"keep", "up", "random"}
        At zero field a spin stays, becomes +1, or tosses a coin. Under "up" a tied −1 counts as
        opposing its field.
    clamp : boolean array (n,), optional
        True for the spins that are held as they are.
    max_sweeps : int
        A state that is still moving after this many sweeps comes back with `period` 0.
    """
    check_model(model)
    spins = as_spins(states, "states", model.n)
    free, dtype = free_sites(clamp, model.n), check_spin_dtype(dtype)
    check_choice(order, "order", ORDERS)
    check_choice(ties, "ties", TIES)
    max_sweeps = min(check_count(max_sweeps, "max_sweeps"), ENDLESS)
    seed = resolve_seed(seed)

    engine = model.engine.at_zero or model.engine
    rule = rule_at(0.0, engine.slack, engine.whole, False, float(ties == "up"))
    key = stream_key(seed, "relax", spins)
    descent = Descent(key, ORDERS.index(order), ties == "random", max_sweeps)
    rows = spins.reshape(-1, model.n)
    require_room(rows, dtype.itemsize + 16 / model.n, "states")
    sweeps, periods = np.zeros(len(rows), np.int64), np.zeros(len(rows), np.int64)

    def task(items: slice, monitor: Monitor) -> None:
        space = engine.borrow()
        engine.keep("descend", lambda: pinned(descend))(
            space.store, rule, descent, rows, items.start, items.stop, free,
            sweeps, periods, space.noise, monitor,
        )  # fmt: skip
        engine.give_back(space)

    sweep_seconds = len(rows) * engine.sweep_seconds
    run_tasks(
        task,
        len(rows),
        threads,
        label="relax",
        seconds=sweep_seconds * TYPICAL_SWEEPS,
        at_worst=sweep_seconds * max_sweeps,
    )
    batch = spins.shape[:-1]
    final = spins.astype(dtype, copy=False)
    return Relaxation(
        final, sweeps.reshape(batch)[()], periods.reshape(batch)[()], order, ties, seed
    )
