"""Energies and fields of given states, by the same arithmetic as the dynamics."""

import numpy as np

from spinnet._threads import Monitor
from spinnet.kernels.compiler import kernel
from spinnet.kernels.store import Store, copy, energy, field, load, refresh
from spinnet.kernels.sweep import is_raised


@kernel
def measure(
    store: Store,
    own_sums: np.ndarray,
    unit: float,
    slack: float,
    states: np.ndarray,
    sums: np.ndarray,
    energies: np.ndarray,
    fields: np.ndarray,
    scratch: np.ndarray,
    monitor: Monitor,
) -> None:
    """Fill `energies` (states,) and `fields` (states, n or 0).

    The store flips its way from state to state, unless `sums` has what `own_sums` would become.
    """
    for row in range(len(states)):
        if is_raised(monitor.stop):
            return
        if len(sums):
            copy(states[row], store.spins)
            copy(sums[row], own_sums)
            refresh(store)
        else:
            load(store, states[row], scratch)
        energies[row] = energy(store) * unit
        for i in range(fields.shape[1]):
            value = field(store, i)
            fields[row, i] = value * unit if abs(value) > slack else 0.0
        monitor.done[0] += 1
