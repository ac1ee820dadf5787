"""ln Z by annealed importance sampling (Neal, Statistics and Computing 11, 125, 2001).

Chains cool from infinite T, where Z = 2ⁿ, and each gathers the weight w = exp(−Σ Δβ E). The mean of
w is Z/2ⁿ however fast they cool; cooling slowly makes its scatter small.
"""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from spinnet._checks import check_amount, check_count, check_temperature
from spinnet._memory import require_memory
from spinnet._seeds import Seed, generator, resolve_seed
from spinnet._threads import Monitor, run_tasks
from spinnet.dynamics.arguments import check_replicas
from spinnet.dynamics.sampling import Run, sample
from spinnet.models.model import Model, check_model

_GROUP = 64  # chains that run together
_PILOT_STRIDE = 0.5  # Δβ times the spread of the energy
_LEAST_SWEEPS, _MOST_SWEEPS = 200, 100_000
_LEAST_EFFECTIVE, _AMPLE_EFFECTIVE = 0.25, 64  # a share of the chains, or so many


class UnevenWeightsWarning(UserWarning):
    """A few chains carry the estimate of ln Z, so its error bar cannot be trusted."""


@dataclass(frozen=True, eq=False)
class Partition:
    """An estimate of ln Z. Like any from sampling, it misses a valley that no chain finds."""

    log_z: float
    error: float
    converged: bool  # whether the weights are even enough for the error to hold
    log_weights: np.ndarray  # (replicas,), whose exponentials have the mean Z
    T: float
    sweeps: int
    seed: int

    def __repr__(self) -> str:
        note = "" if self.converged else ", not converged"
        return f"Partition(log_z={self.log_z:.6g} ± {self.error:.2g}{note})"


def log_partition(
    model: Model,
    T: float = 1.0,
    *,
    error: float = 0.02,
    sweeps: int | None = None,
    replicas: int = 256,
    seed: Seed = None,
    threads: int | None = None,
) -> Partition:
    """ln Σ_s exp(−E/T) of any model, with an error bar.

    A pilot run spaces the temperatures evenly in thermodynamic length, so they crowd at a phase
    transition. Each of the `replicas` then cools for `sweeps`. By default that grows, up to
    100,000, until the standard error is at most `error`.
    """
    check_model(model)
    T, error, seed = check_temperature(T), check_amount(error, "error"), resolve_seed(seed)
    if T == 0:
        raise ValueError("ln Z is infinite at T = 0; for the lowest energy use ground_state")
    replicas, rng = check_count(replicas, "replicas", 8), generator(seed, "log_partition")
    check_replicas(replicas, 3, model.n)  # each is kept as a run, and copied to go on
    path = _pilot(model, 1 / T, rng, threads)

    def cool(sweeps: int) -> np.ndarray:
        require_memory(32 * sweeps, f"a schedule of {sweeps:,} sweeps", "use fewer")
        betas = np.interp(np.linspace(0, len(path) - 1, sweeps + 1), np.arange(len(path)), path)
        return _anneal(model, betas, replicas, rng, threads)

    guess = min(max(_LEAST_SWEEPS, len(path) ** 2), _MOST_SWEEPS)
    return cool_until(cool, error, sweeps, guess, T, seed)


def cool_until(
    cool: Callable[[int], np.ndarray],
    error: float,
    sweeps: int | None,
    guess: int,
    T: float,
    seed: int,
    most: int = _MOST_SWEEPS,
) -> Partition:
    """ln Z from the log weights `cool(sweeps)`. Unless given, the sweeps grow from `guess`."""
    fixed = sweeps is not None
    sweeps = check_count(guess if sweeps is None else sweeps, "sweeps", 1)
    while True:
        log_weights = cool(sweeps)
        weights = np.exp(log_weights - log_weights.max())
        found = float(weights.std(ddof=1) / weights.mean() / math.sqrt(len(weights)))
        effective = weights.sum() ** 2 / (weights**2).sum()
        converged = bool(effective >= min(_LEAST_EFFECTIVE * len(weights), _AMPLE_EFFECTIVE))
        if fixed or sweeps == most or (converged and found <= error):
            break
        growth = 1.5 * (found / error) ** 2 if error else math.inf
        sweeps = int(min(sweeps * np.clip(growth, 2, 8), most))
    if not converged:
        warnings.warn(
            f"after {sweeps:,} sweeps a few chains still carry most of the weight, so ln Z may be "
            "too low by more than its error; pass more sweeps",
            UnevenWeightsWarning,
            stacklevel=3,
        )
    log_z = float(log_weights.max() + math.log(weights.mean()))
    return Partition(log_z, found, converged, log_weights, T, sweeps, seed)


def _pilot(model: Model, last: float, rng: np.random.Generator, threads: int | None) -> np.ndarray:
    """Values of β from 0 to `last`, between which the energy's distribution shifts alike."""
    path, run = [0.0], _start(model, _GROUP, rng)
    while path[-1] < last or len(path) == 1:
        spread = run.energy.std()
        stride = _PILOT_STRIDE / spread if spread else math.inf
        # Chains that have frozen say nothing of what lies ahead, so β at most doubles.
        path.append(min(path[-1] + min(stride, path[-1] or math.inf), last))
        run = _advance(model, path[-1], 2, run, threads)
    return np.array(path)


def _anneal(
    model: Model,
    betas: np.ndarray,
    replicas: int,
    rng: np.random.Generator,
    threads: int | None,
) -> np.ndarray:
    log_weights = np.full(replicas, model.n * math.log(2))
    groups = np.array_split(log_weights, -(-replicas // _GROUP))
    starts = [_start(model, len(group), rng) for group in groups]

    def task(items: slice, monitor: Monitor) -> None:
        for group, run in zip(groups[items], starts[items], strict=True):
            for beta, change in zip(betas[1:], np.diff(betas), strict=True):
                group -= change * run.energy[-1]
                run = _advance(model, beta, 1, run, 1)
                monitor.done[0] += 1

    seconds = replicas * len(betas) * model.engine.sweep_seconds
    run_tasks(task, len(groups), threads, label="ln Z", seconds=seconds, units=len(betas) - 1)
    return log_weights


def _start(model: Model, replicas: int, rng: np.random.Generator) -> Run:
    return sample(model, math.inf, 1, replicas=replicas, order="fixed", seed=rng, threads=1)


def _advance(model: Model, beta: float, sweeps: int, run: Run, threads: int | None) -> Run:
    T = 1 / beta if beta else math.inf
    return sample(model, T, sweeps, start=run, every=sweeps, order="fixed", threads=threads)
