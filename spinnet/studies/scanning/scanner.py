"""One study's scans: take what the store has, do the rest, and keep it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from spinnet._checks import check_count
from spinnet._seeds import Seed, resolve_seed
from spinnet._threads import usable_threads
from spinnet.studies.scanning.digests import summarise
from spinnet.studies.scanning.facts import facts_of
from spinnet.studies.scanning.grids import Function, Grid, Outcome
from spinnet.studies.scanning.stores import Store
from spinnet.studies.scanning.workers import Job, Receiver, on_executor, on_threads

Folder = str | PathLike[str] | None
Shard = tuple[int, int] | None
Runner = Callable[[Sequence[int], Receiver], None]

_MOST_REPORTED = 10
_LOOKED_AT, _REPEATED = 200, 5


class Scanner:
    """`settings` is all that the numbers depend on, beside the point, the sample and the seed."""

    def __init__(
        self,
        settings: Mapping[str, object],
        seed: Seed,
        executor: Executor | None,
        store: Folder,
        shard: Shard,
        threads: int | None,
    ) -> None:
        if executor is not None and not isinstance(executor, Executor):
            raise TypeError(
                "executor must be a concurrent.futures.Executor, such as ProcessPoolExecutor() or "
                f"Dask's client.get_executor(), not {executor!r:.60}"
            )
        if shard is not None and store is None:
            raise ValueError("a shard needs a store, from which a last call gathers")
        self.settings, self.share = settings, None if shard is None else _check_shard(shard)
        self.folder = None if store is None else Path(store).expanduser().absolute()
        self.seed = None if seed is None and store is not None else resolve_seed(seed)
        threads = usable_threads(threads)
        self.workers = partial(on_executor, executor) if executor else partial(on_threads, threads)

    def __call__(
        self,
        function: Function,
        axes: Mapping[str, Any],
        samples: int,
        common: str | Iterable[str] = (),
    ) -> xr.Dataset | None:
        """As `scan`."""
        grid = Grid(axes, samples, common)
        if self.folder is None:
            self._do(self._runner(function, grid), grid, grid.numbers, grid.accept)
        else:
            self._continue(self.folder, function, grid)
        return None if self.share else grid.gather().assign_attrs(seed=self.seed)

    def _continue(self, folder: Path, function: Function, grid: Grid) -> None:
        settings = {**self.settings, "the grid's names": sorted(grid.axes), "common": grid.common}
        facts = facts_of(settings)
        store = Store(folder, facts, self.seed)
        self.seed = store.seed
        run, mine = self._runner(function, grid), grid.numbers[self.share or slice(None)]
        if store.doubts and not (store.mending and store.is_empty()):
            _check_repeats(run, grid, store)
        store.adopt(facts)
        for number in mine:
            if (outcome := store.recall(grid.task(number))) is not None:
                grid.accept(number, outcome)

        def keep(number: int, outcome: Outcome) -> None:
            grid.accept(number, outcome)
            store.keep(grid.task(number), outcome)

        failed = False
        try:
            self._do(run, grid, [number for number in mine if number not in grid.outcomes], keep)
        except Exception:
            failed = not store.unwritable
            raise
        finally:
            if failed and not self.share and store.is_empty():
                store.release()
            else:
                store.note_effects(facts_of(settings), failed)

    def _runner(self, function: Function, grid: Grid) -> Runner:
        return partial(self.workers, Job(function, resolve_seed(self.seed)), grid)

    def _do(
        self, run: Runner, grid: Grid, numbers: Sequence[int], keep: Callable[[int, Outcome], None]
    ) -> None:
        """Without a store the first failure ends the scan, since nothing could be kept."""
        errors: dict[int, Exception] = {}
        failed: list[int] = []

        def receive(number: int, outcome: Outcome | Exception) -> None:
            if not isinstance(outcome, Exception):
                return keep(number, outcome)
            outcome.add_note(f"in the task {grid.task(number)}, of a scan with seed {self.seed}")
            if self.folder is None:
                raise outcome
            failed.append(number)
            if len(errors) < _MOST_REPORTED:  # each holds its frames, and their arrays
                errors[number] = outcome

        run(numbers, receive)
        if errors:
            (_, first), *others = sorted(errors.items())
            for number, error in others:
                first.add_note(f"also in {grid.task(number)}: {error!r}")
            first.add_note(
                f"{len(failed):,} of the tasks failed, and {len(grid.outcomes):,} are kept in "
                f"{self.folder}"
            )
            raise first


def _check_repeats(run: Runner, grid: Grid, store: Store) -> None:
    """An edited function may go on with a store if it repeats some of the finished tasks.

    They are spread over the grid, and differ in their outcomes: a saturated one would prove little.
    """
    distinct = {}
    for number in _spread([k for k in grid.numbers if store.holds(grid.task(k))], _LOOKED_AT):
        if (outcome := store.recall(grid.task(number))) is not None:
            distinct[summarise(outcome, [])] = number, outcome
    kept = dict(_spread(list(distinct.values()), _REPEATED))

    def compare(number: int, outcome: Outcome | Exception) -> None:
        if isinstance(outcome, Exception):
            raise store.refusal(store.doubts) from outcome
        if outcome.keys() != kept[number].keys() or not all(
            np.array_equal(outcome[name], kept[number][name], equal_nan=True) for name in outcome
        ):
            raise store.refusal([*store.doubts[:3], f"{grid.task(number)} gives another result"])

    if not kept:
        raise store.refusal(store.doubts)
    run(list(kept), compare)


def _spread[Item](items: list[Item], count: int) -> list[Item]:
    return [items[round(k)] for k in np.linspace(0, len(items) - 1, min(count, len(items)))]


def _check_shard(shard: Any) -> slice:
    if np.shape(shard) != (2,):
        raise ValueError(f"shard must be a pair (i, n), such as (0, 8), not {shard!r}")
    first, step = check_count(shard[0], "a shard's i"), check_count(shard[1], "a shard's n", 1)
    if first >= step:
        raise ValueError(f"the {step} shards count from 0 to {step - 1}, so there is no {first}")
    return slice(first, None, step)
