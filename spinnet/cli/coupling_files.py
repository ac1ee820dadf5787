"""The options of a command that reads its couplings from a file."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

import spinnet as sn

_HINTS = ("layout", "header", "decimal")


def add_coupling_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="an edge list or a matrix")
    parser.add_argument("--maxcut", action="store_true", help="take J = -w, not J = w")
    hints = parser.add_argument_group("if an error asks for them")
    hints.add_argument("--layout", choices=("edges", "matrix"), help="what the file holds")
    hints.add_argument("--header", action=BooleanOptionalAction, help="whether a list has one")
    hints.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="a point or a comma")


def read_model(options: Namespace) -> tuple[Any, tuple[str, ...]]:
    """The model, and what the file calls its spins."""
    hints = {name: getattr(options, name) for name in _HINTS}
    try:
        model = sn.io.read_couplings(options.file, options.maxcut, **hints)
    except ValueError as error:
        raise ValueError(_in_flags(str(error))) from None
    return model, sn.io.read_names(options.file, **hints)


def _in_flags(message: str) -> str:
    """The reader's advice names keywords, which are flags here."""
    message = message.replace("header=True", "--header").replace("header=False", "--no-header")
    return message.replace('layout="', '--layout "').replace('decimal="', '--decimal "')
