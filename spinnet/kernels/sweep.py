"""The one single-spin update. Glauber, Metropolis and T = 0 differ only in their numbers."""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic

from spinnet.kernels.compiler import inlined
from spinnet.kernels.noise import Noise
from spinnet.kernels.store import Store, coupling, field, looks_ahead, set_spin
from spinnet.kernels.vectors import ROUNDER

BLOCK = 1024  # updates between draws of noise, and between looks at the stop flag
_BEYOND_ANY_FIELD = 2.0**50  # of a whole store


class Rule(NamedTuple):
    """A spin flips when ΔE/T is below a threshold: when s_i h_i is below a limit."""

    scale: float  # the s_i h_i, in the store's unit, at which ΔE/T = 1
    slack: float  # fields no larger than this are ties
    tie_cost: float  # a tie flips if its threshold is above tie_cost + tie_tilt s_i
    tie_tilt: float
    whole: bool  # fields and limits are integers, which compare sooner


@inlined
def rule_at(scale: float, slack: float, whole: bool, metropolis: bool, tie_tilt: float) -> Rule:
    """When the temperature is infinite, every field is a tie."""
    tie_cost = math.log(2) if metropolis else 0.0  # the median threshold
    largest = _BEYOND_ANY_FIELD if whole else np.inf
    if scale >= largest:
        return Rule(0.0, largest, tie_cost, tie_tilt, whole)
    return Rule(scale, slack, tie_cost, tie_tilt, whole)


@inlined
def set_limits(rule: Rule, noise: Noise, first: int, end: int) -> None:
    """Doing this beforehand, in vectors, leaves each decision with a single comparison."""
    thresholds, limits = noise.thresholds[first:], noise.limits[first:]
    for k in range(end - first):
        limit = limit_of(rule, thresholds[k])
        if rule.whole:
            limits[k] = _floor(limit)
        else:
            limits[k] = limit


@inlined
def _floor(limit: float) -> np.int64:
    """Most processors cannot convert to int64 in vectors."""
    shifted = np.float64(np.floor(min(max(limit, -_BEYOND_ANY_FIELD), _BEYOND_ANY_FIELD)) + ROUNDER)
    return shifted.view(np.int64) - np.float64(ROUNDER).view(np.int64)


@inlined
def limit_of(rule: Rule, threshold: float) -> float:
    return threshold * rule.scale + math.copysign(rule.slack, threshold)


@inlined
def accepts(rule: Rule, spin: int, local_field: float, limit: float, threshold: float) -> bool:
    return spin * local_field <= limit and (
        abs(local_field) > rule.slack or threshold > rule.tie_cost + rule.tie_tilt * spin
    )


@inlined
def update(store: Store, rule: Rule, sites: np.ndarray, noise: Noise, first: int) -> int:
    """Offer a flip to each site in turn, with the noise from `first` on. Count those taken."""
    limits, thresholds = noise.limits[first:], noise.thresholds[first:]
    if looks_ahead(store):
        return _update_looking_ahead(store, rule, sites, limits, thresholds)
    flips = 0
    for k in range(len(sites)):
        i = sites[k]
        spin = store.spins[i]
        if accepts(rule, spin, field(store, i), limits[k], thresholds[k]):
            set_spin(store, i, -spin)
            flips += 1
    return flips


@inlined
def _update_looking_ahead(
    store: Store, rule: Rule, sites: np.ndarray, limits: np.ndarray, thresholds: np.ndarray
) -> int:
    """The same updates, with each field worked out two turns early and mended after a flip.

    A flip is a branch that the processor cannot predict. It costs far less if the next decisions
    do not have to wait for a long sum.
    """
    flips, last = 0, len(sites) - 1
    i, j = sites[0], sites[min(1, last)]
    on_i, on_j = field(store, i), field(store, j)
    for k in range(len(sites)):
        m = sites[np.uint64(min(k + 2, last))]
        on_m = field(store, m)
        spin = store.spins[i]
        if accepts(rule, spin, on_i, limits[k], thresholds[k]):
            on_j -= 2 * spin * coupling(store, i, j)
            on_m -= 2 * spin * coupling(store, i, m)
            set_spin(store, i, -spin)
            flips += 1
        i, j, on_i, on_j = j, m, on_j, on_m
    return flips


@inlined
def look_up(free: np.ndarray, n: int, sites: np.ndarray) -> None:
    """Turn places in the list of free spins into sites."""
    if len(free) < n:
        for k in range(len(sites)):
            sites[k] = free[sites[k]]


@intrinsic
def is_raised(_: Any, flag: Any) -> Any:
    """flag[0] != 0, read afresh each time: another thread raises it."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = context.make_array(flag)(context, builder, args[0]).data
        value = builder.load_atomic(address, "monotonic", 8)
        return builder.icmp_signed("!=", value, value.type(0))

    return types.boolean(flag), build
