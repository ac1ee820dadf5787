"""Simulated annealing, on a schedule that follows the model's own scale."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import check_count, check_non_negative
from spinnet._memory import require_memory
from spinnet._seeds import Seed, resolve_seed, stream_key
from spinnet.dynamics.arguments import check_replicas
from spinnet.dynamics.clamping import free_sites
from spinnet.dynamics.fleets import single_spin_fleet
from spinnet.dynamics.fleets.fleet import Job
from spinnet.dynamics.relaxation import ENDLESS, relax
from spinnet.dynamics.running import NO_PROBES, Course, new_chains, run
from spinnet.models.model import Model, check_model
from spinnet.patterns import random_patterns

_PILOT_SPINS = 2000
_HOT, _COLD = 0.62, 0.15  # of the fields in local minima: their mean, and their lower quartile
_QUENCH = 3  # sweeps at T = 0


@dataclass(frozen=True, eq=False)
class Annealing:
    """Where each replica ended: in a local minimum."""

    states: np.ndarray  # (replicas, n)
    energy: np.ndarray  # (replicas,)
    T: np.ndarray  # the first and the last temperature
    sweeps: int
    seed: int

    def __repr__(self) -> str:
        replicas, n = self.states.shape
        return f"Annealing(n={n}, replicas={replicas}, lowest={self.energy.min():.12g})"


def anneal(
    model: Model,
    sweeps: int = 1000,
    replicas: int = 64,
    *,
    T: ArrayLike | None = None,
    seed: Seed = None,
    threads: int | None = None,
) -> Annealing:
    """Cool random states with Metropolis sweeps, and let each settle at T = 0.

    T falls between `T` = (hot, cold). By default those follow the sizes of the fields
    in a few local minima, so J and 1000 J give the same states.
    Kirkpatrick, Gelatt and Vecchi, Science 220, 671 (1983).
    """
    check_model(model)
    sweeps, seed = check_count(sweeps, "sweeps", 1), resolve_seed(seed)
    require_memory(16 * sweeps, f"a schedule of {sweeps:,} sweeps", "use fewer")
    ends = natural_range(model) if T is None else check_non_negative(T, "T", finite=True)
    if ends.shape != (2,) or not ends[0] >= ends[1] > 0:
        raise ValueError(f"T must be (hot, cold) with hot ≥ cold > 0, not {ends}")
    replicas = check_replicas(replicas, 1, model.n)
    states = cool(model, ends, sweeps, replicas, stream_key(seed, "anneal"), threads)[0]
    states = relax(model, states, max_sweeps=ENDLESS, seed=seed, threads=threads).states
    return Annealing(states, model.energy(states), ends, sweeps, seed)


def natural_range(model: Model) -> np.ndarray:
    """(hot, cold): from where the typical spin starts to freeze, to where a loose one has."""

    def measure() -> np.ndarray:
        starts = random_patterns(
            min(1 + _PILOT_SPINS // model.n, 16), model.n, seed=0, dtype=np.int8
        )
        fields = np.abs(model.local_fields(relax(model, starts, max_sweeps=20, seed=0).states))
        fields = fields[fields > 0] if fields.any() else np.ones(1)
        typical = np.minimum(fields, 2 * np.quantile(fields, 0.9))  # a pinned spin sets no scale
        return np.array([_HOT * typical.mean(), _COLD * np.quantile(fields, 0.25)])

    return model.engine.keep("annealing", measure).copy()


def cool(
    model: Model,
    ends: np.ndarray,
    sweeps: int,
    replicas: int,
    key: int,
    threads: int | None,
    stages: int = 1,
    goal: float = -np.inf,
) -> tuple[np.ndarray, np.ndarray]:
    """The final states, in int8, and their energies.

    Between two `stages`, copies of the lower half of the replicas replace the upper half;
    or it ends, if one is down to `goal`.
    """
    job = Job("metropolis", "fixed", model.n, free_sites(None, model.n), ends[:1], replicas, 1)
    # Linear in T over one decade; over many, nearly geometric, so that each scale gets its turn.
    power = 1 / max(1, np.log10(ends[0] / ends[1]))
    falling = np.linspace(1, (ends[1] / ends[0]) ** power, sweeps) ** (1 / power)
    cooling = np.r_[falling, np.zeros(_QUENCH)]
    chains = new_chains(np.empty((replicas, model.n), np.int8))
    # The kernel must suit the cold end too.
    fleet = single_spin_fleet(model, job._replace(temperatures=ends[::-1]), threads)
    position, energies = 0, np.empty(0)
    for part in np.array_split(cooling, min(stages, len(cooling))):
        if position:
            ranks = energies.argsort(kind="stable")
            chains.states[ranks[::-1][: replicas // 2]] = chains.states[ranks[: replicas // 2]]
        course = Course(key, position, not position, len(part) - 1, 1, cooling=part)
        energies = run(fleet, job, course, chains, NO_PROBES, threads, "anneal").energy[:, 0]
        if energies.min() <= goal:
            break
        position += len(part) * model.n
    return chains.states, energies
