"""Short vectors as values, so that a kernel can say in plain Python what belongs in registers.

Lanes are WIDTH numbers of one dtype. They take + − * / & | ^ << >> < > <= !=, with other lanes of
that dtype or with a scalar on the right; >> fills with zeros only if the dtype is unsigned. LLVM
maps them onto whatever vector registers the processor has. `like` is a dtype, or anything that has
one.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from spinnet.kernels.building import I32, has_feature, splat
from spinnet.kernels.compiler import inlined

WIDTH = 32
Lanes = Any

_ARITHMETIC = {  # the instructions for real, signed and unsigned lanes
    "add": ("fadd", "add", "add"),
    "sub": ("fsub", "sub", "sub"),
    "mul": ("fmul", "mul", "mul"),
    "truediv": ("fdiv", "", ""),
    "and_": ("", "and_", "and_"),
    "or_": ("", "or_", "or_"),
    "xor": ("", "xor", "xor"),
    "lshift": ("", "shl", "shl"),
    "rshift": ("", "ashr", "lshr"),
}
_COMPARISONS = {"lt": "<", "gt": ">", "le": "<=", "ne": "!="}


class _LanesType(types.Type):
    def __init__(self, dtype: Any, width: int = WIDTH) -> None:
        self.dtype, self.width = dtype, width
        self.kind = 0 if isinstance(dtype, types.Float) else 2 - getattr(dtype, "signed", 0)
        super().__init__(f"Lanes({dtype}, {width})")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.width))


@intrinsic
def read(_: Any, array: Any, start: Any) -> Any:
    """array.flat[start : start + WIDTH], of a contiguous array."""
    return _LanesType(array.dtype)(array, types.intp), _load


@intrinsic
def read_half(_: Any, array: Any, start: Any) -> Any:
    """Half as many lanes, to spare registers. They take only arithmetic and `write`."""
    return _LanesType(array.dtype, WIDTH // 2)(array, types.intp), _load


@intrinsic
def write(_: Any, array: Any, start: Any, values: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args, values), align=1)

    return types.void(array, types.intp, _LanesType(array.dtype, values.width)), build


@intrinsic
def gather(_: Any, array: Any, places: Any) -> Any:
    """array[places[:WIDTH]], for unsigned places."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data, indices = (
            context.make_array(signature.args[k])(context, builder, args[k]).data for k in (0, 1)
        )
        values = context.get_value_type(signature.return_type)(None)
        for lane in map(cgutils.intp_t, range(WIDTH)):
            place = builder.zext(builder.load(builder.gep(indices, [lane])), cgutils.intp_t)
            values = builder.insert_element(values, builder.load(builder.gep(data, [place])), lane)
        return values

    return _LanesType(array.dtype)(array, places), build


@intrinsic
def filled(_: Any, value: Any, like: Any) -> Any:
    """A scalar in every lane."""
    return _LanesType(like.dtype)(like.dtype, like), lambda _, b, __, args: splat(b, args[0], WIDTH)


@intrinsic
def convert(_: Any, values: Any, like: Any) -> Any:
    """The same numbers in another dtype, which must hold them. Integers count as signed."""
    result = _LanesType(like.dtype)

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        if values == result:
            return args[0]
        wider = like.dtype.bitwidth > values.dtype.bitwidth
        real, whole = ("fpext", "sext") if wider else ("fptrunc", "trunc")
        name = [[real, "fptosi"], ["sitofp", whole]][values.kind > 0][result.kind > 0]
        return getattr(builder, name)(args[0], context.get_value_type(result))

    return result(values, like), build


@intrinsic
def reinterpret(_: Any, values: Any, like: Any) -> Any:
    """The same bits in another dtype of their size."""
    result = _LanesType(like.dtype)
    return result(values, like), lambda c, b, _, args: b.bitcast(args[0], c.get_value_type(result))


