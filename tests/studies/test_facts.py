"""A store sees a setting however a script holds it, and is not put off by what is none."""

import sys
import textwrap
import types

import numpy as np
import pytest

import spinnet as sn
from spinnet.cli import main

PRELUDE = """
import argparse, dataclasses, enum, functools, threading
import networkx as nx, numpy as np, spinnet as sn
"""
# Each defines `read`, which gives a number that depends on @.
HOLDERS = {
    "dict": "P = {'x': @}; read = lambda: P['x']",
    "keywords": "P = {'x': @}; read = lambda: dict(**P)['x']",
    "beside a lambda and a lock": "P = [@, lambda: 0, threading.Lock()]; read = lambda: P[0]",
    "namespace": "args = argparse.Namespace(x=@); read = lambda: args.x",
    "text": "name = 'x' * @; read = lambda: len(name)",
    "set": "P = {'s': {'a', 'b' * @}}; read = lambda: len(max(P.get('s')))",
    "literal": "read = lambda: @",
    "table of functions": "K = @; F = {'a': lambda: K}; read = lambda: F[min(F)]()",
    "partial": "read = functools.partial(lambda x: x, @)",
    "annotated": "def read(x: OnlyForTypeCheckers = @): return x",
    "class": "class Base: x = @\nclass Sim(Base): pass\nread = lambda: Sim().x",
    "property": "class Sim:\n @property\n def x(self): return @\nsim = Sim(); read = lambda: sim.x",
    "slots": "@dataclasses.dataclass(slots=True)\nclass Sim:\n x: int\n"
    " def __call__(self): return self.x\nread = Sim(@)",
    "enum": "E = enum.Enum('E', 'a b'); e = E(@); read = lambda: e.value",
    "model": "net = sn.Ising([[0, @], [@, 0]]); read = lambda: net.J[0, 1]",
    "networkx": "G = nx.path_graph(@); read = lambda: len(G)",
    "linked objects": "N = [argparse.Namespace(x=@) for _ in range(3000)]; read = lambda: N[5].x\n"
    "for k, node in enumerate(N): node.near = N[k - 1], N[k - 2]",
    "module": "import helper; helper.K = @; read = lambda: helper.K",
    "inner import": "import helper; helper.K = @\ndef read():\n from helper import K\n return K",
    "changed in place": "W = np.array([@, 3.0])\ndef read():\n W[:] /= W.sum()\n return W[0]",
}


@pytest.fixture
def script(monkeypatch):
    monkeypatch.setitem(sys.modules, "helper", types.ModuleType("helper"))

    def run(text, **options):
        names = {"__name__": "__main__"}
        exec(PRELUDE + textwrap.dedent(text), names)
        return sn.scan(names["task"], {"a": range(20)}, seed=1, threads=1, **options)

    return run


@pytest.mark.parametrize("holder", HOLDERS)
def test_a_setting_that_shows_at_one_point_alone_is_seen(holder, script, tmp_path):
    def text(value):
        source = HOLDERS[holder].replace("@property", "§").replace("@data", "¶")
        source = source.replace("@", value).replace("§", "@property").replace("¶", "@data")
        return source + "\ntask = lambda rng, a: {'y': read() if a == 7 else 0.0}"

    first = script(text("1"), store=tmp_path)
    written = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.npz")}
    assert script(text("1"), store=tmp_path).identical(first)
    assert written == {path: path.stat().st_mtime_ns for path in written}
    with pytest.raises(ValueError, match="other settings"):
        script(text("2"), store=tmp_path)


def test_a_comment_above_an_annotated_class_changes_nothing(script, tmp_path):
    text = "@dataclasses.dataclass\nclass Sim:\n x: int = 3\ntask = lambda rng, a: {'y': Sim().x}"
    first = script(text, store=tmp_path)
    assert script("# a remark\n" + text, store=tmp_path).identical(first)


def test_edited_code_is_tried_where_the_result_has_not_saturated(script, tmp_path):
    script("task = lambda rng, a: {'y': np.clip(a - 8.5, 0, 1)}", store=tmp_path)
    with pytest.raises(ValueError, match=r"\{'a': 9\}, sample 0 gives another result"):
        script("task = lambda rng, a: {'y': np.sqrt(np.clip(a - 8.5, 0, 1))}", store=tmp_path)


def test_shards_may_differ_in_what_the_function_does_not_read(script, tmp_path):
    text = "args = argparse.Namespace(x=3, shard={}); task = lambda rng, a: dict(y=a * args.x)"
    for shard in range(30):
        script(text.format(shard), store=tmp_path, shard=(29 - shard, 30))
    assert np.array_equal(script(text.format(None), store=tmp_path)["y"][:, 0], 3 * np.arange(20))


def test_other_code_cannot_join_a_job_that_has_finished_nothing_yet(script, tmp_path):
    script("task = lambda rng, a: {'y': a}", store=tmp_path, shard=(25, 30))
    with pytest.raises(ValueError, match="other settings"):
        script("task = lambda rng, a: {'y': -a}", store=tmp_path, shard=(0, 30))


def test_after_a_failure_a_value_may_be_mended_unless_it_changes_the_rest(script, tmp_path):
    text = "bad, k = {}, {}; task = lambda rng, a: dict(y=k * a // (a != bad))"
    with pytest.raises(ZeroDivisionError):
        script(text.format(7, 1), store=tmp_path)
    with pytest.raises(ValueError, match="k was 1 and is now 2"):
        script(text.format(-1, 2), store=tmp_path)
    assert np.array_equal(script(text.format(-1, 1), store=tmp_path)["y"][:, 0], np.arange(20))


def test_twin_commands_share_neither_a_store_nor_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    line, save = "phase-diagram -n 50 --alpha 0.1 -T 0", sn.io.save

    def after_a_twin(*arguments):
        monkeypatch.setattr(sn.io, "save", save)
        assert main(line.split()) == 0
        save(*arguments)

    monkeypatch.setattr(sn.io, "save", after_a_twin)
    assert main(line.split()) == 0
    seeds = {sn.io.load(path).seed for path in tmp_path.glob("*.nc")}
    assert len(seeds) == 2 and len(list(tmp_path.iterdir())) == 4
