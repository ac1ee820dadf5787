"""What the dynamics asks of a model.

A store is a NamedTuple that holds one state, `spins`, with whatever makes its fields cheap. It
defines the operations below as methods, and `changing()`, which gives Python the arrays that change
with the state. All of its sums are exact, so its answers depend on the
state alone and never on the way there: a store is reused from run to run, two ways of storing one
model give one trajectory, and a continued run equals an unbroken one.
"""

from typing import Any

import numpy as np

from spinnet.kernels.compiler import inlined, operation

Store = Any


@operation
def field(store: Store, i: int) -> float:
    """The local field on spin i, in the store's unit. Flipping it costs 2 s_i times this."""
    raise NotImplementedError


@operation
def move(store: Store, i: int, change: int) -> None:
    """Take note that spin i changes by this much. `set_spin` then changes it."""
    raise NotImplementedError


@operation
def energy(store: Store) -> float:
    """The total energy, in the store's unit."""
    raise NotImplementedError


@operation
def refresh(store: Store) -> None:
    """Take note that the spins and their sums were overwritten."""
    move(store, 0, 0)


@operation
def adapt(store: Store, flips: int, sweeps_ahead: int) -> None:
    """A chance to change strategy, given the flips in the last sweep. Optional."""


@operation
def expect(store: Store, i: int) -> None:
    """A hint that spin i will soon move. Optional."""


@operation
def looks_ahead(store: Store) -> bool:
    """Whether a field is slow, and `coupling` quick. Optional."""
    return False


@operation
def coupling(store: Store, i: int, j: int) -> int:
    """J_ij, in the store's unit. Only a store that looks ahead is asked."""
    return 0


@inlined
def set_spin(store: Store, i: int, value: int) -> None:
    move(store, i, value - store.spins[i])
    store.spins[i] = value


@inlined
def load(store: Store, spins: np.ndarray, scratch: np.ndarray) -> None:
    """Move the store to this state. A new store's spins are all 0."""
    count = 0
    for i in range(len(spins)):  # without a branch, which would miss half of the time
        scratch[count] = i
        count += store.spins[i] != spins[i]
    if count:
        adapt(store, len(spins), 0)
    for k in range(count):
        set_spin(store, scratch[k], spins[scratch[k]])


@inlined
def copy(source: np.ndarray, target: np.ndarray) -> None:
    for i in range(len(source)):
        target[i] = source[i]
