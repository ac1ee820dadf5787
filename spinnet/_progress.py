"""A progress bar, which appears once work has taken a second and if someone is looking."""

import sys
import time
from typing import Any, Self


class Progress:
    def __init__(self, label: str | None, total: int) -> None:
        self.label, self.total, self.started = label, total, time.monotonic()
        self.bar: Any = None

    def show(self, done: int) -> None:
        if self.bar is not None:
            self.bar.update(done - self.bar.n)
        elif self.label and time.monotonic() - self.started > 1 and _someone_is_looking():
            from tqdm import tqdm

            self.bar = tqdm(
                desc=self.label,
                total=self.total,
                initial=done,
                leave=False,
                smoothing=0,
                bar_format="{l_bar}{bar}| {remaining} left",
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.bar is not None:
            self.bar.close()


def _someone_is_looking() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
