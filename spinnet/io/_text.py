"""A text file split into a table, whatever its delimiter."""

import csv
import re
from collections.abc import Callable
from itertools import compress, repeat
from pathlib import Path
from unicodedata import normalize

import numpy as np

from spinnet.io._tables import Table, excerpt

_COMMENT = re.compile(r'\s*+(%|"[#%] |#(?!N/A|[A-Z/0]++[!?]))')  # but not a spreadsheet's #REF!
_NO_DATA = re.compile(rf'[\s,;"]*+$|{_COMMENT.pattern}')
_REMARK = re.compile(r"\s#\s")
_QUOTED = re.compile(r'"[^"]*"')
_PADDING_TABS = re.compile(r"(?<!\t)\t++(?=[,;])|(?<=[,;])\t+")
_DECIMAL_COMMA = re.compile(r"(?<!\S)([-+]?[\d.]+),(\d+(?:[.eE][-+]?\d+)?)(?!\S)")
_ONLY_NUMBERS = re.compile(r"[-+.\deE \t]*")
_SPACED_CELLS = re.compile(r"\S +\S")
_DECIMALS = re.compile(r"[-+]?\d*(?:[.,](\d*(?:[eE][-+]?\d*)?))?")
_SPECIAL = '"\t\v\f\x1c\x1d\x1e\x1f'  # a quote, and what else Python takes for a space
_SAMPLE = 100  # rows
_BEYOND_CHANCE = 30  # so many numbers in a row hardly have the same decimals by accident


def read_table(path: Path, prepare: Callable[[list[str]], list[str]] | None = None) -> Table:
    """The rows of a text file, without comments, empty lines, quotes and padding.

    `prepare` may rewrite the lines of data before they are split.
    """
    lines = _read_lines(path)
    skipped = ~np.strings.isalnum(np.array(lines, "U1"))  # so far, those that might be
    skipped[skipped] = [bool(_NO_DATA.match(line)) for line in compress(lines, skipped.tolist())]
    comments = {
        k + 1: lines[k] for k in np.flatnonzero(skipped).tolist() if _COMMENT.match(lines[k])
    }
    numbers = 1 + np.flatnonzero(~skipped)
    if not len(numbers):
        raise ValueError("it holds only empty lines and comments; check that it is the right file")
    empty = skipped.copy()
    empty[[number - 1 for number in comments]] = False
    blanks = np.diff(empty.cumsum()[~skipped], prepend=0)

    lines = list(compress(lines, (~skipped).tolist()))
    lines = prepare(lines) if prepare else lines
    delimiter = _find_delimiter(lines)
    texts, separator = _bare_cells(lines, delimiter, numbers)
    widths = 1 + np.fromiter(map(str.count, texts, repeat(separator)), int, len(texts))
    table = Table(np.array(texts, object), separator, widths, numbers, blanks, delimiter, comments)
    if not skipped[-1]:  # no line break ends the file
        _check_last_number(table)
    return table


def _read_lines(path: Path) -> list[str]:
    try:
        text = path.read_text(encoding="utf-8")
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8 text; save it as CSV in UTF-8") from None
    if "\0" in text:
        raise ValueError("it holds NUL bytes, so it is damaged or no text; save it as CSV in UTF-8")
    lines = normalize("NFC", text.replace("\ufeff", "")).split("\n")
    return list(map(_without_remark, lines)) if "#" in text else lines


def _without_remark(line: str) -> str:
    remark = "#" in line and not _COMMENT.match(line) and _REMARK.search(line, line.rfind('"') + 1)
    return line[: remark.start()] if remark else line


def _find_delimiter(lines: list[str]) -> str | None:
    """The delimiter of the last rows, which are the likeliest to be data."""
    last = lines[max(len(lines) // 2, len(lines) - _SAMPLE) :]
    last = last[-max(3, 10**5 // len(last[-1])) :]  # of long lines, a few are enough
    sample = [_PADDING_TABS.sub("", _QUOTED.sub("x", line)) for line in last]
    # In "1,0 0,5" the commas are decimal marks; in "1,0" alone, the comma is all that separates.
    sample = [_DECIMAL_COMMA.sub(r"\1.\2", line) if line.split()[1:] else line for line in sample]
    shares = {mark: np.mean([mark in line.strip() for line in sample]) for mark in "\t;,"}
    best = max(shares, key=shares.__getitem__)
    if len({len(line.split()) for line in sample}) == 1:
        numeric = [line for line in [lines[0], *sample] if _ONLY_NUMBERS.fullmatch(line)]
        if len(numeric) >= len(sample) and any(map(_SPACED_CELLS.search, numeric)):
            return None  # numbers hold no spaces, so tabs and spaces may be mixed
        if shares[best] < 1 and sample[0].split()[1:]:
            return None  # the mark is part of a name
    return best if shares[best] >= 0.5 else None


def _bare_cells(
    lines: list[str], delimiter: str | None, numbers: np.ndarray
) -> tuple[list[str], str]:
    """The lines without quotes and padding, and the character that then parts their cells."""
    lines = list(map(str.rstrip, lines, repeat(delimiter and f"{delimiter} \t\xa0")))
    text, mark = "\n".join(["", *lines]), delimiter or " "
    padded = " " in text and any(pair in text for pair in (f" {mark}", f"{mark} ", "\n "))
    if text.isascii() and not padded and not any(c in text for c in _SPECIAL if c != mark):
        return lines, mark
    rows = (
        _split_quoted(line, delimiter, number) if '"' in line else line.split(delimiter)
        for number, line in zip(numbers.tolist(), lines, strict=True)
    )
    return ["\0".join(map(str.strip, row)) for row in rows], "\0"


def _split_quoted(line: str, delimiter: str | None, number: int) -> list[str]:
    text = line if delimiter else line.replace("\t", " ").strip()
    try:
        row = next(csv.reader([text + "\n"], delimiter=delimiter or " ", skipinitialspace=True))
    except csv.Error as error:
        raise ValueError(f"line {number} has a {error}; take its quotes out") from None
    if row[-1].endswith("\n"):
        raise ValueError(
            f"line {number} ({excerpt(line)}) leaves a quote open; take the line break out of "
            "that cell, or fetch the file again if it is truncated"
        )
    while len(row) > 1 and not row[-1].strip():
        row.pop()
    return row


def _check_last_number(table: Table) -> None:
    """Refuse a last number that stops short of the fixed format of those above it."""
    rows = table.below(max(len(table) // 3, len(table) - _SAMPLE))
    *above, last = map(_DECIMALS.fullmatch, rows.column(rows.widths[-1] - 1))
    tails = [match[1] or "" if match else "" for match in above]
    if not last or len(tails) < 3 or len(set(map(len, tails))) > 1:
        return
    padded = any(re.search(r"\d0$|[eE]", tail) for tail in tails)
    if len(last[1] or "") < len(tails[0]) and (padded or len(tails) >= _BEYOND_CHANCE):
        raise ValueError(
            f"it stops in line {table.lines[-1]} at {excerpt(last[0])}, which has fewer digits "
            "than the numbers above; fetch it again if it is truncated, or else end it with a "
            "line break"
        )
