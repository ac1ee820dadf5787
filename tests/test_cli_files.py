"""The commands on untidy files, odd names and a closed pipe."""

import os
import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import spinnet as sn
from spinnet.cli import main

NAMES = ["$x$", "a$b", "_hidden", "007", "1e5", "NA", "nan", "=SUM(A1)", "True", "Ωμέγα"]
RING = "".join(f"{a},{b},1\n" for a, b in zip(NAMES, NAMES[1:] + NAMES[:1], strict=True))


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(text):
    Path("mine.csv").write_text(text, "utf-8")


class Read(Exception):
    """The file was accepted."""


@pytest.mark.parametrize(
    ("command", "text"),
    [
        *(
            (command, text)
            for command in ("frustration", "capacity --symmetrize --graph")
            for text in ("0 2\n1 0", "x y\na b", "a;b;1,250", "a,b,1\nA,c,1")
        ),
        ("novelty", "01/02/2024,1\n01/03/2024,2"),
        ("novelty", "24-01-15,1\n24-01-16,2"),
        ("novelty", '2024-01-01,"1,234"'),
        ("recall", "0 1 1 0 1\n1 1 0 0 1\n\n1 0 1 0 1\n0 0 1 1 1"),
    ],
)
def test_each_flag_that_a_doubt_names_settles_it(command, text, capsys, monkeypatch):
    def stop(*_, **__):
        raise Read

    for study in "capacity", "novelty", "recall":
        monkeypatch.setattr(sn.studies, study, stop)
    monkeypatch.setattr(sn.frustration, "index", stop)
    write(text)
    assert main([*command.split(), "mine.csv"]) == 2
    advice = capsys.readouterr().err.partition("; pass ")[2]
    flags = re.findall(r"--[\w-]+(?: (?:[.,]|\dx\d|edges|matrix)(?!\w))?", advice)
    assert len(flags) == 2 and "=" not in advice
    for flag in flags:
        with pytest.raises(Read):
            main([*command.split(), "mine.csv", *flag.split()])


def test_names_of_nodes_are_printed_and_saved_as_they_are(capsys):
    write(RING)
    assert main(["frustration", "mine.csv"]) == 0
    assert f"(10): {', '.join(NAMES)}\n" in capsys.readouterr().out
    sn.io.save("graph.nc", sn.graphs.Graph(sn.io.read_graph("mine.csv"), modules=NAMES))
    graph = sn.io.load("graph.nc")
    assert (graph.names, sorted(graph.module_names)) == (tuple(NAMES), sorted(NAMES))


def test_names_of_patterns_are_printed_and_saved_as_they_are(capsys):
    write(pd.DataFrame(sn.random_patterns(len(NAMES), 64, seed=1), NAMES).to_csv())
    assert main(["recall", "mine.csv", "--seed", "1"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()[2:12]] == NAMES
    assert sn.io.load("recall.nc")["name"].values.tolist() == NAMES


def test_names_of_columns_are_printed_and_saved_as_they_are(capsys):
    values = np.random.default_rng(0).uniform(1, 2, (200, len(NAMES)))
    table = pd.DataFrame(values, pd.date_range("2000", periods=200, name="date"), NAMES)
    write(table.assign(empty=np.nan).to_csv())
    assert main(["novelty", "mine.csv"]) == 0
    assert ", ".join(NAMES) in capsys.readouterr().out
    assert sn.io.load("novelty.nc")["column"].values.tolist() == [*NAMES, "empty"]


def test_a_closed_pipe_or_an_ascii_terminal_is_no_mistake_and_loses_no_file(capsys, monkeypatch):
    write(RING)
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w", encoding="ascii") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        assert main(["frustration", "mine.csv"]) == 0
    assert not capsys.readouterr().err
    assert Path("frustration.png").exists() and Path("frustration.nc").exists()
