"""Text files split into cells, whatever their delimiter, and cells read as numbers."""

import csv
import math
import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

MAX_HEADINGS = 20  # lines of titles and headers above the data

_EMPTY = re.compile(r'[\s,;"]*')
_REMARK = re.compile(r"\s#\s[^\"]*$")
_QUOTED = re.compile(r'"[^"]*"')
_DECIMAL_COMMA = re.compile(r"(?<!\S)([-+]?[\d.]+),(\d+(?:[.eE][-+]?\d+)?)(?!\S)")
_ONLY_NUMBERS = re.compile(r"[-+.\deE \t]*")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}([,'’\s]\d{3})+(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}([.'’\s]\d{3})+(,\d*)?"),
}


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
        return self.cells[self.starts[0] :].reshape(-1, width)

    def refuse(self, bad: np.ndarray, why: str) -> None:
        """Complain of the first bad row, if there is one."""
        if bad.any():
            text = (self.delimiter or " ").join(self.row(int(bad.argmax())))
            raise ValueError(
                f"line {self.lines[bad.argmax()]} ({excerpt(text)}) {why}; "
                "correct it, or start it with # if it is not data"
            )


def read_table(path: Path) -> Table:
    """The rows of a text file, without comments, empty lines, quotes and padding."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8 text; save it as CSV in UTF-8") from None
    kept: list[str] = []
    layout: list[int] = []
    blanks = 0
    for number, line in enumerate(lines, 1):
        if _EMPTY.fullmatch(line):
            blanks += 1
        elif not line.lstrip().startswith(("#", "%", '"# ', '"% ')):
            kept.append(_REMARK.sub("", line) if "#" in line else line)
            layout += number, blanks
            blanks = 0
    if not kept:
        raise ValueError("it holds only empty lines and comments; check that it is the right file")
    delimiter = _find_delimiter(kept[len(kept) // 2 :][-100:])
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


def to_number(cell: str, decimal: str | None = None) -> float:
    """The value of a cell, or nan. With no decimal mark given, a point is tried before a comma."""
    if decimal is None:
        value = to_number(cell, ".")
        return to_number(cell, ",") if math.isnan(value) else value
    cell = cell.replace("−", "-")
    if _GROUPED[decimal].fullmatch(cell):
        cell = re.sub(rf"[^-\d{decimal}]", "", cell)
    if "_" in cell or (decimal == "," and "." in cell):
        return math.nan
    try:
        return float(cell.replace(decimal, "."))
    except ValueError:
        return math.nan


def is_number(cell: str) -> bool:
    return math.isfinite(to_number(cell))


def counts_up(cells: list[str]) -> bool:
    """Whether these are the labels 0, 1, 2, ... or 1, 2, 3, ... of rows or columns."""
    return any(all(cell == str(k) for k, cell in enumerate(cells, first)) for first in (0, 1))


def excerpt(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:37] + "...")


def _find_delimiter(lines: list[str]) -> str | None:
    bare = [re.sub(r"\t+(?=[,;])|(?<=[,;])\t+", "", _QUOTED.sub("x", line)) for line in lines]
    # In "1,0 0,5" the commas are decimal marks; in "1,0" alone, the comma is all that separates.
    bare = [_DECIMAL_COMMA.sub(r"\1.\2", line) if line.split()[1:] else line for line in bare]
    if len({len(line.split()) for line in bare}) == 1 and _ONLY_NUMBERS.fullmatch(" ".join(bare)):
        return None  # tabs and spaces may be mixed, as no name can hold one
    for delimiter in "\t;,":
        if 2 * sum(delimiter in line.strip() for line in bare) >= len(bare):
            return delimiter
    return None


def _split_quoted(line: str, delimiter: str | None) -> list[str]:
    text = line if delimiter else line.replace("\t", " ").strip()
    try:
        return next(csv.reader([text], delimiter=delimiter or " ", skipinitialspace=True))
    except csv.Error as error:
        raise ValueError(f"the line {excerpt(line)} has a {error}; take its quotes out") from None
