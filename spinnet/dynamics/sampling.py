"""Monte Carlo dynamics at a temperature."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import check_temperature
from spinnet._seeds import Seed
from spinnet._spins import as_spins, check_rows
from spinnet.dynamics import arguments
from spinnet.dynamics.moves import choose_fleet
from spinnet.dynamics.recording import Recording, check_probes, check_record, unpack
from spinnet.dynamics.running import end_of, new_chains, run
from spinnet.models.model import Model, check_model


@dataclass(frozen=True, eq=False)
class Run(Recording):
    """A `Recording` at one temperature. Pass it as `start=` to carry on."""

    T: float
    clusters: int | None  # in a sweep of Wolff's update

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
    waves: ArrayLike | None = None,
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
        attempted updates as there are free spins. For Wolff it is a number of clusters, fixed
        beforehand, that hold about so many.
    replicas : int, optional
        Independent chains: by default as many as `start` has, or else one.
    start : array (n,) or (replicas, n), or Run, optional
        By default random. An earlier run goes on with its own noise, exactly as if it had never
        stopped; another `seed` makes it branch off. Options are not inherited from it.
    update : {"glauber", "metropolis", "wolff", "swendsen-wang"}
        A flip is taken with probability 1 / (1 + exp(ΔE/T)), or min(1, exp(−ΔE/T)). In both it is ½
        when ΔE/T = 0, without which Metropolis in a fixed order would not be ergodic. The cluster
        moves take bonds of either sign and fields, but help only where there is little frustration.
        The first 30 sweeps of a Wolff run are Swendsen and Wang's, which a hot start needs.
    order : {"random", "fixed"}
        Random sites give true Glauber kinetics. A fixed order has the same equilibrium, and is the
        fastest. Cluster moves have no order.
    record : names from {"overlaps", "history", "q", "link_overlap"}
        What to record besides the energy and the magnetization. The last two are between replicas.
    reference : array (k, n) or (n,), optional
        The states that overlaps are taken with; by default the stored patterns.
    waves : array (k, n), optional
        Weights on which to project the overlap between replicas, as `observables.lattice_waves`.
    clamp : boolean array (n,), optional
        True for the spins that are held as in `start`.
    """
    check_model(model)
    T, started = check_temperature(T), start is not None
    states = _starting_states(start, replicas, model.n)
    probes = check_probes(model, check_record(record), reference, waves, len(states))
    job = arguments.check_job(update, order, clamp, started, np.array([T]), states, probes)
    earlier = start if isinstance(start, Run) else None
    course, seed = arguments.check_course(burn_in, sweeps, every, states, started, earlier, seed)

    fleet = choose_fleet(model, job, threads)
    records = run(fleet, job, course, new_chains(states), probes, threads, "sample")
    return Run(
        states=states.astype(np.float32),
        **unpack(records, probes, model.n),
        **end_of(job, course),
        seed=seed,
        T=T,
        clusters=None if fleet.clusters is None else int(fleet.clusters[0]),
    )


def _starting_states(start: ArrayLike | Run | None, replicas: int | None, n: int) -> np.ndarray:
    if replicas is not None:
        replicas = arguments.check_replicas(replicas, 1, n)
    if start is None:
        return np.empty((replicas or 1, n), np.int8)
    given = start.states if isinstance(start, Run) else start
    states = as_spins(check_rows(given, "start", n), "start").reshape(-1, n)
    if replicas is None or replicas == len(states):
        return states
    if len(states) > 1:
        raise ValueError(f"start has {len(states)} states, but replicas={replicas}; leave it out")
    return np.repeat(states, replicas, axis=0)
