"""A folder that keeps finished tasks. Many processes may share one, and any may be killed.

spinnet-scan/settings.json   the seed, and the facts that the numbers depend on
seed-SEED/DIGEST.npz         one task, named after its point and its sample
"""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from hashlib import blake2b
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from spinnet._atomic import replacing
from spinnet._seeds import Seed, resolve_seed
from spinnet.studies.scanning.facts import WITHIN, Fact
from spinnet.studies.scanning.grids import Outcome, Task

FORMAT = 1
_RESULT = "result:"


class Store:
    def __init__(self, folder: Path, facts: Mapping[str, Fact], seed: Seed) -> None:
        """Open it, or make it. Other settings are refused; `doubts` lists the lesser changes."""
        self.folder, self._settings = folder, folder / "spinnet-scan" / "settings.json"
        if folder.is_file():
            raise ValueError(f"a store is a folder, but {folder} is a file")
        self.mending = False  # the last call ended with failed tasks
        self.unwritable = False  # a write has failed, which is no fault of the tasks
        asked = None if seed is None else resolve_seed(seed)
        if not self._settings.parent.exists():
            self._found(facts, asked)
        self.seed, self._facts, self.mending = self._read_settings()
        self._tasks = folder / f"seed-{self.seed}"
        changed = {
            f"{name} was {old.text} and is now {new.text}": (
                (old.binding or new.binding)
                and old.later is None
                and not (self.mending and WITHIN in name)
            )
            for name, new in facts.items()
            if not (old := self._facts.get(name, new)).allows(new)
        }
        if asked not in (None, self.seed):
            changed[f"seed was {self.seed} and is now {asked}"] = True
        if any(changed.values()):
            raise self.refusal([change for change, binding in changed.items() if binding])
        self.doubts = list(changed)
        self._names = set(os.listdir(self._tasks)) if self._tasks.exists() else set()  # noqa: PTH208

    def refusal(self, changes: list[str]) -> ValueError:
        return ValueError(
            f"the store {self.folder} was made with other settings: {'; '.join(changes[:4])}. "
            "Use another store or, if you are sure that this changes no result, delete "
            f"{self._settings.parent}"
        )

    def adopt(self, facts: Mapping[str, Fact]) -> None:
        known = self._facts
        new = {k: x for k, x in facts.items() if k not in known or not known[k].allows(x)}
        self._update(new, mending=False)

    def note_effects(self, facts: Mapping[str, Fact], failed: bool) -> None:
        """Given the facts after some tasks have run. If one failed, the function may be mended."""
        moved = {k: x.text for k, x in facts.items() if not self._facts.get(k, x).allows(x)}
        self._update({k: self._facts[k]._replace(later=x) for k, x in moved.items()}, failed)

    def is_empty(self) -> bool:
        return next(self._tasks.glob("[!.]*.npz"), None) is None

    def release(self) -> None:
        """Leave an empty store free for other settings."""
        for part in self._tasks, self._settings.parent:
            shutil.rmtree(part, ignore_errors=True)

    def holds(self, task: Task) -> bool:
        return bool(self._names) and self._path(task).name in self._names

    def recall(self, task: Task) -> Outcome | None:
        """None if it is missing or damaged. The archive's checksums tell."""
        if self.holds(task):
            with suppress(Exception), self._path(task).open("rb") as file, np.load(file) as kept:
                results = [name for name in kept if name.startswith(_RESULT)]
                if json.loads(kept["task"].item())["results"] == len(results):
                    return {name.removeprefix(_RESULT): kept[name] for name in results}
        return None

    def keep(self, task: Task, outcome: Outcome) -> None:
        about = {"point": task.point, "sample": task.sample, "results": len(outcome)}
        arrays: dict[str, Any] = {_RESULT + name: array for name, array in outcome.items()}
        # No waiting for the disk: what a power cut tears fails its checksum, and is redone.
        with self._writing(), replacing(self._path(task), durable=False) as scratch:
            np.savez(scratch, task=json.dumps(about).encode(), **arrays)

    def _update(self, facts: dict[str, Fact], mending: bool) -> None:
        if facts or mending != self.mending:
            self._facts, self.mending = self._facts | facts, mending
            self._write_settings(self._settings, self.seed, self._facts)

    def _path(self, task: Task) -> Path:
        return self._tasks / f"{blake2b(task.name().encode(), digest_size=12).hexdigest()}.npz"

    def _found(self, facts: Mapping[str, Fact], seed: int | None) -> None:
        """Of several that start at once, only one can rename its folder into place."""
        if seed is None:
            earlier = [path.name.removeprefix("seed-") for path in self.folder.glob("seed-*")]
            seed = resolve_seed(next(map(int, filter(str.isdigit, earlier)), None))
        with self._writing():
            self.folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=self.folder, prefix=".") as scratch:
            draft = Path(scratch, "draft")
            self._write_settings(draft / self._settings.name, seed, facts)
            try:
                draft.rename(self._settings.parent)
            except OSError:
                if not self._settings.exists():
                    raise

    def _write_settings(self, path: Path, seed: int, facts: Mapping[str, Fact]) -> None:
        text = json.dumps(
            {"format": FORMAT, "seed": seed, "mending": self.mending, "facts": facts}, indent=1
        )
        with self._writing(), replacing(path) as scratch:
            scratch.write_text(text)

    def _read_settings(self) -> tuple[int, dict[str, Fact], bool]:
        try:
            settings = json.loads(self._settings.read_bytes())
            if settings["format"] <= FORMAT:
                facts = {name: Fact(*fact) for name, fact in settings["facts"].items()}
                return settings["seed"], facts, settings["mending"]
        except FileNotFoundError, ValueError, KeyError, TypeError:
            raise ValueError(
                f"{self._settings} is damaged. If this call has the settings that made the store, "
                "delete that file's folder and call again: the finished tasks will be used"
            ) from None
        raise ValueError(
            f"the store {self.folder} has format {settings['format']}, and this spinnet reads up "
            f"to {FORMAT}; upgrade spinnet"
        )

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.unwritable = True
            raise OSError(
                error.errno,
                f"cannot write to the store {self.folder}: {error.strerror}. What it holds is "
                "whole, and the same call will go on from there",
            ) from error
