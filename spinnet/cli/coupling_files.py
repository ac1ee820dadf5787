"""The options of a command that reads its couplings or its graph from a file."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

_HINTS = ("layout", "header", "decimal", "ignore_case")


def add_coupling_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="an edge list or a matrix")
    parser.add_argument("--maxcut", action="store_true", help="take J = -w, not J = w")
    add_graph_hints(parser)


def add_graph_hints(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("if an error about the file asks for them").add_argument
    add("--layout", choices=("edges", "matrix"), help="what the file holds")
    add("--header", action=BooleanOptionalAction, help="whether a list has one")
    add("--decimal", choices=(".", ","), metavar="MARK", help="a point or a comma")
    add("--ignore-case", action=BooleanOptionalAction, help="whether Ann and ann are one node")


def graph_hints(options: Namespace) -> dict[str, Any]:
    return {name: getattr(options, name) for name in _HINTS}


def read_model(options: Namespace) -> tuple[Any, tuple[str, ...]]:
    """The model, and what the file calls its spins."""
    from spinnet.io.graph_files import read_named_couplings

    model, labels = read_named_couplings(options.file, options.maxcut, **graph_hints(options))
    return model, tuple(map(str, labels))
