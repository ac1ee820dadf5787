"""How a run's chains are shared out among flocks."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import NamedTuple

import numpy as np

from spinnet.kernels.flock import Flock


class Job(NamedTuple):
    """What decides the kernel. A run's length must not, or it could not be continued exactly."""

    update: str
    order: str
    free: np.ndarray
    temperatures: np.ndarray  # (K,)
    chains: int
    together: int  # consecutive chains that must share a flock


class Fleet(NamedTuple):
    lend: Callable[[], AbstractContextManager[Flock]]  # a flock for one thread
    size: int  # its chains: a multiple of `together`
    unit: float  # the energy that its 1 stands for
    sweep_seconds: float  # a guess, for one chain
    clusters: np.ndarray | None = None  # (K,): in a sweep of Wolff's update