@intrinsic
def where(_: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    return chosen(mask, chosen, chosen), lambda _, builder, __, args: builder.select(*args)


@intrinsic
def as_bits(_: Any, mask: Any) -> Any:
    """Bit k is lane k of a comparison."""

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.zext(builder.bitcast(args[0], ir.IntType(WIDTH)), ir.IntType(64))

    return types.int64(mask), build


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a b + c in float32, in one instruction where there is one."""

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        shape = ir.FunctionType(args[0].type, [args[0].type] * 3)
        name = f"llvm.fmuladd.v{WIDTH}f32"
        return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), args)

    return a(a, a, a), build


@intrinsic
def smallest(_: Any, values: Any) -> Any:
    """Of float32 lanes, none of them NaN."""

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        shape = ir.FunctionType(args[0].type.element, [args[0].type])
        name = f"llvm.vector.reduce.fmin.v{WIDTH}f32"
        function = cgutils.get_or_insert_function(builder.module, shape, name)
        return builder.call(function, args, fastmath=("nnan",))

    return values.dtype(values), build


@intrinsic
def high_product(_: Any, a: Any, b: Any) -> Any:
    """a b / 2¹⁶, rounded down, in uint16."""

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        product = builder.mul(*(builder.zext(arg, ir.VectorType(I32, WIDTH)) for arg in args))
        high = builder.trunc(builder.lshr(product, splat(builder, I32(16), WIDTH)), args[0].type)
        # Or LLVM merges it with the next step, and no longer sees the one instruction that it is.
        reals = ir.VectorType(ir.FloatType(), WIDTH // 2)
        name = f"llvm.arithmetic.fence.v{reals.count}f32"
        fence = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(reals, [reals]), name
        )
        return builder.bitcast(builder.call(fence, [builder.bitcast(high, reals)]), high.type)

    return a(a, a), build


@intrinsic
def times_spins(_: Any, values: Any, spins: Any) -> Any:
    """The product, in int8. x86 cannot multiply bytes, but AVX2 can pass a sign on."""

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        if not has_feature(context, "avx2"):
            return builder.mul(*args)
        shape = ir.FunctionType(args[0].type, [args[0].type] * 2)
        name = "llvm.x86.avx2.psign.b"
        return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), args)

    return values(values, values), build


@inlined
def least(values: Lanes, others: Lanes | float) -> Lanes:
    return where(values < others, values, filled(0, values) + others)


@inlined
def most(values: Lanes, others: Lanes | float) -> Lanes:
    return where(values > others, values, filled(0, values) + others)


@inlined
def absolute(values: Lanes) -> Lanes:
    """Of float32 lanes."""
    return reinterpret(reinterpret(values, np.int32) & 0x7FFFFFFF, values)


def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(_address(context, builder, signature, args, signature.return_type), align=1)


def _address(context: Any, builder: Any, signature: Any, args: Any, lanes: _LanesType) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), context.get_value_type(lanes).as_pointer())


def _define(function: Any, name: str) -> None:
    def result(left: Any, right: Any) -> Any:
        if isinstance(left, _LanesType) and (right == left or isinstance(right, types.Number)):
            return _LanesType(types.boolean) if name in _COMPARISONS else left
        return None

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        (lanes, other), (left, right) = signature.args, args
        if other != lanes:
            right = splat(builder, context.cast(builder, right, other, lanes.dtype), lanes.width)
        if name in _ARITHMETIC:
            return getattr(builder, _ARITHMETIC[name][lanes.kind])(left, right)
        compare = builder.fcmp_ordered, builder.icmp_signed, builder.icmp_unsigned
        return compare[lanes.kind](_COMPARISONS[name], left, right)

    type_callable(function)(lambda _: result)
    lower_builtin(function, _LanesType, types.Any)(build)


for _name in *_ARITHMETIC, *_COMPARISONS:
    _define(getattr(operator, _name), _name)
for _name in _ARITHMETIC:
    _define(getattr(operator, f"i{_name.rstrip('_')}"), _name)
