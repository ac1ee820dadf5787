"""Rows of text cells, and complaints that name their line."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO
from itertools import islice
from typing import Self

import numpy as np
import pandas as pd

from spinnet._memory import row_blocks
from spinnet.io._numbers import counts_up, is_number, to_number, to_numbers

MAX_HEADINGS = 20  # lines of titles and headers above the data
_GAPS = ["", "nan", "NaN", "NA", "null"]
_SAMPLE = 100  # cells
_CELLS_AT_ONCE = 1 << 19
_PANDAS = tuple(map(int, pd.__version__.split(".")[:2]))
# Before 3.1, pandas rounds the last digit wrongly unless it is told not to.
_EXACT = {"float_precision": "round_trip"} if _PANDAS < (3, 1) else {}


@dataclass(frozen=True)
class Table:
    """Rows that may differ in width. Each stays one string until its cells are asked for."""

    texts: np.ndarray  # each row's bare cells, with the separator between them
    separator: str  # no cell holds it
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
        fields = ("texts", "widths", "lines", "blanks")
        return replace(self, **{name: getattr(self, name)[rows] for name in fields})

    def row(self, index: int) -> list[str]:
        return self.texts[index].split(self.separator)

    def down(self, index: int) -> Iterator[str]:
        """The cells of a column. Here and below, they are empty where a row is too short."""
        mark = self.separator
        return ("".join(text.split(mark, index + 1)[index : index + 1]) for text in self.texts)

    def column(self, index: int) -> np.ndarray:
        if index >= self.widths.max(initial=0):
            return np.full(len(self), "", object)
        return np.fromiter(self.down(index), object, len(self))

    def usual_width(self) -> int:
        """Ties go to the later rows, since titles come first."""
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
            if corner == "" and counts_up(self.below(index + 1).column(0)):
                table = self.below(index + counts_up(headings))
                table.refuse(table.widths < 2, "holds only a row number")
                texts = [text.partition(self.separator)[2] for text in table.texts]
                return replace(table, texts=np.array(texts, object), widths=table.widths - 1)
        return self

    def spellings(self, columns: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """Codes (rows, k) into the distinct cells of these columns, and those cells."""
        texts = self._reaching(max(columns))
        read = partial(np.loadtxt, texts, comments=None, delimiter=self.separator, usecols=columns)
        first = texts[0].split(self.separator)
        if all(len(first[k]) < 8 for k in columns) and all(map(str.isascii, texts)):
            # Short cells are compared as integers, with no object for each.
            codes, words = pd.factorize(read(dtype="S8").ravel().view("<u8"))
            if not (words >> 56).any():
                return codes.reshape(len(self), -1), words.view("S8").astype(str).astype(object)
        codes, cells = pd.factorize(read(dtype=object).ravel())
        return codes.reshape(len(self), -1), cells

    def plain_numbers(self, columns: Sequence[int], decimal: str | None) -> np.ndarray:
        """Rising columns as floats (rows, k), with nan for gaps.

        A column holds inf unless pandas reads all of it, under a decimal mark beyond doubt.
        """
        values = np.full((len(self), len(columns)), np.inf)
        mark = decimal or self._evident_mark(columns)
        if not columns or not mark or mark == self.separator:
            return values
        width = max(int(self.widths.mean()), columns[-1] + 1)
        for rows in row_blocks(len(self), width, _CELLS_AT_ONCE):
            frame = pd.read_csv(
                BytesIO("\n".join(self.only(rows)._reaching(columns[-1])).encode()),
                sep=self.separator, quoting=csv.QUOTE_NONE, header=None, usecols=columns,
                skip_blank_lines=False, keep_default_na=False, na_values=_GAPS, low_memory=False,
                decimal=mark, **_EXACT,
            )  # fmt: skip
            read = np.array([dtype.kind in "if" for dtype in frame.dtypes])
            values[rows, read] = (frame if read.all() else frame.loc[:, read]).to_numpy(float)
        if not decimal and (mark == "," or self.delimiter == ";") and np.isinf(values).any():
            values[:] = np.inf  # the other columns have a say in the mark
        return values

    def numbers(self, columns: Sequence[int], decimal: str | None) -> np.ndarray:
        """Rising columns as finite floats (rows, k)."""
        if np.isfinite(plain := self.plain_numbers(columns, decimal)).all():
            return plain
        codes, spellings = self.spellings(columns)
        values = to_numbers(spellings, decimal, continental=self.delimiter == ";")
        bad = ~np.isfinite(values)
        why = f"has {excerpt(spellings[bad.argmax()])} where a number belongs"
        self.refuse(bad[codes].any(axis=1), why)
        return values[codes]

    def refuse(self, bad: np.ndarray, why: str) -> None:
        """Complain of the first bad row, if there is one."""
        if bad.any():
            text = (self.delimiter or " ").join(self.row(int(bad.argmax())))
            raise ValueError(
                f"line {self.lines[bad.argmax()]} ({excerpt(text)}) {why}; "
                "correct it, or start it with # if it is not data"
            )

    def _evident_mark(self, columns: Sequence[int]) -> str | None:
        """The decimal mark that the first cells call for. With semicolons there is no default."""
        rows = map(self.row, range(min(len(self), _SAMPLE)))
        cells = list(islice((row[k] for row in rows for k in columns if k < len(row)), _SAMPLE))
        for mark, other in (",.", ".,") if self.delimiter == ";" else (",.",):
            if any(mark in c and is_number(c) and np.isnan(to_number(c, other)) for c in cells):
                return mark
        return None if self.delimiter == ";" else "."

    def _reaching(self, column: int) -> list[str]:
        """The rows, with empty cells as far as this column. None is empty, or it would be lost."""
        texts, reach = self.texts.copy(), max(column, 1)
        texts[self.widths <= reach] += np.array(self.separator * reach, object)  # keeps its NULs
        return texts.tolist()


def excerpt(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:37] + "...")
