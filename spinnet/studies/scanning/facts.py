"""What a scan's numbers depend on, as short texts that any process would write alike."""

import dis
import pickle
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from hashlib import blake2b
from inspect import signature
from numbers import Real
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from spinnet.studies.axes import label

_LONGEST = 200


class Fact(NamedTuple):
    text: str
    binding: bool  # if not, a change may be harmless, such as an added print
    later: str | None = (
        None  # what the tasks themselves left of it, if it is a log, a counter or a cache
    )

    def allows(self, other: "Fact") -> bool:
        a_log = self.later is not None and self.later.startswith(("[", "list #"))
        return a_log or other.text in (self.text, self.later)


def facts_of(settings: Mapping[str, object]) -> dict[str, Fact]:
    """Each setting, and of a function its code, its arguments and the outer names that it reads."""
    facts: dict[str, Fact] = {}
    for name, value in settings.items():
        facts.update(
            _explore(name, value, set()) if callable(value) else {name: _fact(value, True)}
        )
    return facts


def _explore(name: str, value: Any, seen: set[int]) -> Iterator[tuple[str, Fact]]:
    if not callable(value):
        quantity = isinstance(value, Real | np.ndarray) and not isinstance(value, bool)
        yield name, _fact(value, quantity)
    elif id(value) not in seen:
        seen.add(id(value))
        code, parts = _take_apart(value)
        kind = getattr(value, "__name__", type(value).__name__)
        yield name, Fact(f"{kind} #{_digest(code)}", False)
        for part, inner in parts.items():
            yield from _explore(f"{name}: {part}", inner, seen)


def _take_apart(function: Any) -> tuple[object, dict[str, Any]]:
    """What a function does, and the values that it does it with."""
    if isinstance(function, partial):
        code, parts = _take_apart(function.func)
        given = {f"argument {k + 1}": value for k, value in enumerate(function.args)}
        return (code, sorted(function.keywords)), parts | given | function.keywords
    if not isinstance(function, FunctionType):  # compiled by Numba, a method, or an object
        inner = getattr(function, "__wrapped__", None) or getattr(function, "__func__", None)
        owner = getattr(function, "__self__", None if inner else function)
        inner = inner or type(function).__call__
        if isinstance(inner, FunctionType):
            code, parts = _take_apart(inner)
            return code, parts | getattr(owner, "__dict__", {})
    if not isinstance(function, FunctionType) or _is_installed(function.__module__):
        return getattr(function, "__qualname__", None), {}
    steps = list(_steps(function.__code__))
    words = sorted({word for _, word in steps if isinstance(word, str)})
    parameters = signature(function, follow_wrapped=False).parameters.values()
    parts = {each.name: each.default for each in parameters if each.default is not each.empty}
    outer = {word for step, word in steps if step == "LOAD_GLOBAL"} & function.__globals__.keys()
    parts |= {word: function.__globals__[word] for word in sorted(outer)}
    for word, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # not assigned yet
            parts[word] = cell.cell_contents
    for word, module in list(parts.items()):
        if isinstance(module, ModuleType) and not _is_installed(parts.pop(word).__name__):
            parts |= {
                f"{word}.{each}": vars(module)[each] for each in words if each in vars(module)
            }
    return steps, parts


def _steps(code: CodeType) -> Iterator[tuple[str, Any]]:
    """Unlike the source, these exist in a notebook too, and ignore comments."""
    for step in dis.get_instructions(code):
        if isinstance(step.argval, CodeType):
            yield from _steps(step.argval)
        else:
            unordered = isinstance(step.argval, frozenset)
            yield step.opname, sorted(map(repr, step.argval)) if unordered else step.argval


def _is_installed(module: str | None) -> bool:
    package = str(module).partition(".")[0]
    place = getattr(sys.modules.get(package), "__file__", None) or ""
    return package == "spinnet" or package in sys.stdlib_module_names or "-packages" in place


def _fact(value: Any, binding: bool) -> Fact:
    if isinstance(value, np.generic | np.ndarray) and value.size < _LONGEST:
        value = value.tolist()
    plain = isinstance(value, Real | str | list | tuple | dict | None)
    if plain and len(text := label(value)) <= _LONGEST and "<" not in text and "..." not in text:
        return Fact(text, binding)
    return Fact(f"{type(value).__name__} #{_digest(value)}", binding)


def _digest(value: object) -> str:
    digest = blake2b(digest_size=6)
    pickler = _Hasher(SimpleNamespace(write=digest.update), protocol=4)
    pickler.fast = True  # equal parts need not be one object
    with suppress(Exception):  # a lock or an open file says nothing about the numbers
        pickler.dump(value)
    return digest.hexdigest()


class _Hasher(pickle.Pickler):
    """Arrays pickle differently from one NumPy to the next."""

    def reducer_override(self, value: Any) -> Any:
        if sparse.issparse(value):
            rows = value.tocsr()
            return tuple, ((rows.data, rows.indices.astype(int), rows.indptr.astype(int)),)
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            return tuple, (
                (value.dtype.str, value.shape, blake2b(value.ravel().view("u1").data).digest()),
            )
        return NotImplemented
