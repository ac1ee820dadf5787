"""Graphs and couplings from a user's files: edge lists and adjacency matrices."""

import os
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from spinnet._checks import check_choice
from spinnet.graphs import Graph
from spinnet.graphs.adjacency import Adjacency
from spinnet.io._edge_lists import Edges, read_edges
from spinnet.io._files import naming, open_npy
from spinnet.io._matrices import read_matrix
from spinnet.io._modules import with_modules
from spinnet.io._numbers import counts_up
from spinnet.io._tables import MAX_HEADINGS, Table, read_table
from spinnet.models import Ising

FilePath = str | os.PathLike[str]


def read_graph(
    path: FilePath,
    *,
    directed: bool | None = None,
    modules: FilePath | None = None,
    layout: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
) -> Graph:
    """Read an edge list or a square matrix (n, n) from a text file, or a matrix from a .npy file.

    A row of an edge list is "source target", then perhaps a weight and further columns. Nodes are
    names, or numbers that count from 1 unless a 0 appears. The weights of repeated edges add up,
    and self-loops are dropped. Entry [i, j] of a matrix is the edge from i to j.

    By default a list is undirected, unless some pair appears in both orders. `directed=True` keeps
    every edge one-way, and `directed=False` makes every edge two-way.

    `modules` is a file with a row for each node, which ends in "node module" or just "module".

    The other options are needed only when an error asks for them: `layout` is "edges" or "matrix",
    `header` says whether an edge list starts with one, and `decimal` is "." or ",".
    """
    file = Path(path)
    graph, labels, listed = _read(file, layout, header, decimal)
    if directed is None:
        directed = listed is None or sparse.triu(listed.multiply(listed.T), 1).nnz > 0
    with naming(file):
        graph = graph if directed else _two_way(graph)
    return graph if modules is None else with_modules(graph, labels, Path(modules))


def read_couplings(
    path: FilePath,
    maxcut: bool = False,
    *,
    layout: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
) -> Ising:
    """A sparse model from any file that `read_graph` reads: J = w, or with `maxcut` J = −w.

    Numbered nodes count from 1 unless a 0 appears, and `read_names` says which node each spin is.
    Rows that repeat a pair in the same order add up. A pair given in both orders, as in a
    symmetric matrix, gets the mean of its two weights. Self-loops only shift the energy, and are
    dropped. With `maxcut`, the cut of a state is (Σw − E)/2.
    """
    if not isinstance(maxcut, bool | np.bool_):
        raise ValueError(f"maxcut must be True or False, not {maxcut!r}")
    weights = _read(Path(path), layout, header, decimal).graph.adjacency
    directions = abs(weights).sign()
    shares = weights.multiply((directions + directions.T).power(-1))
    return Ising((shares + shares.T) * (-1 if maxcut else 1))


def read_names(
    path: FilePath,
    *,
    layout: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
) -> tuple[str, ...]:
    """What a file calls each spin of `read_couplings`, or each node of `read_graph`.

    That is its name, or its number in the file as text. The rows of a bare matrix count from 0.
    """
    return tuple(map(str, _read(Path(path), layout, header, decimal).labels))


class _Contents(NamedTuple):
    graph: Graph  # with each edge one-way
    labels: Sequence[Hashable]  # the nodes' names, or their numbers in the file
    listed: Adjacency | None = None  # 1 for each pair in an edge list, even if its weight is 0


def _read(file: Path, layout: str | None, header: bool | None, decimal: str | None) -> _Contents:
    if layout is not None:
        check_choice(layout, "layout", ("edges", "matrix"))
    if decimal is not None:
        check_choice(decimal, "decimal", (".", ","))
    with naming(file):
        if file.suffix.lower() == ".npy":
            graph = Graph(open_npy(file))
        else:
            table = _without_row_numbers(read_table(file))
            found = None if layout == "edges" else read_matrix(table, layout, decimal)
            if found is None:
                return _from_edges(read_edges(table, header=header, decimal=decimal))
            graph = Graph(found[0], names=found[1])
    return _Contents(graph, graph.names or range(graph.n))


def _without_row_numbers(table: Table) -> Table:
    """Drop the index that pandas and R write under an empty corner, and its twin in the header."""
    for index in range(min(len(table) - 1, MAX_HEADINGS)):
        corner, *headings = table.row(index)
        if corner == "" and counts_up(list(table.below(index + 1).column(0))):
            return table.below(index + counts_up(headings)).without_first_column()
    return table


def _from_edges(edges: Edges) -> _Contents:
    ones = np.ones(edges.ends.shape[1])
    listed = sparse.csr_array((ones, edges.ends), (edges.n, edges.n)).sign()
    matrix = listed
    if edges.weights is not None:
        matrix = sparse.csr_array((edges.weights, edges.ends), listed.shape)
    labels = edges.names or range(edges.first, edges.first + edges.n)
    return _Contents(Graph(matrix, names=edges.names), labels, listed)


def _two_way(graph: Graph) -> Graph:
    both = graph.symmetrized()
    if graph.directed and (both.adjacency - graph.adjacency).multiply(graph.adjacency).nnz:
        raise ValueError(
            "some pair has another weight in each direction; leave out directed=False, and call "
            ".symmetrized() on the graph to keep the stronger"
        )
    return both
