"""The decorators that compile every kernel, and the rules that keep their disk cache right."""

import time
from collections.abc import Callable
from functools import cache
from hashlib import blake2b
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar

import numba
import numpy as np
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import overload, register_jitable

P = ParamSpec("P")
R = TypeVar("R")

# Without Numba's runtime there is no reference counting, which would swamp the inner loops.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINED = {**_OPTIONS, "forceinline": True}
_seconds_compiling = 0.0


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """A piece of a kernel."""
    return register_jitable(**_INLINED)(function)


def reduction(function: Callable[P, R]) -> Callable[P, R]:
    """A piece of a kernel whose floating-point sum may be reordered, and so vectorised."""
    return register_jitable(**_INLINED, fastmath={"reassoc", "contract", "nsz"})(function)


def operation(function: Callable[P, R]) -> Callable[P, R]:
    """Compile `function(store, ...)` to the store's method of that name, or else to its body."""

    def choose(store: Any, *_: Any) -> Any:
        return getattr(store.instance_class, function.__name__, function)

    overload(function, jit_options=_INLINED, strict=False)(choose)
    return function


class kernel(Generic[P, R]):
    """A function that Python calls. It is compiled once for each type of its first argument.

    Numba's cache notices no change outside the function's own file, and two processes that add to
    one index can corrupt it. So each variant gets an index of its own, named after its types, the
    processor and all of the kernels' source.
    """

    def __init__(self, function: Callable[P, R]) -> None:
        self._function = function
        self._variants: dict[object, Callable[..., R]] = {}

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        variant = _variant_of(args[0])
        compiled = self._variants.get(variant)
        if compiled is None:
            with global_compiler_lock:
                compiled = self._variants.get(variant) or self._compile(variant, args)
                self._variants[variant] = compiled
        return compiled(*args)

    def _compile(self, variant: object, args: tuple[Any, ...]) -> Callable[..., R]:
        global _seconds_compiling
        started = time.monotonic()
        function = FunctionType(self._function.__code__, self._function.__globals__)
        name = blake2b(_fingerprint() + repr(variant).encode(), digest_size=8).hexdigest()
        function.__qualname__ += f"_{name}"
        try:
            compiled = numba.njit(function, nogil=True, cache=True, **_OPTIONS)
        except RuntimeError:  # no folder is writable
            compiled = numba.njit(function, nogil=True, **_OPTIONS)
        compiled.compile(tuple(map(numba.typeof, args)))
        _seconds_compiling += time.monotonic() - started
        return compiled


def working_time() -> float:
    """A clock for time limits, which stands still while a kernel compiles."""
    return time.monotonic() - _seconds_compiling


def _variant_of(argument: object) -> object:
    if type(argument) is np.ndarray:
        return argument.dtype
    if isinstance(argument, tuple):
        return type(argument), *map(_variant_of, argument)
    return None


@cache
def _fingerprint() -> bytes:
    from llvmlite.binding import get_host_cpu_name

    processor = f"{get_host_cpu_name()} {numba.config.CPU_NAME} {numba.config.CPU_FEATURES}"
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    return blake2b(b"".join([processor.encode(), *sources])).digest()
