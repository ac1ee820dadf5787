"""The disk cache of compiled kernels stays right whatever else is going on."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork")

# Each process compiles one kernel for types of its own, and then meets the others' in the cache.
RACE = """
import multiprocessing, resource, sys
import numpy as np
from spinnet.kernels.bits import all_dot_products

def dot(dtype):
    out, words = np.zeros((1, 1), dtype), np.array([[7]], np.uint64)
    all_dot_products(words, words - np.uint64(1), 3, out)
    return out.item()

if sys.argv[1] == "full":
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
    print(dot("i2"))
else:
    with multiprocessing.get_context("fork").Pool(4) as pool:
        print(*pool.map(dot, ["i2", "f8", "i2", "f4"], 1), *map(dot, ["i2", "f8", "f4"]))
"""


def answers(mode, cache):
    settings = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    output = subprocess.check_output([sys.executable, "-c", RACE, mode], env=settings, text=True)
    return list(map(float, output.split()))


def test_many_can_start_at_once_on_a_cold_cache(tmp_path):
    assert answers("race", tmp_path) == [1] * 7
    assert len(list(tmp_path.rglob("*.nbi"))) == len(list(tmp_path.rglob("*.nbc"))) == 3


def test_a_full_disk_costs_only_the_cache(tmp_path):
    assert answers("full", tmp_path) == [1]


# The compiler is held up once, at a point where a KeyboardInterrupt would be swallowed.
HELD_UP = """
import _thread, contextlib, multiprocessing, sys, threading, time
import numpy as np
from spinnet.kernels import compiler
from spinnet.kernels.bits import all_dot_products

def dot(_=None):
    out, words = np.zeros((1, 1)), np.array([[7]], np.uint64)
    all_dot_products(words, words - np.uint64(1), 3, out)
    return out.item()

def held_up():
    compiler._fingerprint = original
    with contextlib.suppress(KeyboardInterrupt):
        entered.set()
        if sys.argv[1] == "interrupt":
            _thread.interrupt_main()
        time.sleep(0.3)
    return original()

entered, original, compiler._fingerprint = threading.Event(), compiler._fingerprint, held_up
if sys.argv[1] == "interrupt":
    try:
        dot()
    except KeyboardInterrupt:
        print(dot())
else:
    threading.Thread(target=dot).start()
    entered.wait()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        print(pool.apply_async(dot).get(120))
"""


@pytest.mark.parametrize("event", ["interrupt", "fork"])
def test_compiling_survives(event):
    assert subprocess.check_output([sys.executable, "-c", HELD_UP, event], text=True) == "1.0\n"
