"""What a scan's numbers depend on: its settings, and what their functions read."""

from collections import deque
from collections.abc import Iterator, Mapping
from functools import partial
from os import PathLike
from types import FunctionType
from typing import Any, NamedTuple

from spinnet.studies.scanning.digests import CODE, summarise
from spinnet.studies.scanning.variables import Step, is_users, members, read_by, steps_of

WITHIN = ": "  # joins the name of a function to that of something that it reads


class Fact(NamedTuple):
    text: str
    binding: bool  # if not, a change may be harmless, such as an added print
    later: str | None = None  # what the tasks themselves left of it, if it is a counter or a cache

    def allows(self, other: Fact) -> bool:
        return other.text in (self.text, self.later)


def facts_of(settings: Mapping[str, object]) -> dict[str, Fact]:
    seen: dict[int, object] = {}
    return {k: fact for name, value in settings.items() for k, fact in _explore(name, value, seen)}


def _explore(name: str, value: Any, seen: dict[int, object]) -> Iterator[tuple[str, Fact]]:
    function, given = _without_partial(value)
    parts: dict[str, Any] = {}
    if not isinstance(function, CODE):
        code: list[Any] = []
        yield name, Fact(summarise(value, code), not isinstance(value, bool | PathLike))
        parts = {f"{each.__name__} {k + 1}": each for k, each in enumerate(filter(is_users, code))}
    elif not is_users(function):
        yield name, Fact(f"{function.__name__}{sorted(given) or ''}", False)
        parts = given
    elif id(value) not in seen:
        seen[id(value)] = value
        steps = list(steps_of(function.__code__)) if isinstance(function, FunctionType) else []
        yield name, Fact(f"{function.__name__}, {summarise([steps, sorted(given)], [])}", False)
        parts = read_by(function, steps, given) | _numbers(steps) if steps else members(function)
    for part, inner in parts.items():
        yield from _explore(name + WITHIN + part, inner, seen)


def _without_partial(value: Any) -> tuple[Any, dict[str, Any]]:
    if isinstance(value, partial) and isinstance(value.func, FunctionType):
        names = value.func.__code__.co_varnames[: value.func.__code__.co_argcount]
        if len(value.args) <= len(names):
            return value.func, dict(zip(names, value.args, strict=False)) | value.keywords
    return value, {}


def _numbers(steps: list[Step]) -> dict[str, Any]:
    """The same code with other numbers in it is another experiment, and no mended bug."""
    numbers = [step for step in steps if step[0] == "CONSTANT" and type(step[1]) in (int, float)]
    rest = summarise(deque(step for step in steps if step not in numbers), [])  # always a digest
    return {f"the numbers in its code {rest.split()[-1]}": [number for _, number in numbers]}
