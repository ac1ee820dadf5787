"""Random tables, saved in random ways, read back as they were, and damaged ones fail clearly."""

import re
from dataclasses import dataclass
from datetime import datetime

import numpy as np
import pandas as pd
import pytest

import spinnet as sn

ROUNDS = 40
NAMES = ["$x$", "a$b", "_hidden", "007", "1e5", "NA", "nan", "=SUM(A1)", "True", "Ωμέγα", "東京"]
NAMES += ["New York", "Doe, J.", 'the "hub"', "a;b", "#tag", "5%", "e", "Émile"]
DATES = ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%b-%y", "%d %B %Y"]
DATES += ["%b %d, %Y", "%A, %d %b %Y", "%Y%m%d", "%d.%m.%y", "%m/%d/%y", "%Y-%m-%dT%H:%M:%S"]
TITLES = ["Results", "My lab notes", "Export of run 12, second try", "Saved 2024-05-01"]


def pick(rng, options):
    return options[rng.integers(len(options))]


@dataclass
class Style:
    """One of the ways in which people save a table."""

    rng: np.random.Generator

    def __post_init__(self):
        self.delimiter, self.date = pick(self.rng, ",;\t "), pick(self.rng, DATES)
        self.marks = pick(self.rng, [".", ",", ".,", ",.", ",\xa0", ".'"])
        self.case = pick(self.rng, [str, str.upper, str.lower])
        self.quote_all = self.rng.random() < 0.2

    def text(self, header, rows):
        rng, end = self.rng, pick(self.rng, ["\n", "\r\n"])
        pad = pick(rng, ["", "", " "])
        lines = [(pad + self.delimiter + pad).join(map(self.cell, row)) for row in rows]
        if header:
            lines.insert(0, self.delimiter.join(map(self.cell, header)))
            lines[:0] = [pick(rng, TITLES)] * rng.integers(2)
        lines = [line + pick(rng, ["", self.delimiter]) for line in lines]
        for extra in "# a remark, of 2 parts", "% another", pick(rng, ["", 3 * self.delimiter]):
            if rng.random() < 0.4:
                lines.insert(rng.integers(len(lines) + 1), extra)
        return pick(rng, ["", "\ufeff"]) + end.join(lines) + pick(rng, ["", end, 2 * end])

    def cell(self, value):
        if isinstance(value, float):
            grouped = f"{value:,.2f}"
            value = grouped.translate({ord("."): self.marks[0], ord(","): self.marks[1:]})
        elif isinstance(value, datetime):
            value = self.case(f"{value:{self.date}}")
        text = str(value)
        spaced = self.delimiter == " " and "\xa0" in text
        if self.quote_all or spaced or set(text) & {self.delimiter, '"', "#"}:
            return '"' + text.replace('"', '""') + '"'
        return text


def some_names(rng, count):
    return [NAMES[k] for k in rng.permutation(len(NAMES))[:count]]


def amounts(rng, *shape):
    return np.round(rng.choice([-1, 1], shape) * 10 ** rng.uniform(-1, 6, shape), 2)


def raster(rng, style):
    up = rng.random((rng.integers(5, 12), rng.integers(3, 9))) < 0.5
    spelt = pick(rng, [(0, 1), (-1, 1), (-1.0, 1.0), (style.case("False"), style.case("True"))])
    header = pick(rng, [None, [style.case(f"Cell{k}") for k in range(up.shape[1])]])
    text = style.text(header, [[spelt[spin] for spin in row] for row in up.tolist()])
    return text, lambda path: (sn.io.read_spins(path) > 0).tolist(), up.tolist()


def named_patterns(rng, style):
    spins = rng.choice([-1, 1], (rng.integers(2, 8), rng.integers(4, 9))).tolist()
    names = some_names(rng, len(spins))
    header = [style.case("Name"), *(f"x{k}" for k in range(len(spins[0])))]
    text = style.text(header, [[name, *row] for name, row in zip(names, spins, strict=True)])

    def read(path):
        found = sn.io.read_patterns(path)
        return found.patterns.tolist(), list(found.names)

    return text, read, (spins, names)


