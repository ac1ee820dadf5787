"""Files: users' patterns and graphs in, and models and results both ways."""

from spinnet.io.graph_files import read_couplings, read_graph, read_names
from spinnet.io.netcdf import load, save
from spinnet.io.pattern_files import PatternSet, read_patterns
from spinnet.io.series_files import read_series
from spinnet.io.spin_files import read_spins

__all__ = [
    "PatternSet",
    "load",
    "read_couplings",
    "read_graph",
    "read_names",
    "read_patterns",
    "read_series",
    "read_spins",
    "save",
]
