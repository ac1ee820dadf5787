"""The parameter scan, and ready-made experiments written on it. Each gives an xarray.Dataset."""

from spinnet.studies.basin_sizes import basins
from spinnet.studies.cued_recall import recall
from spinnet.studies.injuries import damage
from spinnet.studies.modular_networks import modularity
from spinnet.studies.phases import phase_diagram
from spinnet.studies.scanning import mean_and_error, scan
from spinnet.studies.storage import capacity

__all__ = [
    "basins",
    "capacity",
    "damage",
    "mean_and_error",
    "modularity",
    "phase_diagram",
    "recall",
    "scan",
]
