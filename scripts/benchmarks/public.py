"""The names that need a row."""

import inspect
from collections.abc import Iterable, Iterator
from dataclasses import is_dataclass
from operator import attrgetter
from types import ModuleType
from typing import Any

import spinnet
from spinnet.cli import _COMMANDS


def named(name: str) -> Any:
    return attrgetter(name)(spinnet)


def without_row(names: Iterable[str]) -> list[str]:
    """The functions, classes and commands that `names` lacks. A method counts for its class."""
    names, things = set(names), dict(_callables(spinnet))
    names |= {name.rpartition(".")[0] for name in names}
    timed = [thing for name, thing in things.items() if name in names]
    returned = [f.__annotations__.get("return") for f in things.values() if inspect.isfunction(f)]

    def needs_row(thing: Any) -> bool:
        if not inspect.isclass(thing):
            return True
        is_record = (is_dataclass(thing) and thing.__dataclass_params__.init) or issubclass(
            thing, tuple | float
        )
        return not (issubclass(thing, Exception) or (is_record and thing in returned))

    lacking = [name for name, thing in things.items() if thing not in timed and needs_row(thing)]
    return lacking + [f"spinnet {c}" for c in _COMMANDS if f"spinnet {c}" not in names]


def _callables(module: ModuleType, prefix: str = "") -> Iterator[tuple[str, Any]]:
    own = (k for k, v in vars(module).items() if inspect.getmodule(v) is module and k[0] != "_")
    for name in getattr(module, "__all__", own):
        thing = getattr(module, name)
        if inspect.ismodule(thing):
            yield from _callables(thing, f"{prefix}{name}.")
        elif callable(thing):
            yield prefix + name, thing
