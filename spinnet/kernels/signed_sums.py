"""Sums with a sign from each bit of a row of words. The values are padded to whole words."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from spinnet.kernels import building
from spinnet.kernels.vectors import LANES

_I16 = ir.IntType(16)


@intrinsic
def signed_add(_: Any, bits: Any, values: Any, change: Any) -> Any:
    """values[k] += change where bit k is set, and -= change where it is not.

    Here and in `signed_sum`, int16 values may be in another order within each word; see `_mask`.
    """

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        words, target = building.arrays(context, builder, signature, args)
        plus = building.splat(builder, args[2], LANES)
        minus = builder.neg(plus)
        with cgutils.for_range(builder, words.nitems) as loop:
            steps = builder.select(_mask(context, builder, words, loop.index, values), plus, minus)
            building.accumulate(builder, target, loop.index, steps)

    return types.void(bits, values, values.dtype), build


@intrinsic
def signed_sum(_: Any, bits: Any, values: Any) -> Any:
    """Σ_k ±values[k], with + where bit k is set.

    int16 is summed in int32 throughout; int32 in int32 along each lane, and in int64 across them.
    """
    result = {types.int16: types.int32, types.int32: types.int64}.get(values.dtype, values.dtype)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words, source = building.arrays(context, builder, signature, args)
        narrow = values.dtype == types.int16
        partial = (
            ir.VectorType(building.I32, LANES // 2)
            if narrow
            else building.vector_type(source, LANES)
        )
        total = cgutils.alloca_once_value(builder, partial(None))
        ones = _opaque_ones(builder)
        with cgutils.for_range(builder, words.nitems) as loop:
            mask = _mask(context, builder, words, loop.index, values)
            terms = building.load(builder, source, loop.index, LANES)
            if narrow and _has_masks(context):
                terms = _pair_products(
                    builder, terms, builder.select(mask, ones, builder.neg(ones))
                )
            elif narrow:
                reversed_signs = builder.or_(builder.sext(mask, ones.type), ones)
                terms = builder.neg(_pair_products(builder, terms, reversed_signs))
            else:
                negate = builder.fneg if building.is_real(terms) else builder.neg
                terms = builder.select(mask, terms, negate(terms))
            builder.store(building.add(builder, builder.load(total), terms), total)
        lanes = builder.load(total)
        if values.dtype == types.int32:
            lanes = builder.sext(lanes, ir.VectorType(ir.IntType(64), LANES))
        while (count := lanes.type.count) > 1:
            halves = range(count // 2), range(count // 2, count)
            lanes = building.add(builder, *(building.pick(builder, lanes, half) for half in halves))
        return builder.extract_element(lanes, building.I32(0))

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
                moved = building.pick(
                    builder, building.load(builder, array, loop.index, LANES), order
                )
                builder.store(moved, building.address(builder, array, loop.index, LANES), align=1)

    return types.void(values), build


def _pair_products(builder: Any, left: Any, right: Any) -> Any:
    """Widened products, summed in neighbouring pairs: one multiply-add instruction on x86."""
    wide = ir.VectorType(building.I32, LANES)
    products = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
    return builder.add(*(building.pick(builder, products, range(k, LANES, 2)) for k in (0, 1)))


def _opaque_ones(builder: Any) -> Any:
    """If LLVM could see these ones, it would replace the multiply-add with slower selections."""
    return building.splat(builder, building.opaque(builder, _I16(1)), LANES)


def _mask(context: Any, builder: Any, words: Any, step: Any, values: Any) -> Any:
    word = builder.load(builder.gep(words.data, [building.opaque(builder, step)]))  # as in `hidden`
    if values.dtype != types.int16 or _has_masks(context):
        return builder.bitcast(word, ir.VectorType(ir.IntType(1), LANES))
    # It is quickest to repeat the word and test a bit of each quarter. The last stays the last.
    quarters = builder.bitcast(
        building.splat(builder, word, LANES // 4), ir.VectorType(_I16, LANES)
    )
    places = quarters.type([1 << k // 4 for k in range(LANES)])
    return builder.icmp_unsigned("==", builder.and_(quarters, places), places)


def _has_masks(context: Any) -> bool:
    """Whether a word can serve as a vector's mask just as it is."""
    return "+avx512bw" in context.codegen().magic_tuple()[2]
