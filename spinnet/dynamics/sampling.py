"""Monte Carlo dynamics at a temperature."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import check_choice, check_count, check_temperature
from spinnet._memory import require_memory
from spinnet._seeds import Seed, resolve_seed, stream_key
from spinnet._spins import as_spins, check_rows, words_for
from spinnet._threads import Monitor, run_tasks
from spinnet.dynamics.clamping import free_sites
from spinnet.kernels.sampling import Chains, Records, run_chains
from spinnet.models.memory import Memory
from spinnet.models.model import Model, check_model
from spinnet.models.packed import PackedPatterns

UPDATES = ("glauber", "metropolis")
ORDERS = ("random", "fixed")
RECORDS = ("energy", "magnetization", "overlaps", "history")
_MOST_UPDATES = 2**62
_NO_REFERENCE = np.empty((0, 0), np.uint64)


@dataclass(frozen=True, eq=False)
class Run:
    """The final states of a run and its records. Pass it as `start=` to carry on."""

    states: np.ndarray  # (replicas, n)
    energy: np.ndarray  # (records, replicas), totals
    magnetization: np.ndarray  # (records, replicas), per spin
    overlaps: np.ndarray | None  # (records, replicas, k), if named in `record`
    history: np.ndarray | None  # (records, replicas, n), if named in `record`
    T: float
    sweeps: int
    burn_in: int
    every: int
    update: str
    order: str
    seed: int
    stream: int  # which noise the replicas draw,
    position: int  # and how far along it they are

    def __repr__(self) -> str:
        replicas, n = self.states.shape
        return f"Run(n={n}, T={self.T:g}, replicas={replicas}, records={len(self.energy)})"


def sample(
    model: Model,
    T: float,
    sweeps: int,
    *,
    replicas: int | None = None,
    start: ArrayLike | Run | None = None,
    burn_in: int = 0,
    every: int = 1,
    update: str = "glauber",
    order: str = "random",
    record: str | Iterable[str] = (),
    reference: ArrayLike | None = None,
    clamp: ArrayLike | None = None,
    seed: Seed = None,
    threads: int | None = None,
) -> Run:
    """Run Markov chains whose equilibrium is P(s) ∝ exp(−E/T).

    Parameters
    ----------
    T : float
        From 0 to inf.
    sweeps : int
        The sweeps after `burn_in`, with a record after each `every` of them. A sweep is as many
        attempted updates as there are free spins.
    replicas : int, optional
        Independent chains: by default as many as `start` has, or else one.
    start : array (n,) or (replicas, n), or Run, optional
        By default random. An earlier run goes on with its own noise, exactly as if it had never
        stopped; another `seed` makes it branch off. Options are not inherited from it.
    update : {"glauber", "metropolis"}
        A flip is taken with probability 1 / (1 + exp(ΔE/T)), or min(1, exp(−ΔE/T)). In both it is ½
        when ΔE/T = 0, without which Metropolis in a fixed order would not be ergodic.
    order : {"random", "fixed"}
        Random sites give true Glauber kinetics. A fixed order has the same equilibrium.
    record : names from {"overlaps", "history"}
        What to record besides the energy and the magnetization.
    reference : array (k, n) or (n,), optional
        The states that overlaps are taken with; by default the stored patterns.
    clamp : boolean array (n,), optional
        True for the spins that are held as in `start`.
    """
    check_model(model)
    n, T = model.n, check_temperature(T)
    sweeps, burn_in = check_count(sweeps, "sweeps"), check_count(burn_in, "burn_in")
    every = check_count(every, "every", 1)
    if every > max(sweeps, 1):
        raise ValueError(f"every={every} exceeds sweeps={sweeps}, so nothing would be recorded")
    if (burn_in + sweeps) * n > _MOST_UPDATES:
        raise ValueError(f"{burn_in + sweeps:.3g} sweeps of {n} spins would never end")
    check_choice(update, "update", UPDATES)
    check_choice(order, "order", ORDERS)
    names = [record] if isinstance(record, str) else record
    wanted = {check_choice(name, "record", RECORDS) for name in names}
    columns = _reference_columns(model, reference, "overlaps" in wanted)
    free = free_sites(clamp, n)
    if start is None and len(free) < n:
        raise ValueError("clamped spins need values to be held at; pass them in start")

    states = _starting_states(start, replicas, n)
    records = _empty_records(states, sweeps // every, columns, "history" in wanted)
    seed, key, position = _noise(start, states, seed)
    engine, metropolis = model.engine, update == "metropolis"
    rule = engine.rule(T, tie_cost=math.log(2) if metropolis else 0.0)  # the median threshold
    chains = Chains(
        key, position, burn_in, sweeps, every, start is None, order == "random", metropolis
    )

    def task(items: slice, monitor: Monitor) -> None:
        space = engine.borrow()
        run_chains(
            space.store, rule, chains, states, items.start, items.stop, free, records,
            space.noise, np.empty(words_for(n), np.uint64), monitor,
        )  # fmt: skip
        engine.give_back(space)

    total = burn_in + sweeps
    seconds = len(states) * (total + 1) * engine.sweep_seconds
    run_tasks(task, len(states), threads, label="sample", seconds=seconds, units=total)

    # Each thread wrote a block of its own; users index by record first.
    energy, magnetization, overlaps, history = (part.swapaxes(0, 1) for part in records[:4])
    energy *= engine.unit
    magnetization /= n
    overlaps /= n
    return Run(
        states.astype(np.float32),
        energy,
        magnetization,
        overlaps if "overlaps" in wanted else None,
        history if "history" in wanted else None,
        T, sweeps, burn_in, every, update, order, seed, key, position + total * len(free),
    )  # fmt: skip


def _reference_columns(model: Model, reference: ArrayLike | None, wanted: bool) -> np.ndarray:
    if not wanted:
        if reference is not None:
            raise ValueError('reference is used only for overlaps; add record="overlaps"')
        return _NO_REFERENCE
    if reference is not None:
        return PackedPatterns(check_rows(reference, "reference", model.n), "reference").by_pattern
    if not isinstance(model, Memory):
        raise ValueError("this model stores no patterns to take overlaps with; pass reference")
    return model.packed.by_pattern


def _starting_states(start: ArrayLike | Run | None, replicas: int | None, n: int) -> np.ndarray:
    if replicas is not None:
        replicas = check_count(replicas, "replicas", 1)
        require_memory(5 * replicas * n, f"{replicas:,} replicas of {n:,} spins", "use fewer")
    if start is None:
        return np.empty((replicas or 1, n), np.int8)
    given = start.states if isinstance(start, Run) else start
    states = as_spins(check_rows(given, "start", n), "start").reshape(-1, n)
    if replicas is None or replicas == len(states):
        return states
    if len(states) > 1:
        raise ValueError(f"start has {len(states)} states, but replicas={replicas}; leave it out")
    return np.repeat(states, replicas, axis=0)


def _noise(start: ArrayLike | Run | None, states: np.ndarray, seed: Seed) -> tuple[int, int, int]:
    """The seed to report, the key of the replicas' streams, and the position in them."""
    if isinstance(start, Run):
        seed = start.seed if seed is None else resolve_seed(seed)
        key = start.stream if seed == start.seed else stream_key(seed, f"branch {start.stream}")
        return seed, key, start.position
    seed = resolve_seed(seed)
    # With the states in the key, feeding a run its own end under one seed does not replay noise.
    return seed, stream_key(seed, "sample", None if start is None else states), 0


def _empty_records(states: np.ndarray, count: int, columns: np.ndarray, history: bool) -> Records:
    replicas, n = states.shape
    overlaps, spins = columns.shape[1], n if history else 0
    require_memory(
        replicas * count * (16 + 8 * overlaps + 4 * spins),
        f"{count:,} records of {replicas:,} replicas",
        "record less often with every=, or record less",
    )
    return Records(
        energy=np.empty((replicas, count)),
        magnetization=np.empty((replicas, count)),
        overlaps=np.empty((replicas, count, overlaps)),
        history=np.empty((replicas, count, spins), np.float32),
        reference=columns,
    )
