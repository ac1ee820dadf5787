"""Loops that LLVM does not vectorise well by itself, in its portable vector IR.

Arrays are contiguous, and their lengths are padded to whole steps by `padded`.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 64  # one for each bit of a word
FEW = 8
unsigned: Any = np.uint64  # such an index needs no test for wrapping
_ROW_LANES = 32
_I16, _I32 = ir.IntType(16), ir.IntType(32)


def padded(length: int, step: int = LANES) -> int:
    return -(-length // step) * step


def row_length(n: int) -> int:
    """The length that `add_row` needs for n spins."""
    return padded(n, _ROW_LANES)


@intrinsic
def add_row(_: Any, fields: Any, row: Any, change: Any) -> Any:
    """fields += change * row. The row may have a narrower dtype."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        target, source = _arrays(context, builder, signature, args)
        factor = splat(builder, args[2], _ROW_LANES)
        steps = builder.udiv(target.nitems, target.nitems.type(_ROW_LANES))
        with cgutils.for_range(builder, steps) as loop:
            values = _load(builder, source, loop.index, _ROW_LANES)
            if values.type != factor.type:
                values = builder.sext(values, factor.type)
            multiply = builder.fmul if _is_real(values) else builder.mul
            _accumulate(builder, target, loop.index, multiply(values, factor))

    return types.void(fields, row, fields.dtype), build


@intrinsic
def signed_add(_: Any, bits: Any, values: Any, change: Any) -> Any:
    """values[k] += change where bit k is set, and -= change where it is not.

    Here and in `signed_sum`, int16 values may be in another order within each word; see `_mask`.
    """

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        words, target = _arrays(context, builder, signature, args)
        plus = splat(builder, args[2], LANES)
        minus = builder.neg(plus)
        with cgutils.for_range(builder, words.nitems) as loop:
            steps = builder.select(_mask(context, builder, words, loop.index, values), plus, minus)
            _accumulate(builder, target, loop.index, steps)

    return types.void(bits, values, values.dtype), build