def edge_list(rng, style):
    n = rng.integers(5, 9)
    nodes = pick(rng, [some_names(rng, n), [str(k) for k in range(1, n + 1)]])
    pairs = [(nodes[k], nodes[(k + step) % n]) for step in (1, 2) for k in range(n)]
    weights = amounts(rng, len(pairs)).tolist()
    header = pick(rng, [None, [style.case(name) for name in ("Source", "Target", "Weight")]])
    text = style.text(header, [[*pair, w] for pair, w in zip(pairs, weights, strict=True)])

    def read(path):
        names, J = sn.io.read_names(path), sn.io.read_couplings(path).J.todok()
        return {frozenset([names[i], names[j]]): w for (i, j), w in J.items()}

    return text, read, dict(zip(map(frozenset, pairs), weights, strict=True))


def matrix(rng, style):
    n = rng.integers(5, 8)
    weights, names = (amounts(rng, n, n) * (1 - np.eye(n))).tolist(), some_names(rng, n)
    header, rows = None, weights
    if named := rng.random() < 0.5:
        header, rows = ["node", *names], [[a, *row] for a, row in zip(names, rows, strict=True)]

    def read(path):
        graph = sn.io.read_graph(path)
        return graph.adjacency.toarray().tolist(), graph.names

    return style.text(header, rows), read, (weights, tuple(names) if named else None)


def series(rng, style):
    first = pd.Timestamp("1935") + pd.Timedelta(days=rng.integers(30_000))
    dates = list(pd.date_range(first, periods=12, freq=pick(rng, ["3D", "7D", "100D"])))
    values, names = amounts(rng, 12, 3).tolist(), some_names(rng, 3)
    rows = [[date, *row] for date, row in zip(dates, values, strict=True)][:: pick(rng, [1, -1])]

    def read(path):
        table = sn.io.read_series(path)
        return list(table.index), table.to_numpy().tolist(), list(table)

    return style.text([style.case("Date"), *names], rows), read, (dates, values, names)


KINDS = [raster, named_patterns, edge_list, matrix, series]


@pytest.mark.parametrize("kind", KINDS)
def test_what_was_saved_is_read(kind, tmp_path):
    path = tmp_path / "mine.csv"
    for seed in range(ROUNDS):
        rng = np.random.default_rng(seed)
        text, read, expected = kind(rng, Style(rng))
        path.write_bytes(text.encode())
        assert read(path) == expected, text


def damage(rng, content):
    start, stop = sorted(rng.integers(len(content) + 1, size=2))
    junk = pick(
        rng, [*(bytes([byte]) for byte in b'\n\t ",;#%-.:09e\0\xff'), b"1e999", b"9" * 5000]
    )
    return pick(
        rng,
        [
            content[:stop],
            content[start:],
            content[:start] + content[stop:],
            content[:stop] + content[start:],
            content[:start] + junk + content[start:],
            content[:start] + junk + content[start + 1 :],
            content.replace(content[start : start + 1], junk[:5]),
        ],
    )


@pytest.mark.parametrize("kind", KINDS)
def test_damaged_text_is_read_or_refused_with_a_cause_and_a_mend(kind, tmp_path):
    path, refusals = tmp_path / "mine.csv", 0
    for seed in range(2 * ROUNDS):
        rng = np.random.default_rng(seed)
        text, read, _ = kind(rng, Style(rng))
        path.write_bytes(damage(rng, damage(rng, text.encode())))
        try:
            read(path)
        except ValueError as error:
            assert re.fullmatch(r".*mine.csv: .{10,200}; .{10,200}", str(error))
            refusals += 1
    assert refusals > ROUNDS / 2
