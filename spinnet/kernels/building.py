"""Pieces of LLVM's portable vector IR, for the intrinsics."""

from typing import Any

from llvmlite import ir

I32 = ir.IntType(32)


def opaque(builder: Any, value: Any) -> Any:
    identity = ir.FunctionType(value.type, [value.type])
    return builder.asm(identity, "", "=r,0", [value], side_effect=False)


def arrays(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    return [context.make_array(signature.args[k])(context, builder, args[k]) for k in (0, 1)]


def vector_type(array: Any, lanes: int) -> Any:
    return ir.VectorType(array.data.type.pointee, lanes)


def address(builder: Any, array: Any, step: Any, lanes: int) -> Any:
    return builder.gep(builder.bitcast(array.data, vector_type(array, lanes).as_pointer()), [step])


def load(builder: Any, array: Any, step: Any, lanes: int) -> Any:
    return builder.load(address(builder, array, step, lanes), align=1)


def accumulate(builder: Any, array: Any, step: Any, values: Any) -> None:
    place = address(builder, array, step, values.type.count)
    builder.store(add(builder, builder.load(place, align=1), values), place, align=1)


def splat(builder: Any, value: Any, lanes: int) -> Any:
    single = builder.insert_element(ir.VectorType(value.type, 1)(None), value, I32(0))
    return pick(builder, single, [0] * lanes)


def pick(builder: Any, vector: Any, lanes: range | list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(I32, len(lanes))(list(lanes)))


def add(builder: Any, left: Any, right: Any) -> Any:
    return builder.fadd(left, right) if is_real(left) else builder.add(left, right)


def is_real(vector: Any) -> bool:
    return not isinstance(vector.type.element, ir.IntType)


def has_feature(context: Any, name: str) -> bool:
    return f"+{name}" in context.codegen().magic_tuple()[2].split(",")
