"""Keep Ctrl-C working during a library call that does not listen for it."""

from collections.abc import Callable
from typing import TypeVar

from spinnet._threads import run_tasks

Result = TypeVar("Result")


def aside(work: Callable[[], Result], seconds: float, label: str) -> Result:
    """`work()`, on a thread of its own if `seconds`, a guess, is long.

    After Ctrl-C that thread runs on to its next `stop_if_asked`, so it must change nothing that the
    caller keeps. Whatever it starts stays on that one thread.
    """
    results: list[Result] = []
    run_tasks(lambda *_: results.append(work()), 1, 1, label=label, seconds=seconds)
    return results[0]
