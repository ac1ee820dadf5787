"""Cells of text as numbers, written with a decimal point or a decimal comma."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from operator import eq

import numpy as np

_GROUPED = {
    ".": re.compile(r"[-+]?[1-9](\d{0,2}([,'’\s]\d{3})+|\d?(,\d\d)+,\d{3})(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}([.'’\s]\d{3})+(,\d*)?"),
}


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


def is_float(cell: str) -> bool:
    """Whether a cell is meant as a number, even if it is one that will be refused."""
    return is_number(cell) or cell.lower().lstrip("+-") in ("nan", "inf", "infinity")


def counts_up(cells: Iterable[str]) -> bool:
    """Whether these are the labels 0, 1, 2, ... or 1, 2, 3, ... of rows or columns."""
    rest = iter(cells)
    first = next(rest, "0")
    return first in ("0", "1") and all(map(eq, rest, map(str, count(int(first) + 1)), strict=False))


def to_numbers(cells: np.ndarray, decimal: str | None, *, continental: bool) -> np.ndarray:
    """Values of distinct cells, nan for those that are no number, under one decimal mark for all.

    `continental` says that a point might group thousands, as it does in files with semicolons.
    """
    if (decimal == "." or (decimal is None and not continental)) and "_" not in "".join(cells):
        with suppress(ValueError):
            return cells.astype(float)  # which would read 1_0 as 10
    point, comma = (np.array([to_number(cell, decimal or mark) for cell in cells]) for mark in ".,")
    if np.isfinite([point, comma]).all() and (point != comma).any():
        k = (point != comma).argmax()
        raise ValueError(
            f"{cells[k]!r} may mean {point[k]:g} or {comma[k]:g}; "
            'pass decimal="." (--decimal .) for the first, or decimal="," (--decimal ,) for the '
            "second"
        )
    return point if np.isnan(point).sum() <= np.isnan(comma).sum() else comma
