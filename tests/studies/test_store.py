"""A store keeps what is finished, and never mixes the numbers of different settings."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import xarray as xr

import spinnet as sn

GRID = {"a": [1, 2, 3], "b": ["x", "y"]}
CALLS = []
SIZE = 3


def draw(rng, a, b="", scale=1):
    CALLS.append((a, b))
    return {"u": scale * rng.random(SIZE), "file": a, "∂ odd/name": rng.random() < 0.5}


def calls_of(*arguments, **options):
    CALLS.clear()
    result = sn.scan(*arguments, **options)
    return result, len(CALLS)


def task_files(store):
    return sorted(store.glob("seed-*/[!.]*.npz"))


def test_a_second_call_does_only_what_is_missing_with_the_stores_seed(tmp_path):
    first, calls = calls_of(draw, GRID, store=tmp_path)
    assert calls == 6
    again, calls = calls_of(draw, GRID, store=str(tmp_path))
    assert calls == 0
    xr.testing.assert_identical(again, first)
    assert [x.dtype for x in again.values()] == [x.dtype for x in first.values()]

    larger = {"b": ["y", "x"], "a": [4, 3, 2, 1]}
    grown, calls = calls_of(draw, larger, samples=2, store=tmp_path)
    assert calls == 16 - 6
    xr.testing.assert_identical(grown, sn.scan(draw, larger, samples=2, seed=first.attrs["seed"]))


def test_points_that_share_their_disorder_are_kept_apart(tmp_path):
    for _ in range(2):
        result = sn.scan(draw, GRID, common="a", seed=1, store=tmp_path)
        xr.testing.assert_identical(result, sn.scan(draw, GRID, common="a", seed=1))


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"seed": 2}, "seed was 1 and is now 2"),
        ({"common": "a"}, r"common was \(\) and is now \('a',\)"),
        ({"grid": {"a": [1]}}, "the grid's names was"),
        ({"function": partial(draw, scale=2)}, "scale was 1 and is now 2"),
        ({"function": lambda rng, a, b: draw(rng, -a, b)}, "was draw, .* gives another result"),
    ],
)
def test_other_settings_are_refused_by_name(change, named, tmp_path):
    call = {"function": draw, "grid": GRID, "seed": 1, "store": tmp_path}
    first = sn.scan(**call)
    with pytest.raises(ValueError, match=named):
        sn.scan(**call | change)
    xr.testing.assert_identical(sn.scan(**call), first)


def test_what_a_function_reads_from_outside_is_a_setting(tmp_path, monkeypatch):
    weights, options = np.arange(1000), {"shift": 0}

    def outer(rng, a):
        return {"v": draw(rng, a)["u"] * weights.sum() + options["shift"]}

    sn.scan(outer, {"a": 1}, store=tmp_path)
    with monkeypatch.context() as patch, pytest.raises(ValueError, match="draw: SIZE was 3 and"):
        patch.setitem(globals(), "SIZE", 4)
        sn.scan(outer, {"a": 1}, store=tmp_path)
    options["shift"] = 1
    with pytest.raises(ValueError, match=r"options\['shift'\] was 0 and is now 1"):
        sn.scan(outer, {"a": 1}, store=tmp_path)
    weights[500] += 1
    with pytest.raises(ValueError, match="weights was ndarray"):
        sn.scan(outer, {"a": 1}, store=tmp_path)


def test_a_counter_is_no_setting(tmp_path):
    count = 0

    def counting(rng, a):
        nonlocal count
        count += 1
        return {"a2": a * a}

    for last in 2, 3, 4:
        sn.scan(counting, {"a": range(last)}, store=tmp_path, threads=1)
    assert count == 4


def test_what_the_tasks_change_is_still_watched(tmp_path):
    tables = {"scale": 1}

    def cached(rng, a):
        return {"u": tables.setdefault(a, tables.get("scale") * a)}

    sn.scan(cached, {"a": [1, 2]}, store=tmp_path)
    tables = {"scale": 2}
    with pytest.raises(ValueError, match="tables was"):
        sn.scan(cached, {"a": [1, 2, 3]}, store=tmp_path)


def test_failures_are_reported_the_rest_is_kept_and_a_mended_function_goes_on(tmp_path):
    def faulty(rng, a, b):
        return draw(rng, a, b) | {"ratio": 1 / (a - 2)}

    def mended(rng, a, b):
        return draw(rng, a, b) | {"ratio": 1 / (a - 2) if a != 2 else np.inf}

    with pytest.raises(ZeroDivisionError) as caught:
        sn.scan(faulty, GRID, seed=1, store=tmp_path)
    first, second, summary = caught.value.__notes__
    assert "{'a': 2, 'b': 'x'}, sample 0" in first and "{'a': 2, 'b': 'y'}" in second
    assert summary.startswith("2 of the tasks failed, and 4 are kept")
    result, calls = calls_of(mended, GRID, store=tmp_path)
    assert calls == 2 + 4  # the missing ones, and the others to show that nothing else changed
    xr.testing.assert_identical(result, sn.scan(mended, GRID, seed=1))
    assert calls_of(mended, GRID, store=tmp_path)[1] == 0


def test_a_store_in_which_nothing_worked_takes_other_settings(tmp_path):
    with pytest.raises(TypeError):
        sn.scan(partial(draw, scale=None), GRID, seed=1, store=tmp_path)
    assert sn.scan(draw, GRID, seed=2, store=tmp_path).attrs["seed"] == 2


def test_a_task_that_misses_a_file_has_failed_like_any_other(tmp_path):
    def read(rng, name):
        return {"size": len((tmp_path / name).read_text())}

    (tmp_path / "right").write_text("abc")
    with pytest.raises(FileNotFoundError):
        sn.scan(partial(read, name="wrong"), {}, store=tmp_path / "store")
    assert sn.scan(partial(read, name="right"), {}, store=tmp_path / "store")["size"].item() == 3


def test_a_task_file_that_is_cut_or_changed_anywhere_is_redone_or_right(tmp_path):
    expected = sn.scan(draw, {"a": 1}, store=tmp_path)
    (path,) = task_files(tmp_path)
    whole, rng = path.read_bytes(), np.random.default_rng(1)
    for place in [0, *rng.integers(len(whole), size=20)]:
        path.write_bytes(whole[:place])
        assert calls_of(draw, {"a": 1}, store=tmp_path)[1] == 1
        path.write_bytes(whole[:place] + bytes(8) + whole[place + 8 :])
        xr.testing.assert_identical(sn.scan(draw, {"a": 1}, store=tmp_path), expected)


def test_damaged_and_newer_settings_are_named_and_the_tasks_outlive_them(tmp_path):
    expected = sn.scan(draw, GRID, store=tmp_path)
    path = tmp_path / "spinnet-scan" / "settings.json"
    path.write_text(json.dumps({"format": 2}))
    with pytest.raises(ValueError, match="has format 2"):
        sn.scan(draw, GRID, store=tmp_path)
    path.write_text("{")
    with pytest.raises(ValueError, match=r"settings\.json is damaged"):
        sn.scan(draw, GRID, store=tmp_path)
    path.unlink()
    path.parent.rmdir()
    result, calls = calls_of(draw, GRID, store=tmp_path)
    assert calls == 0
    xr.testing.assert_identical(result, expected)


def test_a_store_of_format_1_still_opens(tmp_path):
    store = shutil.copytree(Path(__file__).parent / "format_1.store", tmp_path / "store")
    before = {path: path.read_bytes() for path in store.rglob("*.*")}
    ring = sn.graphs.lattice(40)
    result = sn.studies.phase_diagram(alpha=0.05, T=[0, 0.5], samples=1, graph=ring, store=store)
    assert {path: path.read_bytes() for path in store.rglob("*.*")} == before
    assert result.seed == 7 and result["overlap"].values.ravel() == pytest.approx([0.8375, 0.2525])


def test_shards_that_start_at_once_agree_on_a_seed_and_share_out_the_work(tmp_path):
    def shard(i):
        return sn.scan(pure, GRID, samples=3, store=tmp_path / "new", shard=(i, 20))

    def pure(rng, a, b):
        return {"u": rng.random()}

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(shard, range(20))) == [None] * 20
    written = {path: path.stat().st_mtime_ns for path in task_files(tmp_path / "new")}
    result = sn.scan(pure, GRID, samples=3, store=tmp_path / "new")
    assert len(written) == 18 and written == {path: path.stat().st_mtime_ns for path in written}
    xr.testing.assert_identical(result, sn.scan(pure, GRID, samples=3, seed=result.attrs["seed"]))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shard": (0, 2), "store": None}, "needs a store"),
        ({"shard": (2, 2)}, "count from 0 to 1"),
        ({"shard": "0/2"}, "must be a pair"),
        ({"executor": 4}, "must be a concurrent.futures.Executor"),
        ({"store": __file__}, "a store is a folder"),
    ],
)
def test_bad_options_are_named(options, message, tmp_path):
    with pytest.raises((ValueError, TypeError, OSError), match=message):
        sn.scan(draw, GRID, **{"store": tmp_path} | options)


@pytest.mark.skipif(sys.platform == "win32", reason="needs resource limits")
def test_a_disk_that_takes_no_more_leaves_the_earlier_tasks_whole(tmp_path):
    import resource

    sn.scan(draw, {"a": [1, 2]}, seed=1, store=tmp_path)
    before, limits = set(tmp_path.rglob("*")), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(OSError, match=r"cannot write to the store .* What it holds is whole"):
            sn.scan(draw, {"a": [1, 2, 3]}, store=tmp_path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert set(tmp_path.rglob("*")) == before
    assert calls_of(draw, {"a": [1, 2, 3]}, store=tmp_path)[1] == 1


KILLED = """
    import os, signal, sys, time
    import numpy as np
    import spinnet as sn

    def slow(rng, a):
        time.sleep(0.001)
        return {"u": rng.random(2000)}

    scan, store = sn.scan, sys.argv[1]
    for delay in np.random.default_rng(1).uniform(0, 0.06, 20):
        if not (child := os.fork()):
            scan(slow, {"a": range(100)}, samples=12, store=store, threads=2)
            os._exit(0)
        time.sleep(delay)
        os.kill(child, signal.SIGKILL)
        print(os.waitpid(child, 0)[1])
    result = scan(slow, {"a": range(100)}, samples=12, store=store)
    assert result.identical(scan(slow, {"a": range(100)}, samples=12, seed=result.seed, threads=8))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_twenty_kills_at_random_moments_change_nothing(tmp_path):
    command = [sys.executable, "-c", textwrap.dedent(KILLED), tmp_path]
    assert subprocess.check_output(command, text=True).split().count("9") >= 10


def test_a_killed_command_continues_and_tidies_up(tmp_path):
    line = "phase-diagram -n 200 --alpha 0.05 -T 0.5 --samples 150 --sweeps 2000 --threads 1"
    command = [sys.executable, "-m", "spinnet", *line.split()]
    settings = {
        "cwd": tmp_path,
        "env": os.environ | {"PYTHONPATH": str(Path(sn.__file__).parents[1])},
    }
    with subprocess.Popen(command, **settings) as process:
        while process.poll() is None and not list(tmp_path.glob("*.progress/seed-*/[!.]*")):
            time.sleep(0.01)
        process.kill()
    (folder,) = tmp_path.glob("*.progress/seed-*")
    assert "continuing from" in subprocess.check_output(command, text=True, **settings)
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".nc", ".png"]
    seed = int(folder.name.removeprefix("seed-"))
    expected = sn.studies.phase_diagram(200, 0.05, 0.5, 150, sweeps=2000, seed=seed)
    xr.testing.assert_identical(sn.io.load(tmp_path / "phase-diagram.nc"), expected)
