"""The outer values that a user's code reads, as far as that can be seen without running it."""

import dis
import sys
from annotationlib import Format
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from inspect import getattr_static, signature
from types import CodeType, FunctionType, ModuleType
from typing import Any

from spinnet.studies.scanning.digests import CODE

Step = tuple[str, Any]  # an instruction and its argument

_WRITERS = ("append", "extend", "add", "put", "write")  # what only these touch is a log
_KINDS = {
    "LOAD_GLOBAL": "GLOBAL",
    "LOAD_ATTR": "ATTRIBUTE",
    "LOAD_CONST": "CONSTANT",
    "LOAD_SMALL_INT": "CONSTANT",
}


def steps_of(code: CodeType) -> Iterator[Step]:
    """Unlike the source, these exist in a notebook too, and ignore comments."""
    for step in dis.get_instructions(code):
        name, value = step.opname, step.argval
        if isinstance(value, CodeType):
            yield from steps_of(value)
        elif "LOAD_FAST" in name or name == "LOAD_DEREF":
            yield from (("LOCAL", word) for word in (value if type(value) is tuple else [value]))
        elif name != "EXTENDED_ARG":
            yield "ITEM" if step.argrepr == "[]" else _KINDS.get(name, name), value


def read_by(function: Any, steps: list[Step], given: dict[str, Any]) -> dict[str, Any]:
    """Of `args.n` only that counts, since `args.shard` differs from job to job."""
    # An annotation may name what only a type checker imports.
    shape = signature(function, follow_wrapped=False, annotation_format=Format.FORWARDREF)
    parameters = shape.parameters.values()
    local = {each.name: each.default for each in parameters if each.default is not each.empty}
    for word, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # not assigned yet
            local[word] = cell.cell_contents
    local |= given
    parts = {
        word: value for word, value in given.items() if word not in function.__code__.co_varnames
    }
    counters = [word for step, word in steps if step == "STORE_GLOBAL"]
    for k, (step, word) in enumerate(steps):
        scope = function.__globals__ if step == "GLOBAL" else local if step == "LOCAL" else {}
        if scope and word in scope and word not in counters:
            parts.update(_follow(word, scope[word], steps[k + 1 :]))
        elif step == "IMPORT_NAME":
            with suppress(ImportError, ValueError):
                parts[f"import {word}"] = import_module(word)
    return parts


def _follow(name: str, value: Any, steps: list[Step]) -> dict[str, Any]:
    """The part of a value that these steps pick, if it takes no running of code to get there."""
    match steps:
        case [("ATTRIBUTE", word), *rest] if word in _WRITERS and not isinstance(value, CODE):
            return {}
        case [("ATTRIBUTE", word), *rest] if not isinstance(value, CODE) or is_users(value):
            inner = getattr_static(value, word, value)
            method = hasattr(inner, "__get__") and not isinstance(value, ModuleType)
            if inner is not value and not method:
                return _follow(f"{name}.{word}", inner, rest)
        case [("CONSTANT", str(key)), ("ITEM", _), *rest] if type(value) is dict and key in value:
            return _follow(f"{name}[{key!r}]", value[key], rest)
    return {name: value}


def members(holder: Any) -> dict[str, Any]:
    """Of a module, or of a class and its bases."""
    layers = filter(is_users, reversed(getattr(holder, "__mro__", [holder])))
    return {
        name: getattr(member, "fget", None) or getattr(member, "__func__", member)
        for layer in layers
        for name, member in vars(layer).items()
        if not name.startswith("__") or isinstance(member, FunctionType)
        if name != "__annotate_func__"  # it reads all of the class, down to its line number
    }


def is_users(code: Any) -> bool:
    """And not part of Python, of spinnet or of an installed library."""
    module = code.__name__ if isinstance(code, ModuleType) else code.__module__
    package = str(module).partition(".")[0]
    place = getattr(sys.modules.get(package), "__file__", None) or ""
    installed = package == "spinnet" or package in sys.stdlib_module_names or "-packages" in place
    return package == "__main__" or not installed
