"""The parameter scan, and ready-made experiments written on it. Each gives an xarray.Dataset."""

from spinnet.studies.cued_recall import recall
from spinnet.studies.phases import phase_diagram
from spinnet.studies.scanning import mean_and_error, scan
from spinnet.studies.storage import capacity

__all__ = ["capacity", "mean_and_error", "phase_diagram", "recall", "scan"]
