"""Whole columns of a table as numbers or as distinct cells, split by pandas and NumPy."""

import csv
from collections.abc import Sequence
from io import BytesIO
from itertools import islice

import numpy as np
import pandas as pd

from spinnet._memory import row_blocks
from spinnet.io._numbers import is_number, to_number, to_numbers
from spinnet.io._tables import Table, excerpt

_GAPS = ["", "nan", "NaN", "NA", "N/A", "#N/A", "null", "NULL", "-", "."]
_SAMPLE = 100  # cells
_CELLS_AT_ONCE = 1 << 19

Spellings = tuple[np.ndarray, np.ndarray]  # codes (rows, k) into the distinct cells, and those


def read_columns(
    table: Table, words: Sequence[int], numbers: Sequence[int], decimal: str | None
) -> tuple[Spellings, np.ndarray]:
    """In one pass, some columns as text and other, rising ones as floats, with nan for gaps.

    A column holds inf unless pandas reads all of it, under a decimal mark beyond doubt.
    """
    values = np.full((len(table), len(numbers)), np.inf, order="F")
    mark = numbers and (decimal or _evident_mark(table, numbers))
    if not mark or mark == table.separator:
        return spellings(table, words), values
    cells, columns = np.empty((len(table), len(words)), _kind(table, words)), [*words, *numbers]
    width = max(int(table.widths.mean()), max(columns) + 1)
    for rows in row_blocks(len(table), width, _CELLS_AT_ONCE):
        frame = pd.read_csv(
            BytesIO(_reaching(table.only(rows), max(columns)).encode()), sep=table.separator,
            quoting=csv.QUOTE_NONE, header=None, usecols=columns, skip_blank_lines=False,
            dtype=dict.fromkeys(words, cells.dtype), keep_default_na=False, low_memory=False,
            na_values=dict.fromkeys(numbers, _GAPS) if words else _GAPS, decimal=mark,
        )  # fmt: skip
        for k, column in enumerate(words):
            cells[rows, k] = frame.pop(column)
        read = np.array([dtype.kind in "if" for dtype in frame.dtypes])
        values[rows, read] = (frame if read.all() else frame.loc[:, read]).to_numpy(float)
    if not decimal and (mark == "," or table.delimiter == ";") and np.isinf(values).any():
        values[:] = np.inf  # the other columns have a say in the mark
    return spellings(table, words, cells), values


def spellings(table: Table, columns: Sequence[int], cells: np.ndarray | None = None) -> Spellings:
    """The distinct cells of some columns, in order of appearance. They may be read already."""
    cells = _load(table, columns, _kind(table, columns)) if cells is None else cells
    if cells.dtype != object:
        codes, words = pd.factorize(cells.ravel().view("<u8"), size_hint=1024)
        if not (words >> 56).any():  # or one may have been cut
            found = list(map(bytes.decode, words.view("S8").tolist()))
            return codes.reshape(cells.shape), np.array(found, object)
        cells = _load(table, columns, "O")
    codes, distinct = pd.factorize(cells.ravel())
    return codes.reshape(cells.shape), distinct


def finite_numbers(
    table: Table, columns: Sequence[int], decimal: str | None, plain: np.ndarray | None = None
) -> np.ndarray:
    """Rising columns as floats (rows, k). `plain` is what `read_columns` gave, if it was called."""
    plain = read_columns(table, (), columns, decimal)[1] if plain is None else plain
    if np.isfinite(plain).all():
        return plain
    codes, cells = spellings(table, columns)
    values = to_numbers(cells, decimal, continental=table.delimiter == ";")
    bad = ~np.isfinite(values)
    why = f"has {excerpt(cells[bad.argmax()])} where a number belongs"
    table.refuse(bad[codes].any(axis=1), why)
    return values[codes]


def _kind(table: Table, columns: Sequence[int]) -> str:
    """Short cells are compared as integers, with no object for each."""
    last = table.row(-1)
    short = columns and all(len(last[k]) < 8 for k in columns if k < len(last))
    return "S8" if short and table.text.isascii() else "O"


def _load(table: Table, columns: Sequence[int], kind: str) -> np.ndarray:
    if not columns:
        return np.empty((len(table), 0), object)
    texts = _reaching(table, max(columns)).split("\n")
    return np.loadtxt(texts, kind, None, table.separator, usecols=columns, ndmin=2)


def _evident_mark(table: Table, columns: Sequence[int]) -> str | None:
    """The decimal mark that the first cells call for. With semicolons there is no default."""
    rows = map(table.row, range(min(len(table), _SAMPLE)))
    cells = list(islice((row[k] for row in rows for k in columns if k < len(row)), _SAMPLE))
    for mark, other in (",.", ".,") if table.delimiter == ";" else (",.",):
        if any(mark in c and is_number(c) and np.isnan(to_number(c, other)) for c in cells):
            return mark
    return None if table.delimiter == ";" else "."


def _reaching(table: Table, column: int) -> str:
    """The rows, with empty cells as far as this column. None is empty, or it would be lost."""
    reach, text = max(column, 1), table.joined()
    short = table.widths.min() <= reach
    return text.replace("\n", table.separator * reach + "\n") if short else text
