"""Rows of text cells, and complaints that name their line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from spinnet.io._numbers import counts_up

MAX_HEADINGS = 20  # lines of titles and headers above the data


@dataclass(frozen=True)
class Table:
    """Rows that may differ in width. They stay one text until their cells are asked for."""

    text: str  # lines of bare cells, with the separator between them
    separator: str  # no cell holds it
    spans: np.ndarray  # (rows, 2): where each row starts and stops in the text
    widths: np.ndarray  # without the empty cells that end a row
    lines: np.ndarray  # each row's line in the file
    blanks: np.ndarray  # how many empty lines come just before it
    delimiter: str | None  # the file's; None is any run of spaces and tabs
    comments: dict[int, str]  # by line

    def __len__(self) -> int:
        return len(self.lines)

    def below(self, count: int) -> Self:
        """Without the first `count` rows."""
        return self.only(slice(count, None))

    def only(self, rows: slice) -> Self:
        fields = ("spans", "widths", "lines", "blanks")
        return replace(self, **{name: getattr(self, name)[rows] for name in fields})

    def joined(self) -> str:
        """The rows, each with a line break after it."""
        return self.text[self.spans[0, 0] : self.spans[-1, 1] + 1] if len(self) else ""

    def row(self, index: int) -> list[str]:
        return self.text[slice(*self.spans[index])].split(self.separator)

    def down(self, index: int) -> Iterator[str]:
        """The cells of a column. Here and below, they are empty where a row is too short."""
        texts = map(self.text.__getitem__, map(slice, *self.spans.T, strict=True))
        return ("".join(text.split(self.separator, index + 1)[index : index + 1]) for text in texts)

    def column(self, index: int) -> np.ndarray:
        if index >= self.widths.max(initial=0):
            return np.full(len(self), "", object)
        return np.fromiter(self.down(index), object, len(self))

    def usual_width(self) -> int:
        """Ties go to the later rows, since titles come first."""
        if 2 * np.count_nonzero(self.widths == self.widths[-1]) >= len(self):
            return int(self.widths[-1])
        counts = np.bincount(self.widths)[self.widths[::-1]]
        return int(self.widths[::-1][counts.argmax()])

    def even_width(self) -> int:
        """The width that all rows must have."""
        width = self.usual_width()
        self.refuse(self.widths != width, f"does not have {width} values as the others do")
        return width

    def without_row_numbers(self) -> Self:
        """Drop the index that pandas and R write under an empty corner, and its twin above."""
        for index in range(min(len(self) - 1, MAX_HEADINGS)):
            corner, *headings = self.row(index)
            if corner == "" and counts_up(self.below(index + 1).down(0)):
                table = self.below(index + counts_up(headings))
                table.refuse(table.widths < 2, "holds only a row number")
                text = re.sub(f"\n[^{self.separator}]*+.", "\n", "\n" + table.joined())
                return replace(table, text=text, spans=line_spans(text), widths=table.widths - 1)
        return self

    def refuse(self, bad: np.ndarray | np.bool_, why: str) -> None:
        """Complain of the first bad row, if there is one."""
        if bad.any():
            text = (self.delimiter or " ").join(self.row(int(bad.argmax())))
            raise ValueError(
                f"line {self.lines[bad.argmax()]} ({excerpt(text)}) {why}; "
                "correct it, or start it with # if it is not data"
            )


def line_spans(text: str) -> np.ndarray:
    """Where each line starts and stops (lines, 2), of those that lie between two line breaks."""
    breaks = np.flatnonzero(np.frombuffer(text.encode("ascii", "replace"), np.uint8) == ord("\n"))
    return np.array([breaks[:-1] + 1, breaks[1:]]).T


def excerpt(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:37] + "...")
