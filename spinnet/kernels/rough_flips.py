"""Decide flips in 16 bits, from rounded costs and the leading bits of the noise, or own to a doubt.

With y = exp(−|ΔE|/T), a flip is u (1 + bath y) < y uphill, and u (1 + bath y) < 1 downhill.
Fractions count 2⁻¹⁶, or 2⁻¹⁵ where they need a sign.
"""

import math

import numpy as np

from spinnet.kernels.compiler import inlined
from spinnet.kernels.lane_rules import Heat
from spinnet.kernels.lanes import (
    WIDTH,
    Lanes,
    convert,
    filled,
    high_product,
    least,
    most,
    read,
    reinterpret,
    where,
    write,
)

LARGEST_COST = 2**15 - 1
DIALS = 5 * WIDTH
_TIE, _CAP, _WHOLE_GAIN, _PART_GAIN, _MARGIN = range(0, DIALS, WIDTH)
_ONE = 2**16
# exp(−x) is (FLOOR + (ROOT − PACE x)²)¹⁶, to within this share of itself and a little more.
_FLOOR, _ROOT, _PACE = 28871, 49018, _ONE / 24.045
_SHARE, _LITTLE = 0.0015, 6
_NEGLIGIBLE = 16  # a Boltzmann factor of 2 to minus this


@inlined
def tune(dials: np.ndarray, heat: Heat, rounding: float, ties: bool) -> None:
    """For costs that are wrong by up to `rounding`. Without `ties`, none is truly 0."""
    gains = read(heat.gains, 0)
    pace = least(gains * (math.log(2) * _PACE), _ROOT)
    whole = convert(convert(pace + 1, np.int32), pace)
    _set(dials, _WHOLE_GAIN, whole)
    _set(dials, _PART_GAIN, least(pace / whole * _ONE + 0.5, _ONE - 1))
    _set(
        dials,
        _CAP,
        least(filled(_ROOT, pace) / most(pace, whole * (_ROOT / (_ONE - 1))), LARGEST_COST),
    )
    # Rounding blurs y by up to 2^blur. If that is much, only a cost that surely forbids is any use.
    blur, tie = gains * rounding, read(heat.slacks, 0) + (rounding + 1)
    _set(dials, _MARGIN, least((blur * 0.3 + 0.7) * blur + _SHARE, 1) * (_ONE // 2) + 1)
    smooth = where(gains * least(tie, LARGEST_COST) < 0.9, filled(0, tie), tie)
    if heat.bath:  # Glauber's rule has no jump at a tie
        tie = smooth
    elif not ties:  # but at T = ∞ every field is one
        tie = where(tie < LARGEST_COST, smooth, tie)
    tie = where(blur < 0.9, tie, tie + filled(_NEGLIGIBLE, tie) / gains)
    _set(dials, _TIE, least(tie, LARGEST_COST))


@inlined
def exponent(cost: Lanes, dials: np.ndarray) -> Lanes:
    return least(reinterpret(_size(cost), dials), read(dials, _CAP)) * read(dials, _WHOLE_GAIN)


@inlined
def factor(exponent: Lanes, dials: np.ndarray) -> Lanes:
    y = filled(_ROOT, dials) - high_product(exponent, read(dials, _PART_GAIN))
    y = high_product(y, y) + _FLOOR
    for _ in range(4):
        y = high_product(y, y)
    return y


@inlined
def decide(cost: Lanes, y: Lanes, u: Lanes, heat: Heat, dials: np.ndarray) -> tuple[Lanes, Lanes]:
    """−1 for a flip and otherwise 1; and a number that is negative where that may be wrong."""
    margin = reinterpret(high_product(y, read(dials, _MARGIN)), cost) + _LITTLE
    excess = (u >> 1) - ((y | reinterpret(cost >> 15, y)) >> 1)
    if heat.bath:
        excess += high_product(u, y >> 1)
    excess = reinterpret(excess, cost)
    beyond_tie = _size(cost) - reinterpret(read(dials, _TIE), cost)
    return excess >> 15 | 1, beyond_tie | _size(excess) - margin


@inlined
def _size(values: Lanes) -> Lanes:
    return most(values, values * -1)


@inlined
def _set(dials: np.ndarray, dial: int, values: Lanes) -> None:
    write(dials, dial, convert(convert(values, np.int32), dials))
