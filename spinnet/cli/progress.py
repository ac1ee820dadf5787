"""A study command keeps its finished tasks, so that the same command continues after a kill."""

import shutil
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from hashlib import blake2b
from itertools import count
from pathlib import Path
from typing import Any

from spinnet.cli.output import Output

_FREE = ("threads", "shard", "out")  # options that change no number


def add_progress_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--store",
        type=Path,
        metavar="FOLDER",
        help="keep finished tasks here; by default they stay until the output is written",
    )
    parser.add_argument(
        "--shard",
        type=_shard,
        metavar="I/N",
        help="do part I of N, counted from 0; the same command without --shard gathers",
    )


class StudyOutput(Output):
    def __init__(self, options: Namespace, inputs: Iterable[Path] = ()) -> None:
        super().__init__(options, inputs)
        self.shard, self.temporary = options.shard, options.store is None
        # Named after the options, so that different commands keep out of each other's way.
        chosen = [(k, v) for k, v in vars(options).items() if k not in _FREE and v is not None]
        digest = blake2b(repr(sorted(chosen)).encode(), digest_size=4).hexdigest()
        stems = (f"{self.first_stem()}.{digest}{f'-{k}' * (k > 1)}" for k in count(1))
        self.stores = [options.store] if options.store else (Path(f"{x}.progress") for x in stems)
        self.holding = ExitStack()

    def run(self, study: Callable[..., Any], **options: Any) -> Any:
        """The study's result, or None for a shard."""
        # Twin commands are independent repeats, and must not share a store's seed.
        own = self.temporary and self.shard is None
        self.store = next(store for store in self.stores if not own or self._hold(store))
        if any(self.store.glob("seed-*")):
            print(f"continuing from {self.store}", flush=True)
        try:
            result = study(**options, store=self.store, shard=self.shard)
        except BaseException:
            self.holding.close()
            if own and not any(self.store.glob("seed-*")):
                shutil.rmtree(self.store)
            raise
        if result is None:
            print(f"this shard is in {self.store}; the same command without --shard gathers")
        return result

    @contextmanager
    def figure(self, result: Any, size: tuple[float, float]) -> Iterator[Any]:
        with self.holding:
            with super().figure(result, size) as figure:
                yield figure
            if self.temporary:
                shutil.rmtree(self.store, ignore_errors=True)

    def _hold(self, store: Path) -> bool:
        """False if a running command has it. A lock ends with its process."""
        store.mkdir(parents=True, exist_ok=True)
        if sys.platform != "win32":
            import fcntl

            lock = self.holding.enter_context((store / ".lock").open("w"))
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:  # other errors come from file systems without locks
                return not isinstance(error, BlockingIOError)
        return True


def _shard(text: str) -> tuple[int, int]:
    try:
        part, parts = map(int, text.split("/"))
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not I/N, such as 0/8") from None
    return part, parts
