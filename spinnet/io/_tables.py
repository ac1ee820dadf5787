"""Rows of text cells, and complaints that name their line."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from spinnet.io._numbers import counts_up, plain_numbers, to_numbers

MAX_HEADINGS = 20  # lines of titles and headers above the data


@dataclass(frozen=True)
class Table:
    """Rows of text cells. They may differ in width, so the cells lie end to end in one array."""

    cells: np.ndarray
    starts: np.ndarray
    widths: np.ndarray  # without the empty cells that end a row
    lines: np.ndarray  # each row's line in the file
    blanks: np.ndarray  # how many empty lines come just before it
    delimiter: str | None  # None is any run of spaces and tabs
    comments: dict[int, str]  # by line

    def __len__(self) -> int:
        return len(self.lines)

    def below(self, count: int) -> Self:
        """Without the first `count` rows."""
        return self.only(slice(count, None))

    def only(self, rows: slice) -> Self:
        fields = ("starts", "widths", "lines", "blanks")
        return replace(self, **{name: getattr(self, name)[rows] for name in fields})

    def row(self, index: int) -> list[str]:
        return list(self.cells[self.starts[index] :][: self.widths[index]])

    def column(self, index: int) -> np.ndarray:
        """Empty where a row is too short."""
        cells = self.cells.take(self.starts + index, mode="clip")
        cells[self.widths <= index] = ""
        return cells

    def usual_width(self) -> int:
        """Ties go to the later rows, since titles come first."""
        counts = np.bincount(self.widths)[self.widths[::-1]]
        return int(self.widths[::-1][counts.argmax()])

    def grid(self) -> np.ndarray:
        """The cells as (rows, width), if the rows are equally wide. It is a view."""
        width = self.usual_width()
        self.refuse(self.widths != width, f"does not have {width} values as the others do")
        step = self.starts[1] - self.starts[0] if len(self) > 1 else 1
        windows = np.lib.stride_tricks.sliding_window_view(self.cells, width)
        return windows[self.starts[0] :: step][: len(self)]

    def without_row_numbers(self) -> Self:
        """Drop the index that pandas and R write under an empty corner, and its twin above."""
        for index in range(min(len(self) - 1, MAX_HEADINGS)):
            corner, *headings = self.row(index)
            if corner == "" and counts_up(self.below(index + 1).column(0)):
                table = self.below(index + counts_up(headings))
                table.refuse(table.widths < 2, "holds only a row number")
                return replace(table, starts=table.starts + 1, widths=table.widths - 1)
        return self

    def numbers(self, cells: np.ndarray, decimal: str | None) -> np.ndarray:
        """Some cells of each row, (rows, k), as finite floats."""
        plain = plain_numbers(cells, decimal, continental=self.delimiter == ";")
        if plain is not None and np.isfinite(plain).all():
            return plain
        codes, spellings = pd.factorize(cells.ravel())
        values = to_numbers(spellings, decimal, continental=self.delimiter == ";")
        bad = ~np.isfinite(values)
        why = f"has {excerpt(spellings[bad.argmax()])} where a number belongs"
        self.refuse(bad[codes].reshape(cells.shape).any(axis=1), why)
        return values[codes].reshape(cells.shape)

    def refuse(self, bad: np.ndarray, why: str) -> None:
        """Complain of the first bad row, if there is one."""
        if bad.any():
            text = (self.delimiter or " ").join(self.row(int(bad.argmax())))
            raise ValueError(
                f"line {self.lines[bad.argmax()]} ({excerpt(text)}) {why}; "
                "correct it, or start it with # if it is not data"
            )


def excerpt(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:37] + "...")
