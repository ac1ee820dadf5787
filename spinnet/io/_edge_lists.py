"""Edge lists: where the data start, which columns matter, and what the nodes are."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from spinnet.io._numbers import counts_up, is_number, to_number
from spinnet.io._tables import MAX_HEADINGS, Table, excerpt

SPARE_NODES = 10**6  # how many nodes without an edge the numbers in a file may call for

_SOURCE = r"source|src|from|pre(synaptic)?|sender|origin|i|u|(node|vertex|neuron)[1ai]"
_TARGET = r"target|tgt|dst|to|post(synaptic)?|receiver|dest(ination)?|j|v|(node|vertex|neuron)[2bj]"
_WEIGHT = re.compile(r".*weight.*|w|wij|j|jij|coupling|strength|sign|rating|value")
_NO_WEIGHT = re.compile(r".*(time|date|year).*|id|type|label")
_ENDS = [re.compile(f"({end})(node)?(id|name)?") for end in (_SOURCE, _TARGET)]
_WHOLE = re.compile(r"(0|[1-9]\d*)([.,]0*)?|\d[.,]\d+[eE]\+\d+")  # "007" and "1e3" are names


@dataclass(frozen=True)
class Edges:
    """One entry for each row of the file."""

    ends: np.ndarray  # (2, edges), counted from 0
    weights: np.ndarray | None
    n: int
    names: list[str] | None
    first: int = 0  # the number that the file gives node 0, if the nodes have no names


def read_edges(table: Table, *, header: bool | None, decimal: str | None) -> Edges:
    row = table.row(0)
    if len(table) == 1 and header is not False and row[1:] == ["0"] and row[0].isdecimal():
        return Edges(np.empty((2, 0), int), None, _check_nodes(table, int(row[0]), 0), None, 1)
    table, headings = _below_header(table, header)
    n = None
    if headings is None:
        table, n = _below_titles(table, header)
    source, target = _end_columns(headings or []) or (0, 1)
    if table.delimiter is None:  # a space inside a name would shift the columns
        table.grid()
    elif headings:
        table.refuse(table.widths > len(headings), "has more cells than the header")
    nodes = np.stack([table.column(source), table.column(target)], axis=1)
    table.refuse((nodes == "").any(axis=1), "does not name two nodes")
    weights = _weights(table, _weight_column(headings, source, target), decimal)
    codes, labels = pd.factorize(nodes.ravel())
    ends = codes.reshape(-1, 2).T
    if all(map(_WHOLE.fullmatch, labels)):
        numbers = np.array([float(label.replace(",", ".")) for label in labels])
        first = int(numbers.min() > 0)
        numbers -= first
        if n is not None:
            table.refuse((numbers[ends] >= n).any(axis=0), f"names a node beyond the stated {n}")
        if numbers.max() < len(labels) + SPARE_NODES and (numbers % 1 == 0).all():
            n = n or int(numbers.max()) + 1
            return Edges(numbers.astype(int)[ends], weights, n, None, first)
    elif n is not None:
        unnumbered = np.array([not _WHOLE.fullmatch(label) for label in labels])
        table.refuse(unnumbered[ends].any(axis=0), f"has a node that is no number up to {n}")
    return Edges(ends, weights, len(labels), list(labels))


def find_header(table: Table) -> int | None:
    """The row that names a source column and a target column, if there is one."""
    for index in range(min(len(table), MAX_HEADINGS)):
        row = table.row(index)
        if (columns := _end_columns(row)) and not _recur(table.below(index), columns):
            return index
    return None


def _keys(row: list[str]) -> list[str]:
    return [re.sub(r"[\W_]", "", cell.lower()) for cell in row]


def _end_columns(row: list[str]) -> tuple[int, int] | None:
    found = [[k for k, key in enumerate(_keys(row)) if end.fullmatch(key)] for end in _ENDS]
    return (found[0][0], found[1][0]) if all(found) else None


def _recur(table: Table, columns: tuple[int, int] = (0, 1)) -> bool:
    """Whether either end of the first row is a node in the later rows."""
    ends = np.array([table.column(column) for column in columns])
    return not set(ends[:, 0]).difference([""]).isdisjoint(ends[:, 1:].flat)


def _below_header(table: Table, header: bool | None) -> tuple[Table, list[str] | None]:
    index = None if header is False else find_header(table)
    if index is None:
        return table, None
    row, body = table.row(index), table.below(index + 1)
    if not len(body):
        raise ValueError("it has a header but no edges; check that it is whole")
    if table.delimiter is None and len(row) > body.usual_width():  # "source target edge weight"
        return body, []
    numbered = body.usual_width() == len(row) + 1 and counts_up(list(body.column(0)))
    return body, [""] * numbered + row  # R writes no heading over its row numbers


def _below_titles(table: Table, header: bool | None) -> tuple[Table, int | None]:
    """Pass over titles and unfamiliar headers. A line of "nodes edges" gives the node count."""
    width, last = table.usual_width(), table.row(-1)
    numbered, weighted = all(map(is_number, last[:2])), any(map(is_number, last[2:3]))
    for _ in range(min(len(table), MAX_HEADINGS)):
        row = table.row(0)
        if header is False and len(row) == width:
            break
        if n := _stated_nodes(table, width, header):
            return table.below(1), n
        if len(table) == 1:
            break
        if header and len(row) == width:
            return table.below(1), None
        if all(map(is_number, row)) or (len(row) == width and is_number(row[0])):
            break
        if _recur(table):
            break
        words_over_numbers = numbered and not any(map(is_number, row[:2]))
        if len(row) == width and not words_over_numbers:
            if width > 2 and is_number(row[2]):
                break
            if not weighted:
                raise _doubt(table)
        table = table.below(1)
    return table, None


def _stated_nodes(table: Table, width: int, header: bool | None) -> int | None:
    """The count in a first row of "nodes edges", or of Matrix Market's "nodes nodes edges"."""
    row, edges = table.row(0), len(table) - 1
    if len(row) < 2 or len(row) > 3 or not all(map(_WHOLE.fullmatch, row)):
        return None
    *sides, stated = (to_number(cell) for cell in row)
    n = sides[0]
    # Among rows as wide as itself, "800 19176" over too few edges is still no edge.
    cut_short = max(n + 1, edges) < stated <= n * (n - 1) / 2
    if n != sides[-1] or (len(row) == width and not cut_short and (stated != edges or not edges)):
        return None
    if len(row) == width and not header:
        body = table.below(1)
        if not all(to_number(node) <= n for node in {*body.column(0), *body.column(1)}):
            return None
        if len(row) == 2 and stated <= n:  # then it could as well be an edge
            raise _doubt(table)
    if stated != edges:
        other = "is an edge (pass header=False)" if len(row) == width else "has no weight"
        raise ValueError(
            f"line {table.lines[0]} {other}, or states {stated:,.0f} edges where {edges:,} follow, "
            f"ending at line {table.lines[-1]}; correct it, or fetch the file again if it is "
            "truncated"
        )
    return _check_nodes(table, n, edges)


