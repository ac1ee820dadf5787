"""Keep Ctrl-C working during a library call that does not listen for it."""

import atexit
import os
import sys
import threading
from collections.abc import Callable

from spinnet._threads import Monitor, run_tasks

_abandoned: list[threading.Lock] = []  # each is held until work that nobody awaits has ended


def aside[Result](work: Callable[[], Result], seconds: float, label: str) -> Result:
    """`work()`, on a thread of its own if `seconds`, a guess, is long.

    After Ctrl-C that thread runs on to its next `stop_if_asked`, so it must change nothing that the
    caller keeps. Whatever it starts stays on that one thread.
    """
    return aside_with_progress(lambda _: work(), seconds, label, units=1)


def aside_with_progress[Result](
    work: Callable[[Monitor], Result], seconds: float, label: str, units: int
) -> Result:
    results: list[Result] = []
    busy = threading.Lock()

    def task(_: slice, monitor: Monitor) -> None:
        with busy:
            results.append(work(monitor))

    try:
        run_tasks(task, 1, 1, label=label, seconds=seconds, units=units)
    except KeyboardInterrupt:
        _abandoned.append(busy)
        raise
    return results[0]


def finish_abandoned() -> None:
    """OpenBLAS shuts its threads down at a fork and at exit, and hangs if a call is under way."""
    for busy in _abandoned:
        with busy:
            pass


@atexit.register
def _before_exit() -> None:
    # A script that does not catch Ctrl-C dies by the signal, and so shuts nothing down.
    if getattr(sys, "last_type", None) is not KeyboardInterrupt or hasattr(sys, "ps1"):
        finish_abandoned()


if sys.platform != "win32":
    os.register_at_fork(before=finish_abandoned)
