"""The options that say which networks a study draws."""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path
from typing import Any

import spinnet as sn
from spinnet.cli.coupling_files import add_graph_hints, graph_hints
from spinnet.cli.options import add_run_options

RULES = "hebb, covariance, pseudo-inverse, storkey, perceptron or dreaming"


def add_network_options(parser: ArgumentParser, *, several_rules: bool = False) -> None:
    add = parser.add_argument
    add_run_options(parser)
    add("--rule", nargs="+" if several_rules else None, help=RULES)
    add(
        "--activity",
        type=float,
        help="the share of +1 spins; other than 0.5, use --rule covariance",
    )
    add("--graph", type=Path, metavar="FILE", help="the wiring: an edge list or a matrix")
    add("--symmetrize", action="store_true", help="join two nodes if either direction has an edge")
    add("--unweighted", action="store_true", help="give every edge of the graph weight 1")
    add_graph_hints(parser)


def network_files(options: Namespace) -> list[Path]:
    return [options.graph] if options.graph else []


def network_options(options: Namespace) -> dict[str, Any]:
    """A study's `patterns` and `graph`."""
    found: dict[str, Any] = {}
    if options.activity not in (None, 0.5):
        found["patterns"] = partial(sn.random_patterns, activity=options.activity)
    if options.graph:
        graph = sn.io.read_graph(options.graph, **graph_hints(options))
        graph = graph.unweighted() if options.unweighted else graph
        if graph.directed and not options.symmetrize:
            raise ValueError(f"{options.graph} is a directed graph; add --symmetrize")
        found["graph"] = graph.symmetrized()
    elif options.symmetrize or options.unweighted:
        raise ValueError("--symmetrize and --unweighted need a --graph")
    elif set(graph_hints(options).values()) != {None}:
        raise ValueError("--layout, --header, --decimal and --ignore-case need a --graph")
    return found
