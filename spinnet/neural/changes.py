"""Series of levels as relative changes, and the essay's novelty network, which reads them."""

from copy import copy

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import as_floats, check_choice, check_count
from spinnet._seeds import Seed, generator
from spinnet.neural.hebbian import HebbianNetwork


def relative_changes(levels: ArrayLike, *, base: str = "previous") -> np.ndarray:
    """(x_t − x_{t−1})/x_{t−1} down each column; the essay's `base="current"` divides by x_t.

    The first row, gaps and divisions by zero give NaN. A change across a gap spans k steps, and is
    divided by √k, as befits a random walk.
    """
    x = as_floats(levels, "levels", copies=9)
    if x.ndim not in (1, 2):
        raise ValueError(f"levels must have shape (steps,) or (steps, features), not {x.shape}")
    check_choice(base, "base", ("previous", "current"))
    previous, current, spans, gaps = x[:-1], x[1:], None, ~np.isfinite(x)
    if gaps.any():
        x[gaps], steps = np.nan, np.indices(x.shape)[0]
        known = np.maximum.accumulate(np.where(gaps, 0, steps), axis=0)[:-1]
        previous, spans = np.take_along_axis(x, known, axis=0), steps[1:] - known
    divisor, changes = current if base == "current" else previous, np.empty_like(x)
    changes[:1], later = np.nan, np.subtract(current, previous, out=changes[1:])
    with np.errstate(divide="ignore", invalid="ignore"):
        later /= divisor if spans is None else divisor * np.sqrt(spans)
    later[divisor == 0] = np.nan
    return changes


def essay_novelty(
    changes: ArrayLike,
    *,
    hidden: int = 3,
    networks: int = 10,
    rate: float = -0.003,
    unit: str = "falling",
    seed: Seed = None,
) -> np.ndarray:
    """The essay's filter, as printed: (steps, features) → a signed signal (steps,).

    Networks of one hidden layer and one output learn by the signed rule, and are averaged after
    each one's mean over the whole series is removed. Gaps count as no change. Unlike
    `NoveltyFilter`, it depends on the units and looks ahead, and it misses the crash of 1987.
    """
    X = np.nan_to_num(as_floats(changes, "changes"), copy=False, posinf=0, neginf=0)
    unfitted = HebbianNetwork((hidden, 1), rate=rate, unit=unit, seed=generator(seed, "essay"))
    count = check_count(networks, "networks", 1)
    signal = sum(copy(unfitted).run(X)[:, 0] for _ in range(count)) / count
    return signal - np.mean(signal)
