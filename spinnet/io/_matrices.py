"""Square matrices in text, with or without names, and how to tell one from an edge list."""

import numpy as np

from spinnet.io._columns import finite_numbers
from spinnet.io._names import respell
from spinnet.io._numbers import counts_up, is_float, is_number, to_number
from spinnet.io._tables import MAX_HEADINGS, Table

_WIDEST_BARE_LIST = 4  # source, target, weight, time

Names = list[str] | None


def read_matrix(
    table: Table, headed: bool, layout: str | None, decimal: str | None
) -> tuple[np.ndarray, Names] | None:
    """The matrix (n, n) and its names, or None if the table is an edge list."""
    width = table.usual_width()
    may_be_list = layout is None and (headed or width <= _WIDEST_BARE_LIST)
    for labelled in (1, 0):
        n = width - labelled
        first = len(table) - n
        if n < 2 or not 0 <= first <= MAX_HEADINGS:
            continue
        body, above = table.below(first), [table.row(index) for index in range(first)]
        columns = above[-1][-n:] if above and len(above[-1]) in (n, width) else None
        rows = list(body.column(0)) if labelled else None
        columns = respell(columns, rows) if rows and columns else columns
        in_doubt = may_be_list and not (rows and columns and set(rows) == set(columns))
        if not (_holds_numbers(body, labelled, in_doubt) and _are_labels(above, rows, columns)):
            continue
        matrix = finite_numbers(body, range(labelled, body.even_width()), decimal)
        if in_doubt and _is_edge_list(matrix, headed, named=bool(rows)):
            return None
        if rows and columns:
            body.refuse(np.array([not name for name in rows]), "has no name")
            places = {name: place for place, name in enumerate(columns)}
            strays = np.array([name not in places for name in rows])
            body.refuse(strays, "has a name that no column has")
            matrix = matrix[:, [places[name] for name in rows]]
        names = rows or columns
        return matrix, None if names is None or counts_up(names) else names
    middle = np.array([to_number(cell) for cell in table.row(len(table) // 2)])
    numeric = not headed and np.isnan(middle).sum() <= 1
    no_list = width > _WIDEST_BARE_LIST or _are_no_nodes(middle[:2]) or _starts_a_matrix(table)
    if layout or (numeric and no_list):
        raise ValueError(
            f"its {len(table):,} rows of {width:,} cells are no square matrix, ending at line "
            f'{table.lines[-1]}; check that it is not truncated, or pass layout="edges" '
            "(--layout edges) if its rows are edges"
        )
    return None


def _starts_a_matrix(table: Table) -> bool:
    """Whether three rows of four begin a symmetric matrix with a zero diagonal."""
    if table.widths[:_WIDEST_BARE_LIST].tolist() != [_WIDEST_BARE_LIST] * (_WIDEST_BARE_LIST - 1):
        return False
    corner = np.array([list(map(to_number, table.row(k)[:-1])) for k in range(len(table))])
    return bool((corner == corner.T).all() and not corner.diagonal().any())


def _holds_numbers(body: Table, labelled: int, strictly: bool) -> bool:
    """Unless strictly, a bad cell may pass, to be reported later by its line."""
    if strictly and np.ptp(body.widths):
        return False
    columns = (body.column(labelled + k) for k in range(min(len(body), _WIDEST_BARE_LIST + 1)))
    shares = [np.mean([is_float(cell) for cell in column]) for column in columns]
    return bool(min(shares) >= (1 if strictly else 0.5))


def _are_labels(above: list[list[str]], rows: Names, columns: Names) -> bool:
    """Whether what lies above and beside a square of numbers is names and titles, not edges."""
    n = len(columns or "")
    # 0, 1, 2 over a matrix are column labels, but 0, 1 is more likely an edge.
    header = n > 2 and counts_up(columns or [])
    if rows:
        cornered = n > 0 and (len(above[-1]) == n or not is_float(above[-1][0]))
        header = cornered and sorted(rows) == sorted(columns or "")
        # With a damaged corner, a symmetric matrix's first row and column look like labels.
        header = header and not _are_no_nodes(np.array([to_number(row) for row in rows]))
        if len(set(rows)) < len(rows) or (not header and all(map(is_number, rows))):
            return False
    titles = above[:-1] if header else above
    return all(len(row) == 1 or 2 * sum(map(is_number, row)) <= len(row) for row in titles)


def _are_no_nodes(ends: np.ndarray) -> bool:
    return bool(np.isfinite(ends).all() and ((ends < 0) | (ends % 1 > 0)).any())


def _is_edge_list(square: np.ndarray, headed: bool, *, named: bool) -> bool:
    """Tell a matrix from a list that happens to have as many edges as columns."""
    diagonal = square.diagonal()
    as_matrix = not diagonal.any() or ((square == square.T).all() and not np.ptp(diagonal))
    if headed:  # "node1, node2, node3" may head a matrix too
        return named or len(square) == 2 or not as_matrix
    ends, weights = square[:, :2], square[:, 2:3]
    as_edges = not (named or _are_no_nodes(ends)) and np.diff(ends).all() and weights.all()
    if as_edges == as_matrix:
        raise ValueError(
            f"its {len(square)} rows of {len(square)} numbers may be a matrix or an edge list; "
            'pass layout="matrix" (--layout matrix) or layout="edges" (--layout edges)'
        )
    return bool(as_edges)
