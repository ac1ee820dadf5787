"""Spins packed 64 to a word. A set of states is held as columns, (words, states)."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from spinnet.kernels.compiler import inlined, kernel
from spinnet.kernels.lanes import WIDTH, convert, filled, read, write
from spinnet.kernels.vectors import hidden


@intrinsic
def popcount(_: Any, word: Any) -> Any:
    """Of a word, or of each lane."""
    signature = types.int64(types.uint64) if isinstance(word, types.Integer) else word(word)

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        name = "i64" if isinstance(word, types.Integer) else f"v{WIDTH}i64"
        shape = ir.FunctionType(args[0].type, [args[0].type])
        return builder.call(
            cgutils.get_or_insert_function(builder.module, shape, f"llvm.ctpop.{name}"), args
        )

    return signature, build


@intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    """The place of the lowest bit that is set. There must be one."""
    return word(word), lambda _, builder, __, args: builder.cttz(args[0], cgutils.true_bit)


@inlined
def pack(spins: np.ndarray, words: np.ndarray) -> None:
    for w in range(len(words)):
        part = spins[64 * w : 64 * w + 64]
        word = np.uint64(0)
        for bit in range(len(part)):
            word |= np.uint64(part[bit] > 0) << np.uint64(bit)
        words[w] = word


@inlined
def distance(left: np.ndarray, right: np.ndarray) -> int:
    """The number of bits that differ."""
    total = 0
    for w in range(len(left)):
        total += popcount(left[w] ^ right[w])
    return total


@inlined
def dot_products(columns: np.ndarray, words: np.ndarray, length: int, out: np.ndarray) -> None:
    """out[k] = the dot product of column k with `words`, as ±1 vectors of this length."""
    count = columns.shape[1]
    for k in range(0, count - WIDTH + 1, WIDTH):
        differing = filled(0, columns)
        for w in range(len(words)):
            differing += popcount(read(columns, hidden(w) * count + k) ^ words[w])
        write(out, k, convert(convert(differing, np.int32) * -2 + length, out))
    for k in range(count - count % WIDTH, count):
        out[k] = length - 2 * distance(columns[:, k], words)


@kernel
def all_dot_products(columns: np.ndarray, others: np.ndarray, length: int, out: np.ndarray) -> None:
    """out[j, k] = the dot product of column j of `others` with column k of `columns`."""
    for j in range(others.shape[1]):
        dot_products(columns, others[:, j], length, out[j])


@kernel
def transpose(columns: np.ndarray, out: np.ndarray, tile: np.ndarray) -> None:
    """Bit i of column k becomes bit k of column i of `out`. `tile` is scratch for 64 words."""
    for w in range(len(columns)):
        for v in range(len(out)):
            source, target = columns[w, 64 * v : 64 * v + 64], out[v, 64 * w : 64 * w + 64]
            for k in range(64):
                tile[k] = source[k] if k < len(source) else np.uint64(0)
            _transpose_tile(tile)
            for k in range(len(target)):
                target[k] = tile[k]


@inlined
def _transpose_tile(tile: np.ndarray) -> None:
    """Swap the off-diagonal blocks of a 64 × 64 bit matrix, at six scales."""
    low_bits = np.uint64(0xFFFFFFFF)
    for level in range(6):
        size = 32 >> level
        shift = np.uint64(size)
        for pair in range(32):
            upper = np.uint64(pair + (pair & -size))
            differing = ((tile[upper] >> shift) ^ tile[upper + shift]) & low_bits
            tile[upper] ^= differing << shift
            tile[upper + shift] ^= differing
        low_bits ^= low_bits << np.uint64(size >> 1)
