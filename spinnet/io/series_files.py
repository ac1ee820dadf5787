"""Tables of dated numbers, such as prices or a logger's readings."""

import re
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from spinnet._checks import check_choice
from spinnet.io._dates import CLOCK, ZONE, join_dates, looks_like_date, to_dates
from spinnet.io._files import naming
from spinnet.io._numbers import is_number, to_numbers
from spinnet.io._tables import MAX_HEADINGS, Table, excerpt
from spinnet.io._text import read_table

_GAP = re.compile(r"[-–—.?]*|#?N/?A|N\.A\.|NAN|NULL|NONE|#[A-Z/0]+[!?]", re.IGNORECASE)
_CURRENCY = re.compile(r"[$€£¥]\s*")
_NEGATIVE = re.compile(r"\([\d.,]+\)|[\d.,]+-")  # as accountants write it
_TIME = re.compile(rf"{CLOCK}(?:{ZONE})?", re.IGNORECASE)
_SUFFIXES = {"%": 0.01, "K": 1e3, "M": 1e6, "B": 1e9}


def read_series(
    path: str | PathLike[str],
    *,
    dayfirst: bool | None = None,
    yearfirst: bool | None = None,
    decimal: str | None = None,
) -> pd.DataFrame:
    """The numeric columns of a text table, indexed by its dates, oldest first.

    Gaps are NaN, "298.25M" is 298,250,000 and "0.7%" is 0.007. Columns of text are left out.
    `dayfirst` settles 01/02/2024, `yearfirst` 24-01-15 and `decimal` 1,234, where the file itself
    does not.
    """
    if decimal is not None:
        check_choice(decimal, "decimal", (".", ","))
    path = Path(path)
    with naming(path):
        whole = read_table(path, join_dates).without_row_numbers()
        place, first = _find_dates(whole)
        table = whole.below(first)
        stamps, taken = table.column(place), [place]
        if all(map(_TIME.fullmatch, table.down(place + 1))):
            stamps, taken = stamps + " " + table.column(place + 1), [place, place + 1]
        dates = to_dates(stamps, dayfirst, yearfirst).rename("date")
        hinted = dayfirst is not None or yearfirst is not None
        like = "the others" + hinted * " and as the option for dates says"
        table.refuse(dates.isna(), f"has no date, or one that is not spelt like {like}")

        names = _find_names(whole, first, taken)
        table.refuse(table.widths > len(names), f"has more than the {len(names)} named values")
        columns = {name: k for k, name in enumerate(names) if k not in taken}
        frame = pd.DataFrame(_numeric(table, columns, decimal), dates)
        if dates.has_duplicates:
            copies = frame.reset_index(drop=True).assign(**{"": dates}).duplicated().to_numpy()
            table.refuse(dates.duplicated() & ~copies, "repeats a date, with other values")
            frame = frame[~copies]
        return frame.sort_index()


