"""Graphs from a user's files: edge lists and adjacency matrices."""

import os
from pathlib import Path

import numpy as np
from scipy import sparse

from spinnet._checks import check_choice
from spinnet.graphs import Graph
from spinnet.io._edge_lists import Edges, read_edges
from spinnet.io._files import naming, open_npy
from spinnet.io._matrices import read_matrix
from spinnet.io._numbers import counts_up
from spinnet.io._tables import MAX_HEADINGS, Table, read_table


def read_graph(
    path: str | os.PathLike[str],
    *,
    directed: bool | None = None,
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

    The other options are needed only when an error asks for them: `layout` is "edges" or "matrix",
    `header` says whether an edge list starts with one, and `decimal` is "." or ",".
    """
    if layout is not None:
        check_choice(layout, "layout", ("edges", "matrix"))
    if decimal is not None:
        check_choice(decimal, "decimal", (".", ","))
    file = Path(path)
    with naming(file):
        if file.suffix.lower() == ".npy":
            graph = Graph(open_npy(file))
        else:
            table = _without_row_numbers(read_table(file))
            found = None if layout == "edges" else read_matrix(table, layout, decimal)
            if found is None:
                return _from_edges(read_edges(table, header=header, decimal=decimal), directed)
            graph = Graph(found[0], names=found[1])
        return _two_way(graph) if directed is False else graph


def _without_row_numbers(table: Table) -> Table:
    """Drop the index that pandas and R write under an empty corner, and its twin in the header."""
    for index in range(min(len(table) - 1, MAX_HEADINGS)):
        corner, *headings = table.row(index)
        if corner == "" and counts_up(list(table.below(index + 1).column(0))):
            return table.below(index + counts_up(headings)).without_first_column()
    return table


def _from_edges(edges: Edges, directed: bool | None) -> Graph:
    ones = np.ones(edges.ends.shape[1])
    listed = sparse.csr_array((ones, edges.ends), (edges.n, edges.n)).sign()
    matrix = listed
    if edges.weights is not None:
        matrix = sparse.csr_array((edges.weights, edges.ends), listed.shape)
    if directed is None:
        directed = sparse.triu(listed.multiply(listed.T), 1).nnz > 0
    graph = Graph(matrix, names=edges.names)
    return graph if directed else _two_way(graph)


def _two_way(graph: Graph) -> Graph:
    both = graph.symmetrized()
    if graph.directed and (both.adjacency - graph.adjacency).multiply(graph.adjacency).nnz:
        raise ValueError(
            "some pair has another weight in each direction; leave out directed=False, and call "
            ".symmetrized() on the graph to keep the stronger"
        )
    return both
