"""The states that a measurement starts from, made a batch at a time."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import check_count
from spinnet._spins import as_bits, check_states, from_bits
from spinnet.patterns import random_patterns


class Starts(NamedTuple):
    total: int
    batch: Callable[[slice, np.random.Generator], np.ndarray]


def check_starts(starts: int | ArrayLike, n: int) -> Starts:
    """A count of uniformly random states, or the states (..., n) themselves."""
    if np.isscalar(starts):
        return Starts(
            check_count(starts, "starts", 1),
            lambda items, rng: random_patterns(
                items.stop - items.start, n, seed=rng, dtype=np.int8
            ),
        )
    given = check_states(starts, "starts", n)
    if given.size == 0:
        raise ValueError("starts holds no states")
    packed = as_bits(given, "starts").T
    return Starts(len(packed), lambda items, _: from_bits(packed[items], n, np.int8))


def every_start(n: int) -> Starts:
    """All 2ⁿ states, in Gray's order, so that each is one flip from the last."""

    def batch(items: slice, _: np.random.Generator) -> np.ndarray:
        numbers = np.arange(items.start, items.stop, dtype=np.uint64)
        return from_bits((numbers ^ (numbers >> 1))[:, None], n, np.int8)

    return Starts(2**n, batch)
