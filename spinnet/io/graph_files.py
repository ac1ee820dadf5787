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
from spinnet.io._edge_lists import read_edges
from spinnet.io._files import naming, open_npy
from spinnet.io._matrices import read_matrix
from spinnet.io._matrix_market import find_banner, read_matrix_market
from spinnet.io._modules import with_modules
from spinnet.io._nodes import Nodes
from spinnet.io._text import read_table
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
    ignore_case: bool | None = None,
) -> Graph:
    """Read an edge list or a square matrix (n, n) from a text file, or a matrix from a .npy file.

    A row of an edge list is "source target", then perhaps a weight and further columns. Nodes are
    names, or numbers that count from 1 unless a 0 appears. The weights of repeated edges add up,
    and self-loops are dropped. Entry [i, j] of a matrix is the edge from i to j.

    By default a list is undirected, unless some pair appears in both orders. `directed=True` keeps
    every edge one-way, and `directed=False` makes every edge two-way.

    `modules` is a file with a row for each node, which ends in "node module" or just "module".

    The other options are needed only when an error asks for them: `layout` is "edges" or "matrix",
    `header` says whether an edge list starts with one, `decimal` is "." or ",", and `ignore_case`
    says whether "Ann" and "ann" are one name.
    """
    file = Path(path)
    graph, labels, listed = _read(file, layout, header, decimal, ignore_case)
    if directed is None:
        directed = listed is None or sparse.triu(listed.multiply(listed.T), 1).nnz > 0
    with naming(file):
        graph = graph if directed else _two_way(graph)
    return graph if modules is None else with_modules(graph, labels, Path(modules), ignore_case)


def read_couplings(
    path: FilePath,
    maxcut: bool = False,
    *,
    layout: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    ignore_case: bool | None = None,
) -> Ising:
    """A sparse model from any file that `read_graph` reads: J = w, or with `maxcut` J = −w.

    Numbered nodes count from 1 unless a 0 appears, and `read_names` says which node each spin is.
    Rows that repeat a pair in the same order add up. A pair given in both orders, as in a
    symmetric matrix, gets the mean of its two weights. Self-loops only shift the energy, and are
    dropped. With `maxcut`, the cut of a state is (Σw − E)/2.
    """
    if not isinstance(maxcut, bool | np.bool_):
        raise ValueError(f"maxcut must be True or False, not {maxcut!r}")
    return read_named_couplings(path, maxcut, layout, header, decimal, ignore_case)[0]


def read_named_couplings(
    path: FilePath,
    maxcut: bool,
    layout: str | None,
    header: bool | None,
    decimal: str | None,
    ignore_case: bool | None,
) -> tuple[Ising, Sequence[Hashable]]:
    """The model and its spins' labels from one reading, which is all that a pipe allows."""
    graph, labels, _ = _read(Path(path), layout, header, decimal, ignore_case)
    directions = abs(graph.adjacency).sign()
    shares = graph.adjacency.multiply((directions + directions.T).power(-1))
    return Ising((shares + shares.T) * (-1 if maxcut else 1), names=graph.names), labels


def read_names(
    path: FilePath,
    *,
    layout: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    ignore_case: bool | None = None,
) -> tuple[str, ...]:
    """What a file calls each spin of `read_couplings`, or each node of `read_graph`.

    That is its name, or its number in the file as text. The rows of a bare matrix count from 0.
    """
    return tuple(map(str, _read(Path(path), layout, header, decimal, ignore_case).labels))


class _Contents(NamedTuple):
    graph: Graph  # with each edge one-way
    labels: Sequence[Hashable]  # the nodes' names, or their numbers in the file
    listed: Adjacency | None = None  # 1 for each pair in an edge list, even if its weight is 0


def _read(
    file: Path,
    layout: str | None,
    header: bool | None,
    decimal: str | None,
    ignore_case: bool | None,
) -> _Contents:
    if layout is not None:
        check_choice(layout, "layout", ("edges", "matrix"))
    if decimal is not None:
        check_choice(decimal, "decimal", (".", ","))
    with naming(file):
        if file.suffix.lower() == ".npy":
            graph = Graph(open_npy(file))
            return _Contents(graph, range(graph.n))
        table = read_table(file)
        if banner := find_banner(table):
            graph = Graph(read_matrix_market(table, banner, decimal))
            return _Contents(graph, range(1, graph.n + 1))
        table = table.without_row_numbers()
        if layout == "edges" or (found := read_matrix(table, layout, decimal)) is None:
            edges = read_edges(table, header=header, decimal=decimal, ignore_case=ignore_case)
            return _from_edges(*edges)
        graph = Graph(found[0], names=found[1])
    return _Contents(graph, graph.names or range(graph.n))


def _from_edges(nodes: Nodes, weights: np.ndarray | None) -> _Contents:
    ones = np.ones(nodes.ends.shape[1])
    listed = sparse.csr_array((ones, nodes.ends), (nodes.n, nodes.n)).sign()
    matrix = listed if weights is None else sparse.csr_array((weights, nodes.ends), listed.shape)
    labels = nodes.names or range(nodes.first, nodes.first + nodes.n)
    return _Contents(Graph(matrix, names=nodes.names), labels, listed)


def _two_way(graph: Graph) -> Graph:
    both = graph.symmetrized()
    if graph.directed and (both.adjacency - graph.adjacency).multiply(graph.adjacency).nnz:
        raise ValueError(
            "some pair has another weight in each direction; leave out directed=False, and call "
            ".symmetrized() on the graph to keep the stronger"
        )
    return both
