"""A column of text as dates, under one spelling for all of it."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd

from spinnet.io._tables import excerpt

CLOCK = r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?:\s*[AP]M)?"
ZONE = r"\s*(?:Z|UTC|GMT|[-+]\d\d:?\d\d)"
_TIME = re.compile(rf"(?:T|,? )({CLOCK})({ZONE})?$")
_WEEKDAY_OR_ORDINAL = re.compile(r"^(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*|(?<=\d)(?:ST|ND|RD|TH)\b")
_PART = re.compile(r"\d+|(?<![A-Z])[A-Z]{3}")  # a month's name is cut to three letters
_MONTH = r"(?:JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)"
_YEAR = r"(?:1[5-9]|2[01])\d\d"
_NAME = rf"{_MONTH}(?:UARY|RUARY|CH|IL|E|Y|UST|T|TEMBER|OBER|EMBER)?\.?"
_DAY = r"\d\d?(?:ST|ND|RD|TH|\.)?"
_SPACED = re.compile(
    rf"(?<![\w.:])(?:(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]{{0,6}},? )?"
    rf"(?:{_DAY} {_NAME},? (?:{_YEAR}|\d\d)|{_NAME} {_DAY},? {_YEAR}|{_NAME} \d\d? \d\d(?=[,;\t])"
    rf"|{_NAME} (?:{_YEAR}|\d\d))(?![\w.:])",
    re.IGNORECASE,
)
_ZEROS = str.maketrans("123456789", "000000000")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?")
_NUMBER_LIKE = re.compile(rf"{_YEAR}(?:[01]\d[0-3]\d)?")
_DATE_LIKE = re.compile(
    rf"\d{{1,4}}([-/. ]) ?\d\d?\1 ?\d{{1,2}}(?:\d\d)?|{_YEAR}[-/]\d\d?|\d\d?[-/]{_YEAR}"
    rf"|(?:\d+\W*)?{_MONTH}[A-Z]*\W*\d+(?:\W+\d+)?"
)
_SPELLINGS = [
    *(
        f"{start} {year}"
        for start in ("%d %m", "%m %d", "%d %b", "%b %d", "%b")
        for year in ("%Y", "%y")
    ),
    *("%Y %m %d", "%Y %b %d", "%Y %m", "%Y %b", "%m %Y", "%Y", "%Y%m%d", "%y %m %d", "%y %b %d"),
]
_OPTIONS = {
    "%d": "dayfirst=True (--dayfirst)",
    "%m": "dayfirst=False (--no-dayfirst)",
    "%b": "yearfirst=False (--no-yearfirst)",
    "%y": "yearfirst=True (--yearfirst)",
}
_MOSTLY = 0.9


def looks_like_date(cell: str, *, or_number: bool) -> bool:
    """`or_number` admits 1987 and 19871019."""
    day = _split(cell)[0]
    return bool(_DATE_LIKE.fullmatch(day) or (or_number and _NUMBER_LIKE.fullmatch(day)))


def join_dates(text: str) -> str:
    """Write "Oct 19, 1987" as "Oct-19-1987", so that no delimiter cuts it."""
    lines = text.rsplit("\n", 41)[1:-1] if " " in text else []
    if not any(map(_SPACED.search, lines[len(lines) // 2 :])):
        return text
    lines = text.split("\n")
    return "\n".join(_SPACED.sub(lambda d: re.sub("[ ,.]+", "-", d[0]), line, 1) for line in lines)


def to_dates(cells: np.ndarray, dayfirst: bool | None, yearfirst: bool | None) -> pd.DatetimeIndex:
    """NaT for a cell that does not fit the spelling of the others."""
    shapes = set("\n".join(cells.tolist()).translate(_ZEROS).split("\n"))
    if all(map(_ISO.fullmatch, shapes)):
        with suppress(ValueError):
            return pd.DatetimeIndex(cells.astype("datetime64[us]"))
    days, clocks, zones = (pd.Index(part) for part in zip(*map(_split, cells), strict=True))
    dates = _read_days(days, dayfirst, yearfirst)
    if not any(clocks):
        return dates
    stamps = dates.strftime("%Y-%m-%d ") + clocks
    local = pd.to_datetime(stamps, format="mixed", errors="coerce")
    if any(zones) and local.has_duplicates:  # the clocks went back
        return pd.to_datetime(stamps + zones, format="mixed", errors="coerce", utc=True).tz_convert(
            None
        )
    return local


def _split(cell: str) -> tuple[str, str, str]:
    text = " ".join(cell.upper().split())
    day, clock, zone, *_ = (*_TIME.split(text), "", "") if ":" in text else (text, "", "")
    return _WEEKDAY_OR_ORDINAL.sub("", day).strip(" ,.-"), clock, zone or ""


def _read_days(cells: pd.Index, dayfirst: bool | None, yearfirst: bool | None) -> pd.DatetimeIndex:
    codes, distinct = cells.factorize()
    parts = pd.Index([" ".join(_PART.findall(cell)) for cell in distinct])[codes]
    ruled_out = {None: (), True: ("%m %d", "%y"), False: ("%d %m", "%y")}[dayfirst]
    if yearfirst is not None:
        ruled_out = ("%d", "%m %d", "%b %d") if yearfirst else (*ruled_out, "%y")
    sample = parts[:: 1 + len(parts) // 20]
    readings = {
        spelling: pd.to_datetime(parts, format=spelling, errors="coerce")
        for spelling in _SPELLINGS
        if not spelling.startswith(ruled_out)
        and pd.to_datetime(sample, format=spelling, errors="coerce").notna().any()
    }
    most = max((dates.notna().sum() for dates in readings.values()), default=0)
    if most < len(parts):
        best = (dates for dates in readings.values() if dates.notna().sum() == most)
        return next(best, pd.DatetimeIndex([pd.NaT] * len(parts)))
    readings = {
        spelling: _with_centuries(dates) if "%y" in spelling else dates
        for spelling, dates in readings.items()
        if not dates.hasnans
    }
    ordered = [
        spelling
        for spelling, dates in readings.items()
        if dates.is_monotonic_increasing or dates.is_monotonic_decreasing
    ]
    first, *rivals = ordered or readings
    for rival in rivals:
        if not rival.startswith("%y") or _is_likely(rival, readings[rival], readings[first], cells):
            _check_same(cells, {spelling: readings[spelling] for spelling in (first, rival)})
    dates = readings[first]
    days_only = first == "%b %y" and (dates.year % 100 <= 31).all()
    if days_only and 2 * (np.diff(dates.unique().month) == 0).sum() > dates.nunique() - 1:
        raise ValueError(f"{excerpt(cells[0])} may end in a day or a year; write the years in full")
    return dates


def _is_likely(
    spelling: str, year_first: pd.DatetimeIndex, usual: pd.DatetimeIndex, cells: pd.Index
) -> bool:
    """24-01-15 may start with its year if that brings the dates closer. 24.01.15 never does."""
    closer = np.ptp(year_first.year) < np.ptp(usual.year)
    return bool(closer) and "%m" in spelling and "." not in cells[0]


def _check_same(cells: pd.Index, readings: dict[str, pd.DatetimeIndex]) -> None:
    one, other = readings.values()
    if (differ := one != other).any():
        k = differ.argmax()
        first, second = (_OPTIONS[spelling[:2]] for spelling in readings)
        raise ValueError(
            f"{excerpt(cells[k])} may mean {one[k]:%d %B %Y} or {other[k]:%d %B %Y}; "
            f"pass {first} for the first, or {second} for the second"
        )


def _with_centuries(dates: pd.DatetimeIndex) -> pd.DatetimeIndex:
    """The latest centuries that keep the dates in order, with none in the future."""
    today = pd.Timestamp.today()
    now, years = (np.asarray(d.year + (31 * d.month + d.day - 32) / 372) for d in (today, dates))
    shifts = 100 * np.floor((now - years) / 100 + 1e-9)  # each date on its own
    unwrapped = np.unwrap(years, period=100)
    if _orderliness(years + shifts) < 1 and _orderliness(unwrapped) >= _MOSTLY:
        shifts = np.round(unwrapped - years) + 100 * np.floor((now - unwrapped.max()) / 100 + 1e-9)
    fields = {"year": dates.year + shifts.astype(int), "month": dates.month, "day": dates.day}
    return pd.DatetimeIndex(pd.to_datetime(pd.DataFrame(fields), errors="coerce"))


def _orderliness(values: np.ndarray) -> float:
    """1 if they only rise or only fall, and near 0 if they are shuffled."""
    steps = np.sign(np.diff(values))
    return abs(steps.sum()) / np.count_nonzero(steps) if steps.any() else 1
