"""Sums with a sign from each bit of a row of words. The values are padded to whole words."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from spinnet.kernels import building
from spinnet.kernels.vectors import LANES

_I16, _I64 = ir.IntType(16), ir.IntType(64)
# The bit of each lane, when a word is repeated and a lane sees one quarter. The last stays last.
_DEALT = [16 * (k % 4) + (k & 12) + k // 16 for k in range(LANES)]


@intrinsic
def signed_add(_: Any, bits: Any, values: Any, change: Any) -> Any:
    """values[k] += change where bit k is set, and -= change where it is not.

    Here and in `chosen_sum`, int16 values may be in another order within each word: `_DEALT`.
    """

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        words, target = building.arrays(context, builder, signature, args)
        plus = building.splat(builder, args[2], LANES)
        minus = builder.neg(plus)
        with cgutils.for_range(builder, words.nitems) as loop:
            mask = _mask(context, builder, _word(builder, words, loop.index), values)
            steps = builder.select(mask, plus, minus)
            building.accumulate(builder, target, loop.index, steps)

    return types.void(bits, values, values.dtype), build


@intrinsic
def signed_sum(_: Any, bits: Any, values: Any) -> Any:
    """Σ_k ±values[k] of real values, with + where bit k is set."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def terms(word: Any, numbers: Any) -> Any:
            return builder.select(
                _mask(context, builder, word, values), numbers, builder.fneg(numbers)
            )

        return _across(builder, _along(context, builder, signature, args, terms))

    return values.dtype(bits, values), build


@intrinsic
def chosen_sum(_: Any, bits: Any, values: Any) -> Any:
    """The sum of the whole values[k] whose bit k is set.

    int16 is summed in int32 throughout; int32 in int32 along each lane, and in int64 across them.
    """
    narrow = values.dtype == types.int16

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def terms(word: Any, numbers: Any) -> Any:
            if _is_dealt(context, values):
                # Without a comparison: vector j is multiplied by its bits as they lie, at 2^j.
                shifts = ir.VectorType(word.type, LANES // 4)(
                    [4 * (k % 4) for k in range(LANES // 4)]
                )
                moved = builder.lshr(building.splat(builder, word, LANES // 4), shifts)
                places = numbers.type([1 << k // 16 for k in range(LANES)])
                factors = builder.and_(builder.bitcast(moved, numbers.type), places)
                return _pair_products(builder, numbers, factors)
            mask, zeros = _mask(context, builder, word, values), numbers.type(None)
            if narrow:
                return _pair_products(builder, numbers, builder.select(mask, ones, zeros))
            return builder.select(mask, numbers, zeros)

        # If LLVM could see these ones, it would replace the multiply-add with slower selections.
        ones = building.splat(builder, building.opaque(builder, _I16(1)), LANES)
        lanes = _along(context, builder, signature, args, terms)
        if _is_dealt(context, values):
            lanes = builder.ashr(lanes, lanes.type([k // 8 for k in range(LANES // 2)]))
        return _across(
            builder, lanes if narrow else builder.sext(lanes, ir.VectorType(_I64, LANES))
        )

    return (types.int32 if narrow else types.int64)(bits, values), build


@intrinsic
def put_in_order(_: Any, values: Any) -> Any:
    """From the order of the bits to that of `signed_add`, in place."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        if _is_dealt(context, values):
            array = context.make_array(values)(context, builder, args[0])
            with cgutils.for_range(
                builder, builder.udiv(array.nitems, array.nitems.type(LANES))
            ) as loop:
                moved = building.pick(
                    builder, building.load(builder, array, loop.index, LANES), _DEALT
                )
                builder.store(moved, building.address(builder, array, loop.index, LANES), align=1)

    return types.void(values), build


def _along(context: Any, builder: Any, signature: Any, args: Any, terms: Any) -> Any:
    """Lanes that hold the sum of `terms(word, its values)` over the words."""
    words, source = building.arrays(context, builder, signature, args)
    narrow = signature.args[1].dtype == types.int16
    kind = (
        ir.VectorType(building.I32, LANES // 2) if narrow else building.vector_type(source, LANES)
    )
    total = cgutils.alloca_once_value(builder, kind(None))
    with cgutils.for_range(builder, words.nitems) as loop:
        found = terms(
            _word(builder, words, loop.index), building.load(builder, source, loop.index, LANES)
        )
        builder.store(building.add(builder, builder.load(total), found), total)
    return builder.load(total)


def _across(builder: Any, lanes: Any) -> Any:
    while (count := lanes.type.count) > 1:
        halves = range(count // 2), range(count // 2, count)
        lanes = building.add(builder, *(building.pick(builder, lanes, half) for half in halves))
    return builder.extract_element(lanes, building.I32(0))


def _pair_products(builder: Any, left: Any, right: Any) -> Any:
    """Widened products, summed in neighbouring pairs: one multiply-add instruction on x86."""
    wide = ir.VectorType(building.I32, LANES)
    products = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
    return builder.add(*(building.pick(builder, products, range(k, LANES, 2)) for k in (0, 1)))


def _word(builder: Any, words: Any, step: Any) -> Any:
    return builder.load(builder.gep(words.data, [building.opaque(builder, step)]))  # as in `hidden`


def _mask(context: Any, builder: Any, word: Any, values: Any) -> Any:
    if not _is_dealt(context, values):
        return builder.bitcast(word, ir.VectorType(ir.IntType(1), LANES))
    quarters = builder.bitcast(
        building.splat(builder, word, LANES // 4), ir.VectorType(_I16, LANES)
    )
    places = quarters.type([1 << bit % 16 for bit in _DEALT])
    return builder.icmp_unsigned("==", builder.and_(quarters, places), places)


def _is_dealt(context: Any, values: Any) -> bool:
    """Unless a word can serve as a vector's mask just as it is, int16 values go by `_DEALT`."""
    return values.dtype == types.int16 and not building.has_feature(context, "avx512bw")
