"""How a result names a function that it was given."""

from functools import partial


def describe(function: object) -> str:
    if isinstance(function, partial):
        options = ", ".join(f"{name}={value!r}" for name, value in function.keywords.items())
        return f"{describe(function.func)}({options})"
    return getattr(function, "__name__", None) or repr(function)
