"""The main calls from several threads and from a forked pool, and Ctrl-C in a library's call."""

import _thread
import multiprocessing
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import spinnet as sn
from spinnet import _threads

PATTERNS = sn.random_patterns(10, 200, seed=1)
ROWS = sn.random_patterns(200, 6, seed=2)
needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="needs fork")


def new_models():
    glass = sn.spin_glass(sn.graphs.lattice((4, 4)), bonds="pm", seed=1)
    return sn.Hopfield(PATTERNS), glass, sn.boltzmann.RBM(3, epochs=2, seed=1).fit(ROWS)


def main_calls(models, seed):
    net, glass, rbm = models
    return [
        sn.relax(net, sn.corrupt(PATTERNS, 0.4, seed=seed), seed=seed).states,
        sn.sample(net, 0.5, 300, replicas=4, seed=seed).energy,
        sn.temper(glass, [1, 2], 300, seed=seed).energy,
        sn.anneal(glass, 50, seed=seed).states,
        sn.basins.volume(net, 200, seed=seed).stored,
        sn.exact.solve(glass, 1 + seed).correlations,
        sn.frustration.index(glass, seed=seed).state,
        sn.maxent.fit(ROWS[seed:]).theta,
        rbm.gibbs(ROWS, 20, seed=seed),
        sn.neural.MLP(3, epochs=3, seed=seed).fit(ROWS, ROWS[:, 0]).losses_,
        sn.scan(lambda rng: {"x": rng.random()}, {}, samples=3, seed=seed).x.values,
    ]


@pytest.fixture(scope="module")
def serial():
    return [main_calls(new_models(), seed) for seed in range(4)]


def in_child(function, arguments):
    with multiprocessing.get_context("fork").Pool(2) as pool:
        return pool.starmap_async(function, arguments).get(120)  # only a deadlock waits so long


def test_threads_that_share_fresh_models_get_the_serial_results(serial):
    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_equal(list(pool.map(main_calls, [new_models()] * 4, range(4))), serial)


@needs_fork
def test_a_forked_pool_gets_the_serial_results(serial):
    models = new_models()
    main_calls(models, 0)
    np.testing.assert_equal(in_child(main_calls, [(models, seed) for seed in range(4)]), serial)


def held_up(monkeypatch, owner, name, first=lambda: None):
    """Make the first call of `owner.name` deaf until the second of these events is set."""
    original, entered, released = getattr(owner, name), threading.Event(), threading.Event()

    def slow(*args, **options):
        if not entered.is_set():
            entered.set()
            first()
            released.wait(60)
        return original(*args, **options)

    monkeypatch.setattr(owner, name, slow)
    return entered, released


def packed_shape():
    return sn.Hopfield(PATTERNS).packed.by_spin.shape


@needs_fork
def test_a_fork_while_another_thread_fills_a_cached_property(monkeypatch):
    entered, released = held_up(monkeypatch, sn.models.packed, "transpose")
    thread = threading.Thread(target=packed_shape)
    thread.start()
    entered.wait()
    try:
        assert in_child(packed_shape, [()]) == [(1, 200)]
    finally:
        released.set()
        thread.join()


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("eigh", lambda: sn.Hopfield(PATTERNS, rule="pseudo-inverse").J),
        ("eigh", lambda: sn.maxent.fit(ROWS, "mean-field").theta),
        ("inv", lambda: sn.maxent.fit(ROWS).errors.J),
    ],
)
def test_ctrl_c_does_not_wait_for_a_factorisation(name, call, monkeypatch):
    before, left = call(), []
    monkeypatch.setattr(_threads, "WORTH_WATCHING", 0)  # as if the matrices were large

    def interrupt():
        left.append(threading.current_thread())
        _thread.interrupt_main()

    _, released = held_up(monkeypatch, np.linalg, name, interrupt)
    with pytest.raises(KeyboardInterrupt):
        call()
    assert left[0] is not threading.main_thread()
    assert left[0] in threading.enumerate()
    assert np.array_equal(call(), before)
    released.set()
    left[0].join()


LEAVING = """
import _thread, sys, time
from spinnet._aside import aside

def deaf():
    _thread.interrupt_main()
    time.sleep(0.4)
    print("ended")

try:
    aside(deaf, 10, "")
except KeyboardInterrupt:
    sys.exit()
"""


def test_a_normal_exit_waits_for_an_abandoned_call():
    assert subprocess.check_output([sys.executable, "-c", LEAVING], text=True) == "ended\n"
