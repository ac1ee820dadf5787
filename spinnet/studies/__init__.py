"""The parameter scan, and ready-made experiments written on it. Each gives an xarray.Dataset."""

from spinnet.studies.basin_sizes import basins
from spinnet.studies.cued_recall import recall
from spinnet.studies.ferromagnets import ferromagnet
from spinnet.studies.injuries import damage
from spinnet.studies.mean_field_glass import sherrington_kirkpatrick
from spinnet.studies.modular_networks import modularity
from spinnet.studies.novel_dates import most_novel, novelty
from spinnet.studies.phases import phase_diagram
from spinnet.studies.scanning import mean_and_error, scan
from spinnet.studies.spin_glasses import edwards_anderson
from spinnet.studies.storage import capacity

__all__ = [
    "basins",
    "capacity",
    "damage",
    "edwards_anderson",
    "ferromagnet",
    "mean_and_error",
    "modularity",
    "most_novel",
    "novelty",
    "phase_diagram",
    "recall",
    "scan",
    "sherrington_kirkpatrick",
]
