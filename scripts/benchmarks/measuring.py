"""How a row is run: its sides in turns, keeping the best of each, with a check of their answers."""

import gc
import math
import resource
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from numba.core.event import install_recorder

from agreement import Agreement, Alike
from harness import MissingDataError, Neighbours, Race, Row, Work

_BATCH = 0.02  # seconds, for which a quick call is repeated
_ENOUGH = 1.0  # seconds, after which a side gets no more rounds
_SLOW = 2.0  # seconds, beside which imports and cold caches do not show
_DRAWING, _MOST_DRAWS = 0.2, 400  # seconds and calls, for a statistical check


@dataclass
class Outcome:
    row: Row
    seconds: float = math.nan
    rival: str = ""
    rival_seconds: float = math.nan
    unit: str = ""
    gigabytes: float = math.nan
    neighbours: bool = False
    note: str = ""
    missing: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    @property
    def ratio(self) -> float:
        return self.rival_seconds / self.seconds


def cpu_time() -> float:
    """Of this process, and of those that it has waited for."""
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


class Stopwatch:
    """The best time of a call. The first gives the answer, and counts only if slow by nature."""

    def __init__(self, call: Callable[[], Any], clock: Callable[[], float]) -> None:
        self.call, self.clock = call, clock
        with install_recorder("numba:compile") as compiling:
            started = clock()
            self.answer = call()
            self.best = clock() - started
        self.spent = self.best if self.best > _SLOW and not compiling.buffer else 0.0

    def round(self) -> None:
        if self.spent > _ENOUGH:
            return
        calls, elapsed, started = 0, 0.0, self.clock()
        while elapsed < _BATCH:
            for _ in range(calls or 1):
                self.call()
            calls, elapsed = calls + (calls or 1), self.clock() - started
        self.best, self.spent = min(self.best, elapsed / calls), self.spent + elapsed


class Side:
    def __init__(self, work: Callable[[], Any] | Work, clock: Callable[[], float]) -> None:
        self.work = work if isinstance(work, Work) else Work(work)
        self.watches = [Stopwatch(call, clock) for call in (self.work.call, self.work.less) if call]
        self.answer = self.watches[0].answer

    def draws(self) -> list[Any]:
        count = min(int(_DRAWING / self.watches[0].best), _MOST_DRAWS)
        return [self.answer, *(self.work.call() for _ in range(count))]

    @property
    def seconds(self) -> float:
        whole, *less = (watch.best for watch in self.watches)
        units = self.work.per(self.answer) if callable(self.work.per) else self.work.per
        return (whole - sum(less)) / float(units) if units and whole > sum(less) else math.inf


def run(row: Row, rounds: int) -> Outcome:
    outcome = Outcome(row)
    gc.disable()  # as timeit does: a collection lands on either side by chance
    try:
        _race(row.prepare(), rounds, outcome)
    except ModuleNotFoundError as error:
        outcome.missing.append(str(error.name))
    except MissingDataError as error:
        outcome.missing.append(str(error))
    except Exception as error:
        outcome.faults.append(f"{type(error).__name__}: {' '.join(str(error).split())}")
    gc.enable()
    return outcome


def _race(race: Race, rounds: int, outcome: Outcome) -> None:
    clock = time.perf_counter if race.wall else cpu_time
    ours, rivals = Side(race.ours, clock), {}
    for name, work in race.rivals.items():
        try:
            rivals[name] = Side(work, clock)
        except ModuleNotFoundError as error:
            outcome.missing.append(str(error.name))
    for _ in range(rounds):
        for side in ours, *rivals.values():
            for watch in side.watches:
                watch.round()
    outcome.seconds, outcome.unit = ours.seconds, race.unit
    outcome.gigabytes = getattr(ours.answer, "gigabytes", math.nan)
    outcome.neighbours = isinstance(race, Neighbours)
    for name, rival in rivals.items():
        if not (outcome.neighbours or _agrees(race.agree, ours, rival)):
            outcome.faults.append(f"the answer differs from that of {name}")
    answers = [ours.answer]
    if rivals and not outcome.faults:
        outcome.rival = min(rivals, key=lambda name: rivals[name].seconds)
        outcome.rival_seconds = rivals[outcome.rival].seconds
        answers.append(rivals[outcome.rival].answer)
    if race.note and len(answers) == 1 + bool(race.rivals):
        outcome.note = race.note(*answers)


def _agrees(agree: Agreement, ours: Side, rival: Side) -> bool:
    if isinstance(agree, Alike):
        return agree(ours.draws(), rival.draws())
    return agree(ours.answer, rival.answer)
