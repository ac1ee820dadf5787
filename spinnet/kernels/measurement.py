"""Energies and fields of given states, by the same arithmetic as the dynamics."""

import numpy as np

from spinnet._threads import Monitor
from spinnet.kernels.compiler import kernel
from spinnet.kernels.store import Store, energy, field, load
from spinnet.kernels.sweep import is_raised


@kernel
def measure(
    store: Store,
    slack: float,
    states: np.ndarray,
    energies: np.ndarray,
    fields: np.ndarray,
    scratch: np.ndarray,
    monitor: Monitor,
) -> None:
    """Fill `energies` (states,) and `fields` (states, n or 0), in the store's unit."""
    for row in range(len(states)):
        if is_raised(monitor.stop):
            return
        load(store, states[row], scratch)
        energies[row] = energy(store)
        for i in range(fields.shape[1]):
            value = field(store, i)
            fields[row, i] = value if abs(value) > slack else 0.0
        monitor.done[0] += 1
