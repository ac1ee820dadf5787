"""Do tasks, on this process's threads or through an executor."""

import secrets
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import suppress
from functools import cached_property, lru_cache
from queue import Empty, SimpleQueue
from typing import Any

import cloudpickle

from spinnet._progress import Progress
from spinnet._threads import POLL, Monitor, run_tasks, run_unseen, stop_if_asked
from spinnet.studies.scanning.blas import one_blas_thread
from spinnet.studies.scanning.facts import facts_of
from spinnet.studies.scanning.grids import Function, Grid, Outcome, Task

Receiver = Callable[[int, Outcome | Exception], object]
Delivery = tuple[Sequence[Outcome | Exception], float]  # and the seconds that they took

_BATCH_SECONDS = 0.2  # long enough to hide a submission, and short enough to lose
_MOST_PENDING, _LEAST_PENDING, _PENDING_BYTES = 2048, 64, 10**9


class Job:
    """What all tasks share. It travels by cloudpickle, so that closures and notebooks work."""

    def __init__(self, function: Function, seed: int) -> None:
        self.function, self.seed, self.abandoned = function, seed, threading.Event()
        self.objection: str | None = None

    @cached_property
    def packed(self) -> bytes:
        return cloudpickle.dumps(
            (self.function, self.seed, _numbers(self.function), secrets.token_bytes(8))
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, (self.packed,)


@lru_cache(maxsize=1)
def _unpack(packed: bytes) -> Job:
    function, seed, meant, _ = cloudpickle.loads(packed)  # the last makes each scan's job a new one
    job = Job(function, seed)
    for name, here in _numbers(function).items():
        if meant.get(name, here) != here:
            job.objection = (
                f"{name} is {meant[name]}, but {here} in a worker, which imports your modules "
                "afresh; pass it as an argument, with functools.partial"
            )
    return job


def _numbers(function: Function) -> dict[str, str]:
    facts = facts_of({"function": function}).items()
    return {
        name: fact.text
        for name, fact in facts
        if fact.binding and fact.text[-1].isdigit() and "#" not in fact.text
    }


def on_threads(
    threads: int | None, job: Job, grid: Grid, numbers: Sequence[int], receive: Receiver
) -> None:
    def work(items: slice, monitor: Monitor) -> None:
        for number in numbers[items]:
            outcome: Outcome | Exception
            try:
                outcome = grid.task(number).perform(job.function, job.seed)
            except Exception as error:
                outcome = error
            stop_if_asked()
            receive(number, outcome)
            monitor.done[0] += 1

    with one_blas_thread:
        run_tasks(work, len(numbers), threads, label="scan", batch=1)


def on_executor(
    executor: Executor, job: Job, grid: Grid, numbers: Sequence[int], receive: Receiver
) -> None:
    """Quick tasks go in batches. What a batch leaves undone goes back in line."""
    waiting, size, done = deque(numbers), 1, 0
    pending: dict[Future[Delivery], list[int]] = {}
    finished: SimpleQueue[Future[Delivery]] = SimpleQueue()
    try:
        with Progress("scan", len(numbers)) as progress:
            while waiting or pending:
                if waiting and len(pending) < _room(job) and finished.empty():
                    batch = [waiting.popleft() for _ in range(min(size, len(waiting)))]
                    future = executor.submit(_run_batch, job, list(map(grid.task, batch)))
                    pending[future] = batch
                    future.add_done_callback(finished.put)
                    continue
                with suppress(Empty):
                    future = finished.get(timeout=POLL)
                    batch, (outcomes, seconds) = pending.pop(future), _delivery(future)
                    for number, outcome in zip(batch, outcomes, strict=False):
                        receive(number, outcome)
                    waiting.extendleft(reversed(batch[len(outcomes) :]))
                    size = 1 + int(len(outcomes) * _BATCH_SECONDS / (2 * seconds + 1e-4))
                    done += len(outcomes)
                progress.show(done)
                stop_if_asked()
    except BaseException:
        job.abandoned.set()
        for future in pending:
            future.cancel()
        raise


def _run_batch(job: Job, tasks: list[Task]) -> Delivery:
    """In a worker: as many of the first tasks as fit into a moment."""
    if job.objection:
        raise ValueError(job.objection)
    outcomes: list[Outcome] = []

    def work() -> None:
        outcomes.append(tasks[0].perform(job.function, job.seed))
        # One that fails will head another batch, and the executor will carry its traceback.
        with suppress(Exception):
            while len(outcomes) < len(tasks) and time.monotonic() < started + _BATCH_SECONDS:
                outcomes.append(tasks[len(outcomes)].perform(job.function, job.seed))

    with one_blas_thread:
        started = time.monotonic()
        run_unseen(work, job.abandoned)
        return outcomes, time.monotonic() - started


def _room(job: Job) -> int:
    """An executor does not say how many workers it has, and may copy the job for each batch."""
    copies = _PENDING_BYTES // len(vars(job).get("packed", b" "))
    return min(max(copies, _LEAST_PENDING), _MOST_PENDING)


def _delivery(future: Future[Delivery]) -> Delivery:
    """A task's failure is its outcome. The executor's own ends the scan."""
    error = future.exception()
    if isinstance(error, Exception) and not isinstance(error, BrokenExecutor):
        return [error], _BATCH_SECONDS
    return future.result()
