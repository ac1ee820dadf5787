"""Short vectors as values, so that a kernel can say in plain Python what belongs in registers.

`Lanes` are WIDTH numbers of one dtype. They take + − * & | ^ < > <=, with other lanes of that dtype
or with a scalar on the right. LLVM maps them onto whatever vector registers the processor has.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from spinnet.kernels.vectors import splat

WIDTH = 32
Lanes = Any

_ARITHMETIC = "add", "sub", "mul", "and_", "or_", "xor"
_COMPARISONS = {"lt": "<", "gt": ">", "le": "<="}


class _LanesType(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, WIDTH))


@intrinsic
def read(_: Any, array: Any, start: Any) -> Any:
    """array.flat[start : start + WIDTH], of a contiguous array."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=1)

    return _LanesType(array.dtype)(array, types.intp), build


@intrinsic
def write(_: Any, array: Any, start: Any, values: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=1)

    return types.void(array, types.intp, _LanesType(array.dtype)), build


@intrinsic
def filled(_: Any, value: Any, like: Any) -> Any:
    """A scalar in every lane, in the dtype of the array or lanes `like`."""
    return _LanesType(like.dtype)(like.dtype, like), lambda _, b, __, args: splat(b, args[0], WIDTH)


@intrinsic
def convert(_: Any, values: Any, like: Any) -> Any:
    """To the dtype of the array or lanes `like`, which is that of `values` or holds more."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if values.dtype == like.dtype:
            return args[0]
        widen = builder.sitofp if _is_real(like) else builder.sext
        widen = builder.fpext if _is_real(values) else widen
        return widen(args[0], context.get_value_type(signature.return_type))

    return _LanesType(like.dtype)(values, like), build


@intrinsic
def where(_: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    return chosen(mask, chosen, chosen), lambda _, builder, __, args: builder.select(*args)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    vector = ir.VectorType(data.type.pointee, WIDTH)
    return builder.bitcast(builder.gep(data, [args[1]]), vector.as_pointer())


def _is_real(lanes: Any) -> bool:
    return isinstance(lanes.dtype, types.Float)


def _define(function: Any, name: str) -> None:
    def result(left: Any, right: Any) -> Any:
        if isinstance(left, _LanesType) and (right == left or isinstance(right, types.Number)):
            return _LanesType(types.boolean) if name in _COMPARISONS else left
        return None

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        (lanes, other), (left, right) = signature.args, args
        if other != lanes:
            right = splat(builder, context.cast(builder, right, other, lanes.dtype), WIDTH)
        if name not in _COMPARISONS:
            return getattr(builder, "f" * _is_real(lanes) + name)(left, right)
        if _is_real(lanes):
            return builder.fcmp_ordered(_COMPARISONS[name], left, right)
        compare = builder.icmp_signed if lanes.dtype.signed else builder.icmp_unsigned
        return compare(_COMPARISONS[name], left, right)

    type_callable(function)(lambda _: result)
    lower_builtin(function, _LanesType, types.Any)(build)


for _name in *_ARITHMETIC, *_COMPARISONS:
    _define(getattr(operator, _name), _name)
for _name in _ARITHMETIC:
    _define(getattr(operator, f"i{_name.rstrip('_')}"), _name)