def _find_dates(table: Table) -> tuple[int, int]:
    """The column of the dates, and the first row of data."""
    sample = [table.row(k) for k in range(len(table) // 2, len(table))[-20:]]
    for or_number in (False, True):
        for place in range(max(map(len, sample))):
            cells = [row[place] for row in sample if len(row) > place]
            if 2 * sum(looks_like_date(cell, or_number=or_number) for cell in cells) < len(sample):
                continue
            for first, cell in enumerate(table.down(place)):
                if looks_like_date(cell, or_number=or_number) and not _is_title(
                    table, first, place
                ):
                    while first and _is_data(table, first - 1, place):
                        first -= 1
                    return place, first
    raise ValueError("it has no column of dates; write them as 1987-10-19, beside the numbers")


def _is_title(table: Table, index: int, place: int) -> bool:
    """Whether a row with a date holds no other digit, and stands over a header."""
    row, below = table.row(index), table.only(slice(index + 1, index + 2)).column(place)
    alone = not re.search(r"\d", "".join(row[:place] + row[place + 1 :]))
    return alone and any(not looks_like_date(cell, or_number=True) for cell in below)


def _is_data(table: Table, index: int, place: int) -> bool:
    """Whether a row with no date holds numbers, and so must not pass for a heading."""
    row = table.row(index)
    under_header = table.widths[:index].max(initial=0) >= len(row)
    stamp, others = "".join(row[place : place + 1]), row[:place] + row[place + 1 :]
    numbers = sum(is_number(_CURRENCY.sub("", cell)) for cell in others)
    if stamp.lower() in ("date", "day", "time"):  # over columns whose names are numbers
        return False
    return 2 * numbers >= max(len(others), 1) and (under_header or stamp[:1].isdigit())


def _find_names(table: Table, first: int, taken: list[int]) -> list[str]:
    """A distinct name for each column, from the fullest row above the data."""
    data = table.below(first)
    width = int(data.widths.max())
    rows = [table.row(k) for k in reversed(range(first)[-MAX_HEADINGS:])]
    if table.delimiter is None:  # more words than columns are a title, or names with spaces
        timed = len(taken) > 1  # one name may stand over a date and its time
        rows = [row for row in rows if len(row) <= width]
        for row in rows:
            if timed and len(row) == width - 1:
                row.insert(taken[1], "")
    header = max(rows, key=lambda row: min(len(set(row)), width), default=[])
    if len(header) < 2:  # a title at most
        header = [""] * data.usual_width()
    names: dict[str, None] = {}
    for k, heading in enumerate(header, 1):
        name = heading or f"column {k}"
        while name in names:
            name += f" {k}"
        names[name] = None
    return list(names)


def _numeric(table: Table, columns: dict[str, int], decimal: str | None) -> dict[str, np.ndarray]:
    """The columns that hold mostly numbers, or only gaps, all under one decimal mark."""
    plain = zip(columns, table.plain_numbers(list(columns.values()), decimal).T, strict=True)
    found = {name: values for name, values in plain if not np.isinf(values).any()}
    others = {name: k for name, k in columns.items() if name not in found}
    if found and others and "," in "".join(table.spellings(list(others.values()))[1]):
        found, others = {}, columns  # it may be the decimal mark
    found |= _spelt_out(table, others, decimal) if others else {}
    if all(np.isnan(values).all() for values in found.values()):
        raise ValueError("it has no column of numbers beside its dates; check that it is whole")
    return {name: found[name] for name in columns if name in found}


def _spelt_out(table: Table, columns: dict[str, int], decimal: str | None) -> dict[str, np.ndarray]:
    """As `_numeric`, for columns with gaps, separators, currencies and suffixes."""
    codes, spellings = table.spellings(list(columns.values()))
    gaps = np.array([bool(_GAP.fullmatch(cell)) for cell in spellings], bool)
    bare = [_CURRENCY.sub("", cell).strip() for cell in spellings]
    if not any(cell[:1] == "-" and is_number(cell) for cell in bare):
        bare = [f"-{cell.strip('(-)')}" if _NEGATIVE.fullmatch(cell) else cell for cell in bare]
    factors = np.array([_SUFFIXES.get(cell[-1:].upper(), 1) for cell in bare])
    digits = np.array(
        [c if f == 1 else c[:-1].strip() for c, f in zip(bare, factors, strict=True)], object
    )
    numeric = np.array([is_number(cell) for cell in digits], bool)
    values = np.full(len(digits), np.nan)
    values[numeric] = to_numbers(digits[numeric], decimal, continental=table.delimiter == ";")
    with np.errstate(over="ignore"):
        values *= factors

    found = {}
    for name, cells in zip(columns, codes.T, strict=True):
        if 2 * numeric[cells].sum() >= (~gaps[cells]).sum():
            bad = ~np.isfinite(values[cells]) & ~gaps[cells]
            culprit = excerpt(spellings[cells[bad.argmax()]])
            table.refuse(bad, f"has {culprit} where a number belongs, under {excerpt(name)}")
            found[name] = values[cells]
    return found
