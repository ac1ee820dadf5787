"""Results as pictures. Each function draws on `ax`, or on a new figure, and returns the Axes."""

from spinnet.plot.basin_curves import basins, damage, modularity, profile
from spinnet.plot.memories import energy, recall
from spinnet.plot.phases import capacity, overlap, phase_diagram

__all__ = [
    "basins",
    "capacity",
    "damage",
    "energy",
    "modularity",
    "overlap",
    "phase_diagram",
    "profile",
    "recall",
]
