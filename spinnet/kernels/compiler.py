"""The decorators that compile every kernel, and the rules that keep their disk cache right."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba._dispatcher import compute_fingerprint
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import overload, register_jitable

from spinnet._aside import aside, finish_abandoned

# Without Numba's runtime there is no reference counting, which would swamp the inner loops.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINED = {**_OPTIONS, "forceinline": True}
_seconds_compiling = 0.0
_variants: dict[tuple[Any, bytes], Any] = {}


def inlined[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """A piece of a kernel."""
    return register_jitable(**_INLINED)(function)


def reduction[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """A piece of a kernel whose floating-point sum may be reordered, and so vectorised."""
    return register_jitable(**_INLINED, fastmath={"reassoc", "contract", "nsz"})(function)


def operation[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Compile `function(store, ...)` to the store's method of that name, or else to its body."""

    def choose(store: Any, *_: Any) -> Any:
        return getattr(store.instance_class, function.__name__, function)

    overload(function, jit_options=_INLINED, strict=False)(choose)
    return function


def kernel[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """A function that Python calls. It is compiled once for each set of argument types.

    Numba's cache notices no change outside the function's own file, and two processes that add to
    one index can corrupt it. So each variant gets an index of its own, named after its types, the
    processor and all of the kernels' source.
    """
    dispatcher = numba.njit(function, nogil=True, **_OPTIONS)

    @global_compiler_lock
    def add_variant(types: tuple[Any, ...]) -> Any:
        if types not in dispatcher.overloads:  # another thread may have got here first
            dispatcher.add_overload(_compile(function, types))
        return dispatcher.overloads[types].entry_point

    # In LLVM's callbacks a KeyboardInterrupt would be lost, so it must arrive on another thread.
    dispatcher.compile = lambda types: aside(lambda: add_variant(types), np.inf, "compiling")
    return dispatcher


def pinned[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """A kernel for arguments that keep the types of its first call's, which nothing checks.

    Working out the types of nested tuples would take 10 µs at every call.
    """
    variant: Any = None

    def call(*arguments: P.args, **keywords: P.kwargs) -> R:
        nonlocal variant
        variant = variant or _variant_for(function, arguments)
        return variant(*arguments, **keywords)

    return call


def _variant_for(dispatcher: Any, arguments: tuple[Any, ...]) -> Any:
    key = dispatcher, compute_fingerprint(arguments)  # far quicker than `typeof`
    if key not in _variants:
        _variants[key] = dispatcher.compile(tuple(map(numba.typeof, arguments)))
    return _variants[key]


def _before_fork() -> None:
    """A child would wait forever for a lock that another thread held at the fork."""
    finish_abandoned()  # first, since that work may need the lock
    global_compiler_lock.acquire()


if sys.platform != "win32":
    _release = global_compiler_lock.release
    os.register_at_fork(before=_before_fork, after_in_parent=_release, after_in_child=_release)


def _compile(function: Any, types: tuple[Any, ...]) -> Any:
    global _seconds_compiling
    started = time.monotonic()
    variant = FunctionType(function.__code__, function.__globals__)
    name = blake2b(_fingerprint() + str(types).encode(), digest_size=8).hexdigest()
    variant.__qualname__ += f"_{name}"
    compiled = numba.njit(variant, nogil=True, **_OPTIONS)
    # No folder may be writable, or the disk may be full. The variant is then kept in memory.
    with suppress(RuntimeError):
        compiled.enable_caching()
    try:
        compiled.compile(types)
    except OSError:
        if types not in compiled.overloads:
            raise
    _seconds_compiling += time.monotonic() - started
    return compiled.overloads[types]


def working_time() -> float:
    """A clock for time limits, which stands still while a kernel compiles."""
    return time.monotonic() - _seconds_compiling


@cache
def _fingerprint() -> bytes:
    from llvmlite.binding import get_host_cpu_name

    processor = f"{get_host_cpu_name()} {numba.config.CPU_NAME} {numba.config.CPU_FEATURES}"
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    return blake2b(b"".join([processor.encode(), *sources])).digest()
