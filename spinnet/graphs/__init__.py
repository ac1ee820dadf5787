"""The wiring of a network: a `Graph` of your own, or a generated one."""

from spinnet.graphs.graph import Graph, as_undirected

__all__ = ["Graph", "as_undirected"]
