"""Random numbers as pure functions of (stream, position), so no result depends on scheduling.

Each draw is SplitMix64's mixing function (Steele, Lea and Flood 2014) of a counter. Its upper half
picks a site, and its lower half a threshold that the cost ΔE/T of the flip must fall below.
"""

import math
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from spinnet.kernels.compiler import inlined

Stream = tuple[np.uint64, np.uint64]

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_HALF_WORD = np.uint64(32)
_ROOT_HALF_BITS = np.float32(math.sqrt(0.5)).view(np.int32)
_MANTISSA_BITS = 23


@inlined
def stream_of(key: int, replica: int) -> Stream:
    """Two words, so that no stream is another one shifted in time."""
    offset = _mix(np.uint64(key) + np.uint64(replica) * _GOLDEN)
    return offset, _mix(offset ^ np.uint64(key))


@inlined
def draw_sites(stream: Stream, position: int, choices: int, out: np.ndarray) -> None:
    """Integers in [0, choices)."""
    for k in range(len(out)):
        out[k] = _below(_draw(stream, position + k), choices)


@inlined
def draw_permutation(stream: Stream, position: int, items: np.ndarray, out: np.ndarray) -> None:
    for k in range(len(items)):
        out[k] = _below(_draw(stream, position + k), k + 1)
    for k in range(len(items)):
        place = out[k]
        out[k] = out[place]
        out[place] = items[k]


@inlined
def draw_thresholds(stream: Stream, position: int, metropolis: bool, out: np.ndarray) -> None:
    """ln((1 − u)/u) for Glauber's rule, or ln(1/u) for Metropolis's, with u uniform in (0, 1)."""
    half = np.float32(0.5)
    for k in range(len(out)):
        u = np.uint32(_draw(stream, position + k))
        above = np.float32(2.0**32) if metropolis else np.float32(np.uint32(~u)) + half
        out[k] = _log(above / (np.float32(u) + half))


@inlined
def draw_spins(stream: Stream, out: np.ndarray) -> None:
    """Random spins, from the positions before zero, which the dynamics never uses."""
    for k in range(len(out)):
        out[k] = 2 * np.int8(_below(_draw(stream, -1 - k), 2)) - 1


@inlined
def _draw(stream: Stream, position: int) -> np.uint64:
    return _mix((stream[0] + np.uint64(position) * _GOLDEN) ^ stream[1])


@inlined
def _mix(z: np.uint64) -> np.uint64:
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inlined
def _below(word: np.uint64, limit: int) -> np.uint64:
    return ((word >> _HALF_WORD) * np.uint64(np.uint32(limit))) >> _HALF_WORD


@inlined
def _log(x: np.float32) -> np.float32:
    """ln x to float32 precision. Unlike libm's it vectorises, and is the same on every machine."""
    bits = _reinterpret(x)
    exponent = np.int32(bits - _ROOT_HALF_BITS) >> _MANTISSA_BITS
    mantissa = _reinterpret(np.int32(bits - (exponent << _MANTISSA_BITS)))  # in [√½, √2)
    t = (mantissa - np.float32(1)) / (mantissa + np.float32(1))
    tt = t * t
    series = np.float32(2 / 3) + tt * (np.float32(2 / 5) + tt * np.float32(2 / 7))  # of 2 atanh t
    return np.float32(np.int32(exponent)) * np.float32(math.log(2)) + t * (
        np.float32(2) + tt * series
    )


@intrinsic
def _reinterpret(_: Any, value: Any) -> Any:
    """The bits of a float32 as an int32, or the reverse."""
    other = types.int32 if value == types.float32 else types.float32

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.bitcast(args[0], context.get_value_type(other))

    return other(value), build
