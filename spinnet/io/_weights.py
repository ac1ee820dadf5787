"""The weights of an edge list, if one of its columns holds them."""

import re

import numpy as np
import pandas as pd

from spinnet.io._numbers import is_float, is_number
from spinnet.io._tables import Table

_WEIGHTS = [re.compile(".*weight.*"), re.compile("w|wij|j|jij|coupling|strength|sign|rating|value")]
_NO_WEIGHT = re.compile(r".*(time|date|year).*|id|type|label")
_SIGNS = {"+": "1", "-": "-1", "−": "-1"}
_AMOUNT = re.compile(r"\W*\d[\d.,]*\W*|#?N/?A", re.IGNORECASE)  # "$5", "(5)": no label


def read_weights(
    table: Table, keys: list[str], ends: tuple[int, int], decimal: str | None
) -> np.ndarray | None:
    """`keys` are the headings, in lower case and without punctuation, if the list has any."""
    if (column := _weight_column(table, keys, ends)) is None:
        return None
    cells = table.column(column)
    if cells[0] in _SIGNS and set(cells) <= _SIGNS.keys():
        cells = np.array([_SIGNS[cell] for cell in cells], object)
    weights = table.numbers(cells[:, None], decimal)[:, 0]
    if (
        table.delimiter == ","
        and not keys
        and any(map(is_number, table.column(column + 1)[table.widths > column + 1]))
    ):
        table.grid()  # a comma inside a number, or a cut, would change a row's width
    return weights


def _weight_column(table: Table, keys: list[str], ends: tuple[int, int]) -> int | None:
    """The column headed as the weight, or else the first after the nodes that holds amounts."""
    others = {k: key for k, key in enumerate(keys) if k not in ends}
    named = (k for weight in _WEIGHTS for k, key in others.items() if weight.fullmatch(key))
    if (column := next(named, None)) is not None:
        return column
    for k in range(max(ends) + 1, max(len(keys), max(ends) + 2)):
        if not _NO_WEIGHT.fullmatch(others.get(k, "")) and _holds_amounts(table, k):
            return k
    return None


def _holds_amounts(table: Table, column: int) -> bool:
    cells = table.column(column)
    if cells[0].startswith("{'"):
        raise ValueError("it holds networkx dictionaries; save it with write_weighted_edgelist")
    return is_float(cells[0]) or any(
        is_float(cell) or cell in _SIGNS or _AMOUNT.fullmatch(cell) for cell in pd.unique(cells)
    )
