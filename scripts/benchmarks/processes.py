"""Work in a fresh process, start-up included."""

import subprocess
import sys
from collections.abc import Callable
from typing import NamedTuple

# A child's peak starts from its parent's, so a small process stands between.
_WATCHER = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-c", sys.argv[1]], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Peak(NamedTuple):
    gigabytes: float


def python(*arguments: str) -> Callable[[], str]:
    return lambda: subprocess.check_output([sys.executable, *arguments], text=True)


def peak_of(code: str) -> Callable[[], Peak]:
    run = python("-c", _WATCHER, f"import numpy as np, spinnet as sn\n{code}")
    return lambda: Peak(int(run().split()[-1]) * (1 if sys.platform == "darwin" else 1024) / 1e9)
