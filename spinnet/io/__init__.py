"""Files: users' patterns and graphs in, and models and results both ways."""

from spinnet.io.graph_files import read_couplings, read_graph, read_names
from spinnet.io.netcdf import load, save
from spinnet.io.pattern_files import PatternSet, read_patterns

__all__ = [
    "PatternSet",
    "load",
    "read_couplings",
    "read_graph",
    "read_names",
    "read_patterns",
    "save",
]
