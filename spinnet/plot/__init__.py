"""Results as pictures. Each function draws on `ax`, or on a new figure, and returns the Axes."""

from spinnet.plot.basin_curves import basins, damage, modularity, profile
from spinnet.plot.fits import activity, couplings, fit_sheet, heat_capacity, learning_curve, moments
from spinnet.plot.magnets import edwards_anderson, ferromagnet, sherrington_kirkpatrick
from spinnet.plot.memories import energy, recall
from spinnet.plot.phases import capacity, overlap, phase_diagram
from spinnet.plot.searches import ground_state
from spinnet.plot.series import novelty
from spinnet.plot.signed_networks import camps

__all__ = [
    "activity",
    "basins",
    "camps",
    "capacity",
    "couplings",
    "damage",
    "edwards_anderson",
    "energy",
    "ferromagnet",
    "fit_sheet",
    "ground_state",
    "heat_capacity",
    "learning_curve",
    "modularity",
    "moments",
    "novelty",
    "overlap",
    "phase_diagram",
    "profile",
    "recall",
    "sherrington_kirkpatrick",
]
