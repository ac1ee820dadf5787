"""Spins in a text file: one pattern a row, or pictures drawn in blocks of rows."""

import math
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from spinnet.io._numbers import counts_up, is_number, to_number
from spinnet.io._tables import Table, excerpt, read_table

_WORDS = {"true": 1.0, "false": 0.0}
_SIGNS = {"+": "1", "-": "-1"}
_INDEX_HEADINGS = {"", "id", "index", "label", "name", "pattern", "unnamed: 0"}


def read_rows(path: Path) -> tuple[np.ndarray, list[str] | None, np.ndarray]:
    """Which spins are up (rows, width), the rows' names if any, and the blank lines before each."""
    table = _with_runs_split(read_table(path))
    width, header = table.usual_width(), []
    while len(table) > 1 and _is_heading(table.row(0), width):
        header, table = table.row(0), table.below(1)
    grid, names = table.grid(), None
    if width > 1 and _is_index(labels := list(grid[:, 0]), header, width):
        grid, names = grid[:, 1:], None if all(map(is_number, labels)) else labels
    up = _up_spins(grid, table.lines)
    if up.shape[1] == 1:  # how numpy.savetxt writes a single pattern
        return up.T, None, table.blanks[:1]
    return up, names, table.blanks


def drawn_height(blanks: np.ndarray, width: int) -> int | None:
    """The height of the pictures that blank lines mark off, or None if each row is a pattern."""
    gaps = blanks[1:]
    breaks = 1 + np.flatnonzero(gaps > min(gaps, default=0))  # double spacing is no break
    heights = np.diff([0, *breaks, len(blanks)])
    height = int(heights.max())
    if not len(breaks):
        return None

    def looks_drawn(rows: int) -> bool:
        return rows >= 3 and rows < 2 * width and width < 2 * rows

    # A stray blank line inside a picture leaves the breaks between pictures where they were.
    regular = len(blanks) % height == 0 and set(range(height, len(blanks), height)) <= set(breaks)
    if regular and (looks_drawn(height) or np.count_nonzero(heights == height) >= 3):
        return height
    drawn = sorted(filter(looks_drawn, heights))
    if (heights == height).all() or (np.diff(drawn) <= 1).any():
        height = int(np.bincount(heights).argmax())
        raise ValueError(
            f"blank lines cut it into blocks of {', '.join(map(str, heights[:8]))} rows, which may "
            f"or may not be pictures; pass shape=({height}, {width}) (--shape {height}x{width}) "
            f"for pictures of that size, or shape=(1, {width}) for one pattern a row"
        )
    return None


def _value(cell: str) -> float:
    return _WORDS.get(cell.lower(), to_number(cell))


def _with_runs_split(table: Table) -> Table:
    """Make a cell of each character in rows like "010110", even with a typing error in them."""

    def is_run(cell: str) -> bool:
        digits = cell.count("0") + cell.count("1")
        return not cell.strip("+-") or (2 * digits >= len(cell) and not re.search("[.,−-]", cell))

    if table.usual_width() > 1:
        return table
    rows = [table.row(index) for index in range(len(table))]
    cells = [row[0] if len(row) == 1 and is_run(row[0]) else row for row in rows]
    widths = np.array([len(row) for row in cells])
    flat = np.array([_SIGNS.get(cell, cell) for row in cells for cell in row], object)
    return replace(table, cells=flat, starts=widths.cumsum() - widths, widths=widths)


def _is_heading(row: list[str], width: int) -> bool:
    """Whether a row is a title or a header, and could not be data with a mistake in it."""
    names = row[1:] if row[0].lower() in _INDEX_HEADINGS else row
    spins = sum(_value(cell) in (-1, 0, 1) for cell in row)
    if len(names) >= width - 1 and counts_up(names) and (names != row or spins < len(row)):
        return True
    text = " ".join(row)
    if spins:  # "Run 1"
        words = sum(bool(re.search(r"[^\W\d]{2}", c)) and math.isnan(_value(c)) for c in row)
        return len(row) != width and words >= spins
    if len(row) == width > 1 and len(set(row)) == 1:  # "NA,NA,NA"
        return False
    return bool(re.search(r"[^\W\deE]", text)) or not re.search(r"\d", text)


def _is_index(labels: list[str], header: list[str], width: int) -> bool:
    """Whether the first column labels the rows. Numbers do so only under a header."""
    if len(header) == width and header[0].lower() in _INDEX_HEADINGS:
        return True
    if counts_up(labels):
        # R writes no heading over its row numbers.
        numbered = len(header) == width - 1 and counts_up(header)
        return numbered or (len(header) in (width - 1, width) and labels[-1] not in ("0", "1"))
    return len(set(labels)) > 1 and all(math.isnan(_value(label)) for label in labels)


def _up_spins(grid: np.ndarray, lines: np.ndarray) -> np.ndarray:
    codes, spellings = pd.factorize(grid.ravel())
    values = np.array([_value(spelling) for spelling in spellings])
    down = next((value for value in values if value in (0, -1)), 0)
    bad = (values != 1) & (values != down)
    if bad.any():
        row, column = divmod(int(bad[codes].argmax()), grid.shape[1])
        raise ValueError(
            f"line {lines[row]} has {excerpt(grid[row, column])} for spin {column + 1}, but spins "
            "are all 0/1 or all ±1; correct it, or start the line with # if it is not data"
        )
    return (values == 1)[codes].reshape(grid.shape)