@intrinsic
def signed_sum(_: Any, bits: Any, values: Any) -> Any:
    """Σ_k ±values[k], with + where bit k is set.

    int16 is summed in int32 throughout; int32 in int32 along each lane, and in int64 across them.
    """
    result = {types.int16: types.int32, types.int32: types.int64}.get(values.dtype, values.dtype)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words, source = _arrays(context, builder, signature, args)
        narrow = values.dtype == types.int16
        partial = ir.VectorType(_I32, LANES // 2) if narrow else _vector_type(source, LANES)
        total = cgutils.alloca_once_value(builder, partial(None))
        ones = _opaque_ones(builder)
        with cgutils.for_range(builder, words.nitems) as loop:
            mask = _mask(context, builder, words, loop.index, values)
            terms = _load(builder, source, loop.index, LANES)
            if narrow and _has_masks(context):
                terms = _pair_products(
                    builder, terms, builder.select(mask, ones, builder.neg(ones))
                )
            elif narrow:
                reversed_signs = builder.or_(builder.sext(mask, ones.type), ones)
                terms = builder.neg(_pair_products(builder, terms, reversed_signs))
            else:
                negate = builder.fneg if _is_real(terms) else builder.neg
                terms = builder.select(mask, terms, negate(terms))
            builder.store(_add(builder, builder.load(total), terms), total)
        lanes = builder.load(total)
        if values.dtype == types.int32:
            lanes = builder.sext(lanes, ir.VectorType(ir.IntType(64), LANES))
        while (count := lanes.type.count) > 1:
            halves = range(count // 2), range(count // 2, count)
            lanes = _add(builder, *(_pick(builder, lanes, half) for half in halves))
        return builder.extract_element(lanes, _I32(0))

    return result(bits, values), build


@intrinsic
def put_in_order(_: Any, values: Any) -> Any:
    """From the order of the bits to that of `signed_add`, in place."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        if values.dtype == types.int16 and not _has_masks(context):
            array = context.make_array(values)(context, builder, args[0])
            order = [16 * (k % 4) + k // 4 for k in range(LANES)]
            with cgutils.for_range(
                builder, builder.udiv(array.nitems, array.nitems.type(LANES))
            ) as loop:
                moved = _pick(builder, _load(builder, array, loop.index, LANES), order)
                builder.store(moved, _address(builder, array, loop.index, LANES), align=1)

    return types.void(values), build


@intrinsic
def copy_few(_: Any, source: Any, start: Any, target: Any, place: Any, factor: Any) -> Any:
    """target[place : place + FEW] = factor * source[start : start + FEW], in integers."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        arrays = (context.make_array(signature.args[k])(context, builder, args[k]) for k in (0, 2))
        old, new = (
            builder.bitcast(
                builder.gep(array.data, [offset]), _vector_type(array, FEW).as_pointer()
            )
            for array, offset in zip(arrays, args[1:4:2], strict=True)
        )
        builder.store(builder.mul(builder.load(old, align=1), splat(builder, args[4], FEW)), new, 1)

    return types.void(source, types.intp, target, types.intp, target.dtype), build


@intrinsic
def hidden(_: Any, index: Any) -> Any:
    """The index itself. It keeps LLVM from unrolling a loop that mostly runs a few times."""
    return index(index), lambda context, builder, _, args: _opaque(builder, args[0])


@intrinsic
def prefetch(_: Any, array: Any, place: Any) -> Any:
    """Start to fetch array.flat[place] into the cache. The place need not exist."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(array)(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), cgutils.voidptr_t)
        shape = ir.FunctionType(ir.VoidType(), [address.type, _I32, _I32, _I32])
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(function, [address, _I32(0), _I32(3), _I32(1)])

    return types.void(array, types.intp), build


@intrinsic
def choose(_: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    """A conditional that stays one. LLVM would make a branch of it, and trust the predictor."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        mask = _opaque(builder, builder.sext(args[0], args[1].type))
        return builder.xor(args[2], builder.and_(mask, builder.xor(args[1], args[2])))

    return chosen(types.boolean, chosen, chosen), build


def _pair_products(builder: Any, left: Any, right: Any) -> Any:
    """Widened products, summed in neighbouring pairs: one multiply-add instruction on x86."""
    wide = ir.VectorType(_I32, LANES)
    products = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
    return builder.add(*(_pick(builder, products, range(k, LANES, 2)) for k in (0, 1)))


def _opaque_ones(builder: Any) -> Any:
    """If LLVM could see these ones, it would replace the multiply-add with slower selections."""
    return splat(builder, _opaque(builder, _I16(1)), LANES)


def _opaque(builder: Any, value: Any) -> Any:
    identity = ir.FunctionType(value.type, [value.type])
    return builder.asm(identity, "", "=r,0", [value], side_effect=False)


def _arrays(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    return [context.make_array(signature.args[k])(context, builder, args[k]) for k in (0, 1)]


def _vector_type(array: Any, lanes: int) -> Any:
    return ir.VectorType(array.data.type.pointee, lanes)


def _address(builder: Any, array: Any, step: Any, lanes: int) -> Any:
    return builder.gep(builder.bitcast(array.data, _vector_type(array, lanes).as_pointer()), [step])


def _load(builder: Any, array: Any, step: Any, lanes: int) -> Any:
    return builder.load(_address(builder, array, step, lanes), align=1)


def _accumulate(builder: Any, array: Any, step: Any, values: Any) -> None:
    address = _address(builder, array, step, values.type.count)
    builder.store(_add(builder, builder.load(address, align=1), values), address, align=1)


def _mask(context: Any, builder: Any, words: Any, step: Any, values: Any) -> Any:
    word = builder.load(builder.gep(words.data, [_opaque(builder, step)]))  # as in `hidden`
    if values.dtype != types.int16 or _has_masks(context):
        return builder.bitcast(word, ir.VectorType(ir.IntType(1), LANES))
    # It is quickest to repeat the word and test a bit of each quarter. The last stays the last.
    quarters = builder.bitcast(splat(builder, word, LANES // 4), ir.VectorType(_I16, LANES))
    places = quarters.type([1 << k // 4 for k in range(LANES)])
    return builder.icmp_unsigned("==", builder.and_(quarters, places), places)


def _has_masks(context: Any) -> bool:
    """Whether a word can serve as a vector's mask just as it is."""
    return "+avx512bw" in context.codegen().magic_tuple()[2]


def splat(builder: Any, value: Any, lanes: int) -> Any:
    single = builder.insert_element(ir.VectorType(value.type, 1)(None), value, _I32(0))
    return _pick(builder, single, [0] * lanes)


def _pick(builder: Any, vector: Any, lanes: range | list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_I32, len(lanes))(list(lanes)))


def _add(builder: Any, left: Any, right: Any) -> Any:
    return builder.fadd(left, right) if _is_real(left) else builder.add(left, right)


def _is_real(vector: Any) -> bool:
    return not isinstance(vector.type.element, ir.IntType)