def _check_nodes(table: Table, n: float, edges: int) -> int:
    if not 1 <= n <= 2 * edges + SPARE_NODES:
        raise ValueError(
            f"line {table.lines[0]} states {n:,.0f} nodes for {edges:,} edges; correct or delete it"
        )
    return int(n)


def is_float(cell: str) -> bool:
    """Whether a cell is meant as a number, even if it is one that will be refused."""
    return is_number(cell) or cell.lower().lstrip("+-") in ("nan", "inf", "infinity")


def _doubt(table: Table) -> ValueError:
    return ValueError(
        f"line {table.lines[0]} ({excerpt(' '.join(table.row(0)))}) may be a header or an edge; "
        "pass header=True or header=False"
    )


def _weight_column(headings: list[str] | None, source: int, target: int) -> int | None:
    others = {k: key for k, key in enumerate(_keys(headings or [])) if k not in (source, target)}
    after = max(source, target) + 1
    named = (k for k, key in others.items() if _WEIGHT.fullmatch(key))
    return next(named, None if _NO_WEIGHT.fullmatch(others.get(after, "")) else after)


def _weights(table: Table, column: int | None, decimal: str | None) -> np.ndarray | None:
    if column is None:
        return None
    cells = table.column(column)
    if cells[0].startswith("{'"):
        raise ValueError("it holds networkx dictionaries; save it with write_weighted_edgelist")
    if not any(map(is_float, pd.unique(cells))):
        return None
    return table.numbers(cells[:, None], decimal)[:, 0]
