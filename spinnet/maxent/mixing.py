"""Chains that have been seen to forget where they began.

They start far apart: at the data's extremes, and at random. If they then keep averages of their
own, the model has valleys, and each becomes a ladder of temperatures that ends at T = inf.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from spinnet._spins import signs
from spinnet.dynamics import Tempering, sample, temper, tune_ladder
from spinnet.maxent.chains import GROUPS, REPLICAS
from spinnet.models import Ising, Model

_RECORDS = 6 * GROUPS
_PLAIN_SWEEPS, _TEMPERED_SWEEPS = (192, 1536), (768, 3072, 12_288, 49_152)
_MOST_SECONDS = 30  # of a tempered trial, by the engine's guess, so that a seed fixes the outcome
_MOST_KEPT = 0.1  # of a variance that may lie between the chains; it is about 2τ/sweeps


class NotMixedError(ValueError):
    """A model has valleys whose weights its chains cannot find, even with tempering."""


class Settled(NamedTuple):
    ladder: np.ndarray  # (K,): the temperatures asked for, and any more that they need
    states: np.ndarray  # (GROUPS, K, REPLICAS, n), in equilibrium
    sweeps: int  # in which they forgot their start many times over


def settle(
    model: Model,
    T: np.ndarray,
    landmarks: np.ndarray,
    rng: np.random.Generator,
    threads: int | None,
) -> Settled:
    """At the rising temperatures T. Some chains start at the `landmarks` (k, n)."""
    start = signs(rng.random((REPLICAS, model.n)) < 0.5)
    start[: len(landmarks)] = landmarks
    # Each ladder must begin in one valley, or swaps alone would make it look well mixed.
    cold = sample(model, T[0], 0, start=start, burn_in=16, order="fixed", seed=rng, threads=threads)
    mirrored = isinstance(model, Ising) and not model.h.any()

    def attempt(ladder: np.ndarray, lengths: Iterable[int]) -> Settled | None:
        run: np.ndarray | Tempering = cold.states
        for sweeps in lengths:
            run = temper(
                model, ladder, sweeps, start=run, burn_in=sweeps // 4, every=sweeps // _RECORDS,
                record="history", seed=rng, threads=threads,
            )  # fmt: skip
            history = run.history
            assert history is not None
            if mirrored:  # s and −s weigh the same, so no chain need cross between them
                history *= signs(np.vecdot(history, history[0, :, :1]) > 0)[..., None]
            energy = (run.energy - run.energy[0, :, :1]) / ladder[:, None]
            if _agree(energy) and all(_agree(history[:, [k]]) for k in range(len(ladder))):
                states = history[:: _RECORDS // GROUPS].astype(np.int8)
                if mirrored:
                    states *= signs(rng.random((*states.shape[:-1], 1)) < 0.5)
                return Settled(ladder, states, sweeps)
        return None

    if found := attempt(T, _PLAIN_SWEEPS):
        return found
    hot = max(2 * T[0], abs(model.local_fields(cold.states)).max(), model.energy(start).std())
    tuned = tune_ladder(model, T[0], float(hot), sweeps=400, rounds=3, seed=rng, threads=threads)
    ladder = np.unique(np.r_[T, tuned, np.inf])
    most = _MOST_SECONDS / (len(ladder) * REPLICAS * model.engine.sweep_seconds)
    if found := attempt(ladder, [sweeps for sweeps in _TEMPERED_SWEEPS if sweeps <= most]):
        return found
    raise NotMixedError(
        f"at T ≥ {T[0]:g} the model has valleys that chains do not cross, even with tempering, so "
        "its averages are unknown; fit fewer units or raise l2, or run spinnet.temper for longer"
    )


def _agree(series: np.ndarray) -> bool:
    """Whether the chains have one mean, in each of the series (records, K, REPLICAS, ...)."""
    means = series.mean(axis=0)
    total = np.einsum("rkc...,rkc...->k...", series, series) / (_RECORDS * REPLICAS)
    return bool((means.var(axis=1) <= _MOST_KEPT * (total - means.mean(axis=1) ** 2)).all())
