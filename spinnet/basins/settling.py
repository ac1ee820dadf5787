"""Run many starts to their ends, a batch at a time, in memory that does not grow with them."""

import threading
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from spinnet._checks import check_choice, check_count, check_temperature
from spinnet._seeds import generator
from spinnet._spins import signs
from spinnet._threads import Monitor, run_tasks
from spinnet.dynamics import relax, sample
from spinnet.kernels.relaxation import TYPICAL_SWEEPS
from spinnet.models import Hopfield, Model
from spinnet.models.ising import trusted_ising
from spinnet.models.learning import hebb

_COLD_OPTIONS = ("T", "sweeps", "order", "ties", "clamp", "max_sweeps")
_WARM_OPTIONS = ("T", "sweeps", "order", "update", "clamp")
_MOST_RECORDS = 25
_SMALL_BATCH, _LARGE_BATCH = 1 << 14, 1 << 17  # in spins
_BRIEF_BATCH = 0.01  # seconds, beside which the cost of setting one up is small
_LEAST_BATCHES = 16
_SMALL_NETWORK, _MANY_RUNS = 640, 200  # spins and descents, for which it pays to build Hebb's J


class Ends(NamedTuple):
    states: np.ndarray  # (k, n) int8; above T = 0, the sign of the mean of `records`
    records: np.ndarray  # (records, k, n): states from the second half of a run, or its end
    sweeps: np.ndarray  # (k,): to reach a fixed point, or −1 if none was reached
    period: np.ndarray  # (k,), as in `relax`


class Settling:
    """A model with the dynamics that a measurement uses: `relax` at T = 0, and `sample` above."""

    def __init__(self, model: Model, options: Mapping[str, Any]) -> None:
        self.model, self.T = model, check_temperature(options.get("T", 0.0))
        self.sweeps = check_count(options.get("sweeps", 100), "sweeps", 2)
        allowed = _WARM_OPTIONS if self.T else _COLD_OPTIONS
        for name in options:
            check_choice(name, f"option at T = {self.T:g}:", allowed)
        self.options = {k: v for k, v in options.items() if k not in ("T", "sweeps")}

    @property
    def description(self) -> dict[str, Any]:
        """For a result."""
        options = {name: np.asarray(value).tolist() for name, value in self.options.items()}
        return {"T": self.T, **({"sweeps": self.sweeps} if self.T else {}), **options}

    def run(self, starts: np.ndarray, rng: np.random.Generator) -> Ends:
        if self.T == 0:
            end = relax(self.model, starts, seed=rng, threads=1, dtype=np.int8, **self.options)
            sweeps = np.where(end.converged, end.sweeps, -1)
            return Ends(end.states, end.states[None], sweeps, end.period)
        records = min(_MOST_RECORDS, (self.sweeps // 2 - 1) | 1)  # odd, so that no mean is 0
        every = self.sweeps // 2 // records
        history = sample(
            self.model, self.T, records * every, burn_in=self.sweeps - records * every, every=every,
            start=starts, record="history", seed=rng, threads=1, **self.options,
        ).history  # fmt: skip
        assert history is not None
        never = np.zeros(len(starts), np.int64)
        return Ends(signs(history.sum(axis=0) > 0), history, never - 1, never)

    def recall(self, cues: np.ndarray, rng: np.random.Generator) -> Ends:
        """As `run`, with 0 for the spins left to a coin: the network is not what holds them."""
        ends = self.run(cues, rng)
        if self.options.get("ties") == "random":
            tied = self.model.local_fields(ends.states) == 0
            clamp = self.options.get("clamp")
            ends.states[tied if clamp is None else tied & ~np.asarray(clamp)] = 0
        return ends

    def in_batches[Found](
        self,
        count: int,
        work: Callable[[slice, np.random.Generator], Found],
        keep: Callable[[slice, Found], None],
        seed: int,
        threads: int | None,
        label: str,
        width: int = 0,
        runs: int = 1,
    ) -> None:
        """Call `work` on threads for slices of `range(count)`, and `keep` on one thread at a time.

        `width` is the most numbers that `work` holds for each start, if that is over n. `runs`
        is how often it runs each.
        """
        n = self.model.n
        if not self.T and n <= _SMALL_NETWORK and count * runs >= _MANY_RUNS:
            self.model = _with_matrix(self.model)
        sweep = runs * self.model.engine.sweep_seconds
        each = sweep * (self.sweeps if self.T else TYPICAL_SWEEPS)
        rows = max(count // _LEAST_BATCHES, _SMALL_BATCH // n, int(_BRIEF_BATCH / each))
        rows = max(1, min(rows, _LARGE_BATCH // n, 8 * _LARGE_BATCH // max(width, 1)))
        lock = threading.Lock()

        def task(batches: slice, monitor: Monitor) -> None:
            for batch in range(batches.start, batches.stop):
                items = slice(batch * rows, min((batch + 1) * rows, count))
                found = work(items, generator(seed, f"{label} {batch}"))
                with lock:
                    keep(items, found)
                monitor.done[0] += 1

        run_tasks(
            task, -(-count // rows), threads, label=label, batch=1,
            seconds=count * each, at_worst=count * sweep * 1000,
        )  # fmt: skip


def _with_matrix(net: Model) -> Model:
    """A model with the same trajectories, that adds rows of J where Hebb's works from patterns."""
    if isinstance(net, Hopfield) and net.graph is None and net.learning == hebb():
        return net.engine.keep("with matrix", lambda: trusted_ising(net.J, None))
    return net
