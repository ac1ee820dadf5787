"""The modules of a graph's nodes, from a file of their own."""

from collections.abc import Hashable, Sequence
from pathlib import Path

import numpy as np

from spinnet.graphs import Graph
from spinnet.io._files import naming
from spinnet.io._names import respell, settle_case
from spinnet.io._numbers import counts_up
from spinnet.io._tables import MAX_HEADINGS, Table, excerpt
from spinnet.io._text import read_table

_NODE = {"node", "name", "vertex", "neuron"}
_MODULE = {"module", "community", "cluster", "group"}


def with_modules(
    graph: Graph, labels: Sequence[Hashable], file: Path, ignore_case: bool | None
) -> Graph:
    """A row ends in "node module". Rows follow the graph's order, unless they name its nodes."""
    with naming(file):
        known = list(map(str, labels))
        nodes, modules = _read_columns(read_table(file), set(known))
        nodes, modules = respell(nodes, known), settle_case(modules, ignore_case)
        if all(module.isdecimal() for module in modules[-graph.n :]):  # so that 10 sorts after 9
            modules = [int(module) if _is_count(module) else module for module in modules]
        found = dict(zip(nodes, modules, strict=False))
        missing = [label for label in known if label not in found]
        if not missing:
            if len(found) < len(set(zip(nodes, modules, strict=True))):
                raise ValueError("it puts a node in two modules; give each node one row")
            return Graph(graph, [found[label] for label in known])
        if nodes and graph.names:
            raise ValueError(f"it has no row for node {excerpt(missing[0])}; give each node one")
        if len(modules) - graph.n not in (0, 1):  # a header may come first
            raise ValueError(
                f"it has {len(modules):,} rows for {graph.n:,} nodes; give each node one"
            )
        nodes, modules = nodes[-graph.n :], modules[-graph.n :]
        if nodes and all(map(_is_count, nodes)) and counts_up(sorted(nodes, key=int)):
            return Graph(graph, [found[node] for node in sorted(nodes, key=int)])
        return Graph(graph, modules, nodes or None)


def _is_count(cell: str) -> bool:
    return cell.isdecimal() and len(cell) < 19


def _read_columns(table: Table, known: set[str]) -> tuple[list[str], list]:
    """The nodes, if any, and the modules, below the titles and a familiar header."""
    width = table.usual_width()
    for index in range(min(len(table) - 1, MAX_HEADINGS)):
        row = [cell.lower() for cell in table.row(index)]
        node, module = ([k for k, c in enumerate(row) if c in each] for each in (_NODE, _MODULE))
        if node and module and (len(row) == width or table.delimiter):
            body = table.below(index + 1)
            body.refuse(body.widths > len(row), "has more cells than the header")
            return _filled(body, body.column(node[0]), body.column(module[0]))
    while table.widths[0] != width and table.row(0)[0] not in known:
        table = table.below(1)
    last = table.even_width() - 1
    return _filled(table, table.column(last - 1) if last else np.array([]), table.column(last))


def _filled(table: Table, nodes: np.ndarray, modules: np.ndarray) -> tuple[list[str], list]:
    table.refuse(modules == "", "names no module")
    return list(nodes), list(modules)
