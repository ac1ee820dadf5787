"""Text files split into cells, whatever their delimiter, and cells read as numbers."""

import csv
import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self
from unicodedata import normalize

import numpy as np
import pandas as pd

from spinnet.io._numbers import to_numbers

MAX_HEADINGS = 20  # lines of titles and headers above the data

_EMPTY = re.compile(r'[\s,;"]*')
_COMMENT = re.compile(r'\s*(%|"[#%] |#(?!N/A|[A-Z/0]+[!?]))')  # but not a spreadsheet's #REF!
_REMARK = re.compile(r"\s#\s[^\"]*$")
_QUOTED = re.compile(r'"[^"]*"')
_DECIMAL_COMMA = re.compile(r"(?<!\S)([-+]?[\d.]+),(\d+(?:[.eE][-+]?\d+)?)(?!\S)")
_ONLY_NUMBERS = re.compile(r"[-+.\deE \t]*")


@dataclass(frozen=True)
class Table:
    """Rows of text cells. They may differ in width, so the cells lie end to end in one array."""

    cells: np.ndarray
    starts: np.ndarray
    widths: np.ndarray
    lines: np.ndarray  # each row's line in the file
    blanks: np.ndarray  # how many empty lines come just before it
    delimiter: str | None  # None is any run of spaces and tabs

    def __len__(self) -> int:
        return len(self.lines)

    def below(self, count: int) -> Self:
        """Without the first `count` rows."""
        fields = ("starts", "widths", "lines", "blanks")
        return replace(self, **{name: getattr(self, name)[count:] for name in fields})

    def row(self, index: int) -> list[str]:
        return list(self.cells[self.starts[index] :][: self.widths[index]])

    def column(self, index: int) -> np.ndarray:
        """Empty where a row is too short."""
        return np.where(self.widths > index, self.cells.take(self.starts + index, mode="clip"), "")

    def usual_width(self) -> int:
        """Ties go to the later rows, since titles come first."""
        return Counter(self.widths[::-1].tolist()).most_common(1)[0][0]

    def grid(self) -> np.ndarray:
        """The cells as (rows, width), if the rows are equally wide."""
        width = self.usual_width()
        self.refuse(self.widths != width, f"does not have {width} values as the others do")
        return self.cells[self.starts[:, None] + np.arange(width)]

    def without_first_column(self) -> Self:
        return replace(self, starts=self.starts + 1, widths=self.widths - 1)

    def numbers(self, cells: np.ndarray, decimal: str | None) -> np.ndarray:
        """Some cells of each row, (rows, k), as finite floats."""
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


def read_table(path: Path, phrases: re.Pattern[str] | None = None) -> Table:
    """The rows of a text file, without comments, empty lines, quotes and padding.

    `phrases` matches cells whose spaces say nothing of the delimiter, such as "19 Oct 1987".
    """
    try:
        lines = normalize("NFC", path.read_text(encoding="utf-8-sig")).split("\n")
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8 text; save it as CSV in UTF-8") from None
    kept: list[str] = []
    layout: list[int] = []
    blanks = 0
    for number, line in enumerate(lines, 1):
        line = _REMARK.sub("", line) if "#" in line and not _COMMENT.match(line) else line
        if _EMPTY.fullmatch(line):
            blanks += 1
        elif not _COMMENT.match(line):
            kept.append(line)
            layout += number, blanks
            blanks = 0
    if not kept:
        raise ValueError("it holds only empty lines and comments; check that it is the right file")
    delimiter = _find_delimiter([phrases.sub("x", line) for line in kept] if phrases else kept)
    cells, widths = [], []
    for line in kept:
        row = _split_quoted(line, delimiter) if '"' in line else line.split(delimiter)
        while len(row) > 1 and not row[-1].strip():
            row.pop()
        cells += row
        widths.append(len(row))
    flat = np.fromiter(map(str.strip, cells), object, len(cells))
    sizes = np.array(widths)
    numbers, gaps = np.reshape(layout, (-1, 2)).T
    return Table(flat, sizes.cumsum() - sizes, sizes, numbers, gaps, delimiter)


def excerpt(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:37] + "...")


def _find_delimiter(lines: list[str]) -> str | None:
    """The delimiter of the last rows, which are the likeliest to be data."""
    sample = [_QUOTED.sub("x", line) for line in lines[len(lines) // 2 :][-100:]]
    sample = [re.sub(r"\t+(?=[,;])|(?<=[,;])\t+", "", line) for line in sample]
    # In "1,0 0,5" the commas are decimal marks; in "1,0" alone, the comma is all that separates.
    sample = [_DECIMAL_COMMA.sub(r"\1.\2", line) if line.split()[1:] else line for line in sample]
    if len({len(line.split()) for line in sample}) == 1:
        numeric = [line for line in [lines[0], *sample] if _ONLY_NUMBERS.fullmatch(line)]
        if len(numeric) >= len(sample) and any(" " in line.strip() for line in numeric):
            return None  # numbers hold no spaces, so tabs and spaces may be mixed
    for delimiter in "\t;,":
        if 2 * sum(delimiter in line.strip() for line in sample) >= len(sample):
            return delimiter
    return None


def _split_quoted(line: str, delimiter: str | None) -> list[str]:
    text = line if delimiter else line.replace("\t", " ").strip()
    try:
        return next(csv.reader([text], delimiter=delimiter or " ", skipinitialspace=True))
    except csv.Error as error:
        raise ValueError(f"the line {excerpt(line)} has a {error}; take its quotes out") from None
