"""Two layers of 0/1 units. A product with their states is a sum of the rows of the active ones.

The 16 sums of each four rows go into a table, once for a whole batch, so that one look-up serves
four units (the method of the Four Russians). A matrix is padded with zeros to multiples of WIDTH
both ways. States are contiguous bytes, and real numbers float32.
"""

import numpy as np

from spinnet.kernels.compiler import inlined, kernel, reduction
from spinnet.kernels.exponentials import exp32
from spinnet.kernels.lanes import WIDTH, as_bits, filled, read, write
from spinnet.kernels.layers import add_scaled
from spinnet.kernels.logistic import row_loss
from spinnet.kernels.noise import Noise, draw_thresholds, stream_of

NOISE_LENGTH = 1024
_GROUP, _SUBSETS = 4, 16  # rows, and their sums
_TABLES = WIDTH // _GROUP * _SUBSETS  # sums for WIDTH rows, which fill half the first cache
_BATCH = 256  # states that share the tables
WORK_LENGTH = (_TABLES + _BATCH) * WIDTH  # of the scratch `work`, which starts as zeros
_MEMORY = 1000  # rows over which λ is averaged
_LARGEST_FIELD = np.float32(60)


def new_words(states: int, units: int) -> np.ndarray:
    """Scratch: bit k of words[c, r] is unit c × WIDTH + k of state r."""
    return np.empty((-(-units // WIDTH), states), np.uint32)


@kernel
def layer_fields(
    states: np.ndarray, matrix: np.ndarray, bias: np.ndarray, units: int, out: np.ndarray,
    words: np.ndarray, work: np.ndarray,
) -> None:  # fmt: skip
    """states @ matrix + bias. `out` is flat, and it and `bias` have room to finish a vector."""
    for r in range(len(states)):
        for c in range(len(words)):
            words[c, r] = _bits(states, r, c * WIDTH)
    for first in range(0, len(states), _BATCH):
        count = min(_BATCH, len(states) - first)
        # Backwards, to overwrite what spills into the next row.
        for column in range(matrix.shape[1] - WIDTH, -1, -WIDTH):
            _multiply(words, first, count, matrix, column, work)
            for r in range(count):
                write(out, (first + r) * units + column, read(work, r * WIDTH) + read(bias, column))


@kernel
def fire(fields: np.ndarray, key: int, out: np.ndarray, noise: Noise) -> None:
    """Units that are on with the log odds `fields`. Both arrays are flat."""
    stream = stream_of(key, 0)
    for first in range(0, len(fields), NOISE_LENGTH):
        part, states = fields[first : first + NOISE_LENGTH], out[first:]
        draw_thresholds(stream, first, len(part), False, noise)
        for k in range(len(part)):
            states[k] = part[k] > noise.thresholds[k]


@kernel
def squash(fields: np.ndarray) -> None:
    """Flat log odds become probabilities."""
    one = np.float32(1)
    for k in range(len(fields)):
        fields[k] = one / (one + exp32(-min(max(fields[k], -_LARGEST_FIELD), _LARGEST_FIELD)))


@kernel
def sum_out(fields: np.ndarray, zeros: np.ndarray, off: np.ndarray, out: np.ndarray) -> None:
    """out[r] = Σ_j ln(1 + exp fields[r, j]), the loss if every unit is `off`. Spoils the fields."""
    for r in range(len(fields)):
        out[r] = row_loss(fields[r], zeros, off, np.float32(1))  # type: ignore[arg-type]


@kernel
def move_biases(
    v: np.ndarray, h: np.ndarray, shares: np.ndarray, rates: np.ndarray, hidden_rates: np.ndarray,
    visible_bias: np.ndarray, hidden_bias: np.ndarray, clamped: int, values: np.ndarray,
) -> None:  # fmt: skip
    """Δa = Σ share (v − μ) − ΔW λ and Δb = Σ share (h − λ) − μ ΔW. λ follows the `clamped` rows.

    The padded `values` become share (h − λ), so that ΔW = (v − μ)ᵀ values. It spoils h.
    """
    for r in range(len(v)):
        row, value = h[r], values[r, : len(hidden_rates)]
        for j in range(len(row)):
            row[j] -= hidden_rates[j]
            value[j] = shares[r] * row[j]
        pull = shares[r] - _dot(value, hidden_rates)
        push = np.float32(1) - _shift(visible_bias, pull, v[r], rates)
        add_scaled(hidden_bias, push, value)  # type: ignore[arg-type]
    for r in range(clamped):
        add_scaled(hidden_rates, 1 / max(_MEMORY, clamped), h[r])


@kernel
def move_weights(
    v: np.ndarray, rates: np.ndarray, values: np.ndarray, keep: float, matrix: np.ndarray,
    words: np.ndarray, work: np.ndarray,
) -> None:  # fmt: skip
    """matrix = keep × matrix + (v − μ)ᵀ values."""
    for r in range(len(v)):
        word, state, k = words[r // WIDTH], v[r], np.uint32(r % WIDTH)
        for i in range(len(state)):
            word[i] = (word[i] if k else np.uint32(0)) | np.uint32(state[i]) << k
    for column in range(0, matrix.shape[1], WIDTH):
        total = filled(0, np.float32)
        for r in range(len(v)):
            total += read(values[r], column)
        for first in range(0, len(rates), _BATCH):
            count = min(_BATCH, len(rates) - first)
            _multiply(words, first, count, values, column, work)
            for i in range(count):
                row, change = matrix[first + i], read(work, i * WIDTH) - total * rates[first + i]
                write(row, column, read(row, column) * keep + change)


@kernel
def transpose(matrix: np.ndarray, out: np.ndarray) -> None:
    for first in range(0, len(matrix), 8):
        for j in range(len(out)):
            source, target = matrix[first:], out[j, first:]
            for i in range(8):
                target[i] = source[i, j]


@reduction
def _dot(a: np.ndarray, b: np.ndarray) -> np.float32:
    total = np.float32(0)
    for i in range(len(b)):
        total += a[i] * b[i]
    return total


@reduction
def _shift(bias: np.ndarray, pull: float, state: np.ndarray, rates: np.ndarray) -> np.float32:
    """bias += pull (v − μ), and the answer is (v − μ)·μ."""
    total = np.float32(0)
    for i in range(len(state)):
        centred = np.float32(state[i]) - rates[i]
        bias[i] += pull * centred
        total += centred * rates[i]
    return total


@inlined
def _multiply(
    words: np.ndarray, first: int, count: int, matrix: np.ndarray, column: int, work: np.ndarray
) -> None:
    """Put states[first : first + count] @ matrix[:, column : column + WIDTH] first in `work`."""
    tables = work[_BATCH * WIDTH :]
    for r in range(count):
        write(work, r * WIDTH, filled(0, np.float32))
    for c in range(len(words)):
        for group in range(WIDTH // _GROUP):
            start = group * _SUBSETS
            for k in range(_GROUP):
                row = read(matrix, (c * WIDTH + group * _GROUP + k) * matrix.shape[1] + column)
                for subset in range(start, start + (1 << k)):
                    write(tables, (subset + (1 << k)) * WIDTH, read(tables, subset * WIDTH) + row)
        batch = words[c, first:]
        for r in range(count):
            bits = np.int64(batch[r])
            if bits:
                total = read(work, r * WIDTH)
                for group in range(WIDTH // _GROUP):
                    chosen = (bits >> group * _GROUP) & (_SUBSETS - 1)
                    total += read(tables, (group * _SUBSETS + chosen) * WIDTH)
                write(work, r * WIDTH, total)


@inlined
def _bits(states: np.ndarray, r: int, first: int) -> int:
    """Of states[r, first : first + WIDTH]. Any from the next row meet the matrix's padding."""
    place = r * states.shape[1] + first
    if place + WIDTH <= states.size:
        return as_bits(read(states, place) != 0)
    bits, rest = 0, states[r, first:]
    for i in range(len(rest)):
        bits |= int(rest[i] != 0) << i
    return bits
