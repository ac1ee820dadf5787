"""Exponentials that vectorise, as libm's do not."""

import math

import numpy as np

from spinnet.kernels.compiler import inlined, reduction
from spinnet.kernels.vectors import ROUNDER

_UNDERFLOW = -746.0
_LN2_HEAD = float(np.float32(math.log(2)))  # so short that its multiples are exact
_LN2_TAIL = -1.904654299957768e-09  # ln 2 less its head
_TAYLOR = tuple(1 / math.factorial(order) for order in range(13, -1, -1))


@inlined
def exp32(x: np.float32) -> np.float32:
    """exp x to float32 precision, for |x| < 87."""
    power = np.floor(x * np.float32(1 / math.log(2)) + np.float32(0.5))
    rest, series = x - power * np.float32(math.log(2)), np.float32(1)
    for order in range(6, 0, -1):
        series = np.float32(1) + series * (rest * np.float32(1 / order))
    return series * np.int32((np.int32(power) + 127) << 23).view(np.float32)


@inlined
def exp64(x: float) -> float:
    """exp x to float64 precision, for x ≤ 0."""
    shifted = x * (1 / math.log(2)) + ROUNDER
    power = shifted - ROUNDER
    rest = x - power * _LN2_HEAD - power * _LN2_TAIL
    # 2⁶⁴ too large at first, since a subnormal number has no exponent to write.
    scale = np.int64((np.float64(shifted).view(np.int64) + 1023 + 64) << 52).view(np.float64)
    return 0.0 if x <= _UNDERFLOW else _series(rest) * scale * 2.0**-64


@reduction
def _series(x: float) -> float:
    even = odd = 0.0
    for k in range(0, len(_TAYLOR), 2):
        odd, even = odd * (x * x) + _TAYLOR[k], even * (x * x) + _TAYLOR[k + 1]
    return even + x * odd
