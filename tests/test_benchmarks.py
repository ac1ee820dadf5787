"""The benchmark has a row for everything public, and its checks can fail. No row of it is run."""

import importlib
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def load(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "scripts" / "benchmarks")
    return importlib.import_module


def test_every_public_function_and_command_has_a_row(load):
    names = {row.name for row in load("rows").load() if not row.case.long}
    without_row = load("public").without_row
    assert without_row(names) == []
    some = {"anneal", "damage.cut", "graphs.Graph", "neural.STDP", "theory.sk.state", "spinnet fit"}
    assert set(without_row(names - some)) == some


def test_a_wrong_or_missing_rival_gives_no_ratio(load):
    harness, absent = load("harness"), load("peers").Peer("no_such_peer")

    def outcome(rival):
        race = harness.Race(lambda: 1, {"rival": rival}, load("agreement").close())
        row = harness.Row("", "", "", harness.case(), lambda: race)
        return load("measuring").run(row, rounds=0)

    right, wrong, missing = map(outcome, [lambda: 1, lambda: 1.001, lambda: absent.solve()])
    assert (right.rival, right.faults, right.missing) == ("rival", [], [])
    assert (wrong.rival, wrong.faults) == ("", ["the answer differs from that of rival"])
    assert (missing.rival, missing.faults, missing.missing) == ("", [], ["no_such_peer"])


def test_the_statistical_check_sees_a_shift(load):
    alike, (a, b) = load("agreement").Alike(0.01), np.random.default_rng(1).normal(size=(2, 400))
    assert alike(a, b)
    assert not alike(a, b + 0.5)
    assert not alike([1.0], [1.02])
