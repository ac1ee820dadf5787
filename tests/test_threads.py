import _thread
import io
import multiprocessing
import sys
import threading
import time
import types

import numpy as np
import pytest

import spinnet as sn
from spinnet._threads import run_tasks
from spinnet.graphs.adjacency import is_networkx

NET = sn.Hopfield(sn.random_patterns(10, 200, seed=1))


def endless(rng=None):
    sn.sample(NET, 1.0, 0, burn_in=10**13, replicas=2, seed=rng)


def energy_after_sampling(seed):
    return sn.sample(NET, 1.0, 2000, replicas=4, seed=seed, threads=2).energy[-1]


@pytest.mark.parametrize("work", [endless, lambda: sn.scan(endless, {}, samples=3)])
def test_ctrl_c_ends_endless_work_and_leaves_the_model_sound(work):
    before, threads = energy_after_sampling(1), set(threading.enumerate())
    sn.scan(lambda rng: {}, {})  # its imports are done before the clock starts
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        work()
    for thread in set(threading.enumerate()) - threads:
        thread.join()
    assert np.array_equal(energy_after_sampling(1), before)


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_a_forked_process_samples_the_same():
    here = energy_after_sampling(1)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert np.array_equal(pool.apply(energy_after_sampling, (1,)), here)


@pytest.mark.parametrize("terminal", [True, False])
def test_the_progress_bar_shows_in_a_terminal_and_not_in_a_log(terminal, monkeypatch):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", stream)
    run_tasks(lambda items, monitor: time.sleep(1.5), 1, 1, label="waiting")
    assert ("waiting" in stream.getvalue()) == terminal


def test_a_library_that_another_thread_is_still_importing_does_no_harm(monkeypatch):
    for name in "scipy.sparse", "networkx":
        monkeypatch.setitem(sys.modules, name, types.ModuleType(name))
    assert sn.Ising([[0, 1], [1, 0]]).energy([1, 1]) == -1
    assert not is_networkx(np.ones((2, 2)))
