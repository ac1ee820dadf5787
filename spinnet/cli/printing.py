"""Printing that cannot end a command before its files are written."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any, TextIO


@contextmanager
def safe_printing() -> Iterator[None]:
    """Survive `| head`, and names that the terminal's encoding lacks."""
    stream: Any = sys.stdout and _Stream(sys.stdout)
    with redirect_stdout(stream):
        yield


class _Stream:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        encoding = self._stream.encoding or "utf-8"
        try:
            self._stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
            self._stream.flush()
        except BrokenPipeError:  # the rest goes nowhere, and so does Python's flush at exit
            with Path(os.devnull).open("w") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
