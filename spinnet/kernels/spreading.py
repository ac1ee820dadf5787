"""Fill in unknown spins, which are held as 0, from the fields of the known ones."""

import numpy as np

from spinnet._threads import Monitor
from spinnet.kernels.compiler import kernel
from spinnet.kernels.store import Store, field, load, set_spin
from spinnet.kernels.sweep import is_raised


@kernel
def spread(
    store: Store,
    slack: float,
    states: np.ndarray,
    unknown: np.ndarray,
    in_turn: bool,
    scratch: np.ndarray,
    monitor: Monitor,
) -> None:
    """In turn, each spin feels those before it, and a tie gives +1. Otherwise a tie stays 0."""
    for row in range(len(states)):
        if is_raised(monitor.stop):
            return
        load(store, states[row], scratch)
        for i in unknown:
            local_field = field(store, i)
            value = int(local_field > slack) - int(local_field < -slack)
            if in_turn:
                value = value if value else 1
                set_spin(store, i, value)
            states[row, i] = value
        monitor.done[0] += 1
