"""The wiring of a network: a `Graph` of your own, or a generated one."""

from spinnet.graphs.communities import critical_ratio, erdos_renyi, hierarchical, layered, modular
from spinnet.graphs.fixed_degrees import lattice, random_regular, rewire, triangular
from spinnet.graphs.graph import Graph, as_undirected

__all__ = [
    "Graph",
    "as_undirected",
    "critical_ratio",
    "erdos_renyi",
    "hierarchical",
    "lattice",
    "layered",
    "modular",
    "random_regular",
    "rewire",
    "triangular",
]
