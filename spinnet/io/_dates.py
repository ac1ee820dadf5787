"""A column of text as dates, under one spelling for all of it."""

import re

import numpy as np
import pandas as pd

from spinnet.io._tables import excerpt

CLOCK = r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?:\s*[AP]M)?"
ZONE = r"\s*(?:Z|UTC|GMT|[-+]\d\d:?\d\d)"
_TIME = re.compile(rf"(?:T|,?\s+)({CLOCK})({ZONE})?$")
_WEEKDAY_OR_ORDINAL = re.compile(r"^(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*|(?<=\d)(?:ST|ND|RD|TH)\b")
_PART = re.compile(r"\d+|(?<![A-Z])[A-Z]{3}")  # a month's name is cut to three letters
_MONTH = r"(?:JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)"
_YEAR = r"(?:1[5-9]|2[01])\d\d"
SPACED = re.compile(rf"\b(?:\d+ )?{_MONTH}[A-Z]*\.? \d+(?: \d+)?", re.IGNORECASE)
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
_MOSTLY = 0.9


def looks_like_date(cell: str, *, or_number: bool) -> bool:
    """`or_number` admits 1987 and 19871019."""
    day = _split(cell)[0]
    return bool(_DATE_LIKE.fullmatch(day) or (or_number and _NUMBER_LIKE.fullmatch(day)))


def to_dates(cells: np.ndarray, dayfirst: bool | None) -> pd.DatetimeIndex:
    """NaT for a cell that does not fit the spelling of the others."""
    days, clocks, zones = (pd.Index(part) for part in zip(*map(_split, cells), strict=True))
    dates = _read_days(days, dayfirst)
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
    day, clock, zone, *_ = (*_TIME.split(cell.upper()), "", "")
    return _WEEKDAY_OR_ORDINAL.sub("", day).strip(" ,."), clock, zone or ""


def _read_days(cells: pd.Index, dayfirst: bool | None) -> pd.DatetimeIndex:
    parts = pd.Index([" ".join(_PART.findall(cell)) for cell in cells])
    ruled_out = {None: (), True: ("%m %d", "%y"), False: ("%d %m", "%y")}[dayfirst]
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
    for rival in rivals:  # a two-digit year comes first only where nothing else fits as well
        differ = readings[first] != readings[rival]
        if differ.any() and not rival.startswith("%y"):
            k = differ.argmax()
            raise ValueError(
                f"{excerpt(cells[k])} may mean {readings[first][k]:%d %B %Y} or "
                f"{readings[rival][k]:%d %B %Y}; pass dayfirst=True (--dayfirst) for the first, "
                "or dayfirst=False (--no-dayfirst) for the second"
            )
    return readings[first]


def _with_centuries(dates: pd.DatetimeIndex) -> pd.DatetimeIndex:
    """The latest centuries that keep the dates in order, with none in the future."""
    today = pd.Timestamp.today()
    now, years = (np.asarray(d.year + (31 * d.month + d.day - 32) / 372) for d in (today, dates))
    unwrapped = np.unwrap(years, period=100)
    steps = np.sign(np.diff(unwrapped))
    in_order = abs(steps.sum()) >= _MOSTLY * np.count_nonzero(steps)
    latest = unwrapped.max() if in_order else unwrapped  # with no order, each date is on its own
    shifts = np.round(unwrapped - years) + 100 * np.floor((now - latest) / 100 + 1e-9)
    fields = {"year": dates.year + shifts.astype(int), "month": dates.month, "day": dates.day}
    return pd.DatetimeIndex(pd.to_datetime(pd.DataFrame(fields), errors="coerce"))
