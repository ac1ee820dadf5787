"""What a row is: a public name, its cases, and a race between sides that must agree.

    @row("estimate", case(records=23), case(records=100_003, times=2))
    def mean_and_error(records):
        x = ...
        return Race(lambda: sn.estimate(x).mean, {"NumPy": x.mean}, close())

A row's function runs only when the row does, so a peer or a data set that it lacks stops no other.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from agreement import Agreement

ROWS: list[Row] = []


class MissingDataError(Exception):
    pass


@dataclass
class Work:
    """A call, less the time of another, for each of `per` units, which its answer may tell."""

    call: Callable[[], Any]
    per: float | Callable[[Any], float] = 1
    less: Callable[[], Any] | None = None


@dataclass
class Race:
    """With no rivals, ours is timed alone. The `note` is made from our answer and a rival's."""

    ours: Callable[[], Any] | Work
    rivals: dict[str, Callable[[], Any] | Work] = field(default_factory=dict)
    agree: Agreement | None = None
    unit: str = ""
    note: Callable[..., str] | None = None
    wall: bool = False  # for work on several cores


class Neighbours(Race):
    """Ours against itself on a nearby input, so there is no answer to share."""


@dataclass(frozen=True)
class Case:
    size: dict[str, Any]
    times: float | None
    seconds: float | None
    gigabytes: float | None
    long: bool


def case(*, times=None, seconds=None, gigabytes=None, long=False, **size: Any) -> Case:
    """A row's arguments, and its targets: at least so many `times` the rival, or under the rest."""
    return Case(size, times, seconds, gigabytes, long)


@dataclass(frozen=True)
class Row:
    group: str
    name: str
    work: str
    case: Case
    prepare: Callable[[], Race]

    @property
    def size(self) -> str:
        return ", ".join(f"{key} = {value}" for key, value in self.case.size.items())

    def __str__(self) -> str:
        return f"{self.group}: {self.name}, {self.work}, {self.size}"


def row(names: str | list[str], *cases: Case) -> Callable:
    """Add a row for each case. With a list, the function also takes each public name in turn."""

    def add(function: Callable[..., Race]) -> Callable[..., Race]:
        group, work = function.__module__.split(".")[-1], function.__name__.replace("_", " ")
        for name in [names] if isinstance(names, str) else names:
            prepare = function if isinstance(names, str) else partial(function, name)
            ROWS.extend(Row(group, name, work, c, partial(prepare, **c.size)) for c in cases)
        return function

    return add
