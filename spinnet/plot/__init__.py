"""Results as pictures. Each function draws on `ax`, or on a new figure, and returns the Axes."""

from spinnet.plot.basin_curves import basins, damage, modularity, profile
from spinnet.plot.magnets import edwards_anderson, ferromagnet, sherrington_kirkpatrick
from spinnet.plot.memories import energy, recall
from spinnet.plot.phases import capacity, overlap, phase_diagram
from spinnet.plot.searches import ground_state
from spinnet.plot.signed_networks import camps

__all__ = [
    "basins",
    "camps",
    "capacity",
    "damage",
    "edwards_anderson",
    "energy",
    "ferromagnet",
    "ground_state",
    "modularity",
    "overlap",
    "phase_diagram",
    "profile",
    "recall",
    "sherrington_kirkpatrick",
]
