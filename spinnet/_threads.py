"""Run tasks on threads, with a progress bar and a prompt stop at Ctrl-C.

Kernels release the GIL and watch a flag. The calling thread only waits, so it is free to draw the
bar and to raise the flag. Threads are made for each call, which keeps `fork` safe.
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextvars import ContextVar, copy_context
from typing import NamedTuple

import numpy as np

from spinnet._checks import check_count
from spinnet._memory import aligned_zeros
from spinnet._progress import Progress

WORTH_A_THREAD = 1e-3  # seconds of work that repay starting one
WORTH_WATCHING = 0.3  # seconds; shorter work needs neither a bar nor a way to stop it
POLL = 0.1  # seconds between two looks at the work
MOST_THREADS = 4096
_TASKS_PER_THREAD = 8


class Monitor(NamedTuple):
    """What one worker shares with the thread that waits for it."""

    stop: np.ndarray  # (1,), not zero once the work should end
    done: np.ndarray  # (1,), the units of work that this worker has finished


Task = Callable[[slice, Monitor], object]

_UNWATCHED = Monitor(np.zeros(1, np.int64), np.zeros(1, np.int64))
# Set in a worker. Work that a task starts stays on its thread and obeys its flag.
_nested: ContextVar[Monitor | None] = ContextVar("spinnet_nested", default=None)


def usable_cores() -> int:
    return os.process_cpu_count() or 1


def usable_threads(threads: int | None) -> int:
    """How many would work on a long job: one, if this is part of a task already."""
    allowed = usable_cores() if threads is None else check_count(threads, "threads", 1)
    if threads is not None and allowed > MOST_THREADS:
        raise ValueError(f"threads={allowed:,} is past the limit of {MOST_THREADS:,}")
    return allowed if _nested.get() is None else 1


def stop_if_asked() -> None:
    """For a long loop in Python, which may be running as part of a task."""
    _raise_if((_nested.get() or _UNWATCHED).stop[0])


def _raise_if(stopped: bool) -> None:
    if stopped:
        raise KeyboardInterrupt


def run_tasks(
    task: Task,
    count: int,
    threads: int | None,
    *,
    label: str,
    seconds: float = np.inf,
    at_worst: float = 0.0,
    units: int = 1,
    batch: int | None = None,
) -> None:
    """Call `task(items, monitor)` on slices that cover `range(count)`, `batch` items at a time.

    `seconds` is a guess at the whole work on one core, and `at_worst` a guess at its upper limit.
    A task adds `units` to `monitor.done` for each item.
    """
    workers, inherited = 1, _nested.get()
    if threads is not None or seconds > WORTH_A_THREAD:
        workers = max(1, int(min(usable_threads(threads), count, 1 + seconds / WORTH_A_THREAD)))
    if inherited is not None or (workers == 1 and max(seconds, at_worst) < WORTH_WATCHING):
        monitor = inherited or _UNWATCHED
        task(slice(0, count), monitor)
        return _raise_if(monitor.stop[0])
    step = batch or max(1, count // (workers * _TASKS_PER_THREAD))
    slices = (slice(first, min(first + step, count)) for first in range(0, count, step))
    _Crew(task, slices, workers).run(Progress(label, count * units), threading.Event())


def run_unseen(work: Callable[[], object], abandoned: threading.Event) -> None:
    """In an executor's worker: keep `work` on one thread, with no bar, until it is abandoned.

    Ctrl-C abandons it too, so that the worker does not go on to the next work in its queue.
    """
    try:
        _Crew(lambda *_: work(), iter([slice(1)]), 1).run(Progress(None, 1), abandoned)
    except KeyboardInterrupt:
        abandoned.set()
        raise


class _Crew:
    """Threads that take slices from one queue until it is empty or one of them fails."""

    def __init__(self, task: Task, slices: Iterator[slice], workers: int) -> None:
        self.task, self.slices = task, slices
        self.lock = threading.Lock()
        self.stop = aligned_zeros((1,), np.int64)
        self.monitors = [Monitor(self.stop, aligned_zeros((1,), np.int64)) for _ in range(workers)]
        self.errors: list[BaseException] = []

    def run(self, progress: Progress, abandoned: threading.Event) -> None:
        threads = [
            threading.Thread(target=self.work, args=(monitor,), daemon=True, context=copy_context())
            for monitor in self.monitors
        ]
        try:
            with progress:
                for thread in threads:
                    _raise_if(abandoned.is_set())
                    thread.start()
                for thread in threads:
                    while thread.is_alive():
                        thread.join(POLL)
                        _raise_if(abandoned.is_set())
                        progress.show(sum(int(monitor.done[0]) for monitor in self.monitors))
        finally:
            self.stop[0] = 1
        if self.errors:
            raise self.errors[0]

    def work(self, monitor: Monitor) -> None:
        _nested.set(Monitor(self.stop, aligned_zeros((1,), np.int64)))
        try:
            while not self.stop[0]:
                with self.lock:
                    items = next(self.slices, None)
                if items is None:
                    return
                self.task(items, monitor)
        except BaseException as error:
            self.errors.append(error)
            self.stop[0] = 1
