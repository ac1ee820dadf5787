"""The course of a search for a ground state."""

import numpy as np
from matplotlib.axes import Axes

from spinnet.dynamics import GroundState
from spinnet.plot.canvas import COLOURS, axes_or_new


def ground_state(result: GroundState, ax: Axes | None = None) -> Axes:
    """The lowest energy found, against time."""
    if not isinstance(result, GroundState):
        raise ValueError("expected the result of spinnet.ground_state")
    ax, (seconds, energies) = axes_or_new(ax), np.transpose(result.progress)
    ax.step(seconds.clip(1e-6), energies, where="post", marker="o", color=COLOURS[0])
    ax.set(xlabel="seconds", xscale="log", ylabel="lowest energy $E$")
    ax.set_title(f"$E$ = {result.energy:.12g}, {'proven' if result.proven else 'not proven'}")
    return ax
