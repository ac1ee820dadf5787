"""Wherever tasks run, and in whatever parts, the numbers are those of one thread."""

import _thread
import multiprocessing
import os
import signal
import threading
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
import xarray as xr
from threadpoolctl import threadpool_info, threadpool_limits

import spinnet as sn
from spinnet._threads import usable_threads
from spinnet.cli import main

SMALL = {"n": 60, "samples": 2}
STUDIES = {
    "phase_diagram": (SMALL | {"alpha": [0.05, 0.2], "T": [0, 0.5]}, {"sweeps": 20}),
    "capacity": (SMALL | {"T": 0.2}, {"patterns": partial(sn.random_patterns, activity=0.4)}),
    "basins": (SMALL | {"alpha": 0.05, "rule": ["hebb", "storkey"]}, {"trials": 3}),
    "damage": (SMALL | {"amount": [0, 0.5], "alpha": 0.05}, {"kind": "clip"}),
    "modularity": (SMALL | {"modules": 2, "degree": 9, "r": [0.1, 1], "p": 2}, {"degree": 8}),
    "edwards_anderson": ({"L": [2, 3], "T": [1, 2], "samples": 3, "sweeps": 16}, {"T": [1, 3]}),
    "ferromagnet": ({"L": [4, 6], "T": [2, 3], "samples": 2, "sweeps": 50}, {"dim": 1}),
    "sherrington_kirkpatrick": (SMALL | {"J0": [0, 1], "T": [1, 2], "sweeps": 8}, {"h": 0.1}),
}


@pytest.fixture(scope="module")
def processes():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENBLAS_NUM_THREADS", "2")
        with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
            yield pool


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_in_shards_on_processes_equals_one_thread(name, processes, tmp_path):
    options, change = STUDIES[name]
    study = partial(getattr(sn.studies, name), **options)
    expected = study(seed=1, threads=1)
    assert study(seed=1, executor=processes, store=tmp_path, shard=(0, 2)) is None
    xr.testing.assert_identical(study(store=tmp_path), expected)
    with pytest.raises(ValueError, match=rf"other settings: (.*; )?{next(iter(change))} was"):
        study(**change, store=tmp_path)


def test_another_graph_or_rule_is_refused(tmp_path):
    study = partial(sn.studies.phase_diagram, alpha=0.05, T=0, samples=1, store=tmp_path)
    graph = partial(sn.graphs.random_regular, 60, 8)
    study(graph=graph(seed=1))
    study(graph=graph(seed=1).adjacency.toarray(), samples=2)
    with pytest.raises(ValueError, match="graph was"):
        study(graph=graph(seed=2))
    with pytest.raises(ValueError, match="rule was 'hebb'"):
        study(graph=graph(seed=1), rule=lambda patterns, graph: np.zeros((60, 60)))


def test_a_command_gathers_its_shards(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    line = ["capacity", "-n", "60", "-T", "0.2", "--samples", "3"]
    assert main([*line, "--shard", "0/2"]) == main([*line, "--shard", "1/2", "--threads", "1"]) == 0
    (store,) = tmp_path.iterdir()
    assert len(list(store.glob("*/*.npz"))) == 3
    assert main(line) == 0 and not store.exists()
    result = sn.io.load("capacity.nc")
    xr.testing.assert_identical(result, sn.studies.capacity([60], 0.2, 3, seed=result.seed))
    assert main([*line, "--store", "kept", "--seed", "1"]) == 0
    assert main([*line, "--store", "kept", "--sweeps", "8"]) == 2
    assert "sweeps was 200 and is now 8" in capsys.readouterr().err


def test_many_quick_tasks_travel_in_batches_and_each_on_one_thread(processes):
    def look(rng, a):
        pools = threadpool_info() if a == 0 else []
        blas = [each["num_threads"] for each in pools if each["user_api"] == "blas"]
        return {"u": rng.random(), "threads": max([usable_threads(None), *blas])}

    result = sn.scan(look, {"a": range(3000)}, seed=1, executor=processes)
    with threadpool_limits(2, "blas"):
        xr.testing.assert_identical(result, sn.scan(look, {"a": range(3000)}, seed=1, threads=1))
    assert (result["threads"] == 1).all()


def test_a_failure_in_a_worker_keeps_its_type_its_traceback_and_the_rest(processes, tmp_path):
    with pytest.raises(ZeroDivisionError) as caught:
        grid = {"a": range(-2500, 3)}
        sn.scan(lambda rng, a: {"x": 1 / a}, grid, executor=processes, store=tmp_path)
    assert "{'a': 0}" in caught.value.__notes__[0] and "2,502 are kept" in caught.value.__notes__[1]
    assert "<lambda>" in str(caught.value.__cause__)


def test_a_worker_that_imports_other_numbers_objects(tmp_path, monkeypatch):
    (tmp_path / "constants.py").write_text("K = 1")
    monkeypatch.syspath_prepend(tmp_path)
    import constants

    constants.K = 2
    with (
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
        pytest.raises(ValueError, match=r"constants\.K is 2, but 1 in a worker"),
    ):
        sn.scan(lambda rng: {"x": constants.K}, {}, executor=pool)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_pool_that_breaks_ends_the_scan():
    with ProcessPoolExecutor(1) as pool, pytest.raises(BrokenExecutor):
        sn.scan(lambda rng: os._exit(1), {}, samples=3, executor=pool)


def test_ctrl_c_frees_the_workers():
    net = sn.Hopfield(sn.random_patterns(10, 200, seed=1))
    endless = partial(sn.sample, net, 1.0, 0, burn_in=10**13)
    with ThreadPoolExecutor(2) as pool, pytest.raises(KeyboardInterrupt):
        threading.Timer(0.3, _thread.interrupt_main).start()
        sn.scan(lambda rng: endless(), {}, samples=50, executor=pool)


def test_dask_survives_the_death_of_a_worker(tmp_path):
    distributed = pytest.importorskip("distributed")
    fuse, parent = tmp_path / "fuse", os.getpid()

    def patterns(p, n, seed):
        if p == 6 and os.getpid() != parent and not fuse.exists():
            fuse.touch()
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
        return sn.random_patterns(p, n, seed=seed)

    study = partial(sn.studies.phase_diagram, 60, [0.05, 0.1, 0.2], [0, 0.5], patterns=patterns)
    cluster = distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None,
        local_directory=str(tmp_path),
    )  # fmt: skip
    with cluster, distributed.Client(cluster) as client:
        result = study(seed=1, executor=client.get_executor(), store=tmp_path / "store")
    assert fuse.exists()
    xr.testing.assert_identical(result, study(seed=1, threads=1))
