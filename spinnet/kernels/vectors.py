"""Loops that LLVM does not vectorise well by itself, in its portable vector IR.

Arrays are contiguous, and their lengths are padded to whole steps by `padded`.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from spinnet.kernels import building

LANES = 64  # one for each bit of a word
FEW = 8
ROUNDER = 1.5 * 2.0**52  # adding it leaves the nearest whole number in a float64's lowest bits
unsigned: Any = np.uint64  # such an index needs no test for wrapping
_ROW_LANES = 32


def padded(length: int, step: int = LANES) -> int:
    return -(-length // step) * step


def row_length(n: int) -> int:
    """The length that `add_row` needs for n spins."""
    return padded(n, _ROW_LANES)


@intrinsic
def add_row(_: Any, fields: Any, row: Any, change: Any) -> Any:
    """fields += change * row. The row may have a narrower dtype."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        target, source = building.arrays(context, builder, signature, args)
        factor = building.splat(builder, args[2], _ROW_LANES)
        steps = builder.udiv(target.nitems, target.nitems.type(_ROW_LANES))
        with cgutils.for_range(builder, steps) as loop:
            values = building.load(builder, source, loop.index, _ROW_LANES)
            if values.type != factor.type:
                values = builder.sext(values, factor.type)
            multiply = builder.fmul if building.is_real(values) else builder.mul
            building.accumulate(builder, target, loop.index, multiply(values, factor))

    return types.void(fields, row, fields.dtype), build


@intrinsic
def copy_few(_: Any, source: Any, start: Any, target: Any, place: Any, factor: Any) -> Any:
    """target[place : place + FEW] = factor * source[start : start + FEW], in integers."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        arrays = (context.make_array(signature.args[k])(context, builder, args[k]) for k in (0, 2))
        old, new = (
            builder.bitcast(
                builder.gep(array.data, [offset]), building.vector_type(array, FEW).as_pointer()
            )
            for array, offset in zip(arrays, args[1:4:2], strict=True)
        )
        builder.store(
            builder.mul(builder.load(old, align=1), building.splat(builder, args[4], FEW)), new, 1
        )

    return types.void(source, types.intp, target, types.intp, target.dtype), build


@intrinsic
def hidden(_: Any, index: Any) -> Any:
    """The index itself. It keeps LLVM from unrolling a loop that mostly runs a few times."""
    return index(index), lambda context, builder, _, args: building.opaque(builder, args[0])


@intrinsic
def usually(_: Any, condition: Any) -> Any:
    """The condition itself. As a loop's, it tells LLVM to give that loop registers first."""

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        shape = ir.FunctionType(args[0].type, [args[0].type] * 2)
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.expect.i1")
        return builder.call(function, [args[0], cgutils.true_bit])

    return types.boolean(types.boolean), build


@intrinsic
def prefetch(_: Any, array: Any, place: Any) -> Any:
    """Start to fetch array.flat[place] into the cache. The place need not exist."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(array)(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), cgutils.voidptr_t)
        shape = ir.FunctionType(
            ir.VoidType(), [address.type, building.I32, building.I32, building.I32]
        )
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(function, [address, building.I32(0), building.I32(3), building.I32(1)])

    return types.void(array, types.intp), build


@intrinsic
def choose(_: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    """A conditional that stays one. LLVM would make a branch of it, and trust the predictor."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        mask = building.opaque(builder, builder.sext(args[0], args[1].type))
        return builder.xor(args[2], builder.and_(mask, builder.xor(args[1], args[2])))

    return chosen(types.boolean, chosen, chosen), build
