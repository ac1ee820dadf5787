"""What a run asks of a way of sweeping.

A flock is a NamedTuple that holds the states of some chains, and defines these operations as
methods. What a chain does next depends only on its state, its number and the `Turn`, so a continued
run equals an unbroken one.
"""

from typing import Any, NamedTuple

import numpy as np

from spinnet.kernels.compiler import operation
from spinnet.kernels.store import copy

Flock = Any


class Turn(NamedTuple):
    """One sweep."""

    key: int
    first: int  # the number of the flock's first chain
    position: int  # in each chain's stream
    steady_sweeps: int  # from this one on, at the same temperatures
    sweeps_ahead: int  # that the flock will run in all, for later chains too
    metropolis: bool
    rough: bool  # it anneals, and records nothing, so very rare flips may be left out
    measured: bool  # whether the totals are wanted


class Tallies(NamedTuple):
    """One entry for each chain of the flock, in its unit of energy."""

    scales: np.ndarray  # T/2: the s_i h_i at which a flip has ΔE/T = 1. It may be 0 or inf
    energies: np.ndarray
    magnetizations: np.ndarray


@operation
def admit(flock: Flock, states: np.ndarray) -> None:
    """Take these states (chains, n) in place of any others."""
    raise NotImplementedError


@operation
def advance(flock: Flock, turn: Turn, tallies: Tallies, stop: np.ndarray) -> None:
    """Sweep each chain once at its scale, and fill in its totals. It may end early at `stop`."""
    raise NotImplementedError


@operation
def fetch(flock: Flock, chain: int, out: np.ndarray) -> None:
    """Copy out a chain's state; by default, from a row of `spins`."""
    copy(flock.spins[chain], out)
