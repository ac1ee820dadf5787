"""Random patterns, and noisy cues made from them."""

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from spinnet._checks import check_count, check_fraction, require_room
from spinnet._memory import require_memory, row_blocks
from spinnet._seeds import Seed, generator, resolve_seed, stream_key
from spinnet._spins import as_spins, check_spin_dtype, from_bits, signs, words_for
from spinnet.kernels.subsets import mark_at_random


def random_patterns(
    p: int, n: int, *, activity: float = 0.5, seed: Seed = None, dtype: DTypeLike = np.float32
) -> np.ndarray:
    """Independent random patterns of ±1, with shape (p, n).

    Each spin is +1 with probability `activity`. With the same seed and n, a larger p adds rows and
    keeps the earlier ones. `dtype=np.int8` takes a quarter of the memory, but overflows in `a @ b`.
    """
    p, n = check_count(p, "p", 1), check_count(n, "n", 1)
    activity, dtype = check_fraction(activity, "activity"), check_spin_dtype(dtype)
    scratch = n * (3 if activity == 0.5 else 10)
    require_memory(
        p * (n * dtype.itemsize + 8 * words_for(n)) + scratch,
        f"{p:,} patterns of {n:,} spins in {dtype}",
        "ask for fewer, or pass dtype=np.int8",
    )
    rng = generator(seed, "random_patterns")
    if activity == 0.5:
        return from_bits(rng.bit_generator.random_raw((p, words_for(n))), n, dtype)
    patterns = np.empty((p, n), dtype)
    for block in row_blocks(p, n):
        patterns[block] = signs(rng.random(patterns[block].shape) < activity)
    return patterns


def corrupt(
    states: ArrayLike, fraction: float, *, seed: Seed = None, dtype: DTypeLike = np.float32
) -> np.ndarray:
    """Copies of `states` (..., n), each with exactly round(fraction * n) random spins flipped.

    With the same seed, a larger fraction flips those spins and more.
    """
    spins, dtype = as_spins(states, "states"), check_spin_dtype(dtype)
    n = spins.shape[-1]
    flips = round(check_fraction(fraction, "fraction") * n)
    require_memory(
        spins.size * dtype.itemsize + 4 * n, f"cues of shape {spins.shape}", "pass less at a time"
    )
    rows, key = spins.reshape(-1, n), stream_key(resolve_seed(seed), "corrupt")
    for block in row_blocks(*rows.shape):
        chosen = np.zeros(rows[block].shape, bool)
        mark_at_random(key, block.start, flips, chosen)
        rows[block] *= signs(~chosen)
    return spins.astype(dtype, copy=False)


def centre(overlap: np.ndarray, magnetization: np.ndarray | float, bias: ArrayLike) -> np.ndarray:
    """Σ(ξ_i − a) s_i / Σ(ξ_i − a) ξ_i, from the plain overlap, the mean of s and the mean a of ξ.

    It is 1 on the pattern and 0 on a silent state, whose plain overlap with a sparse pattern is
    nearly 1. A uniform pattern has nothing to centre, and keeps its plain overlap.
    """
    require_room(overlap, 16, "overlaps")
    a = np.where(np.abs(bias) < 1, bias, 0.0)
    return (overlap - a * magnetization) / (1 - a * a)


def is_biased(means: ArrayLike, n: int) -> bool:
    """Whether any of these mean spins is far beyond those of n coin tosses."""
    return bool(np.abs(means).max() > min(5 / n**0.5, 0.7))
