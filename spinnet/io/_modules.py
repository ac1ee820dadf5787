"""The modules of a graph's nodes, from a file of their own."""

from collections.abc import Hashable, Sequence
from pathlib import Path

from spinnet.graphs import Graph
from spinnet.io._files import naming
from spinnet.io._numbers import counts_up
from spinnet.io._tables import read_table


def with_modules(graph: Graph, labels: Sequence[Hashable], file: Path) -> Graph:
    """A row ends in "node module". Rows follow the graph's order, unless they name its nodes."""
    with naming(file):
        rows = read_table(file).grid()
        modules: list = list(rows[:, -1])
        if all(module.isdecimal() for module in modules[-graph.n :]):  # so that 10 sorts after 9
            modules = [int(module) if module.isdecimal() else module for module in modules]
        nodes = list(rows[:, -2]) if rows.shape[1] > 1 else []
        found = dict(zip(nodes, modules, strict=False))
        missing = [label for label in labels if str(label) not in found]
        if not missing:
            if len(found) < len(set(zip(nodes, modules, strict=True))):
                raise ValueError("it puts a node in two modules; give each node one row")
            return Graph(graph, [found[str(label)] for label in labels])
        if nodes and graph.names:
            raise ValueError(f"it has no row for node {missing[0]!r}; give each node one")
        if len(rows) - graph.n not in (0, 1):  # a header may come first
            raise ValueError(f"it has {len(rows):,} rows for {graph.n:,} nodes; give each node one")
        nodes, modules = nodes[-graph.n :], modules[-graph.n :]
        if all(map(str.isdecimal, nodes)) and nodes and counts_up(sorted(nodes, key=int)):
            return Graph(graph, [found[node] for node in sorted(nodes, key=int)])
        return Graph(graph, modules, nodes or None)
