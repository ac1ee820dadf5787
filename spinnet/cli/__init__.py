"""The `spinnet` command. Its modules import the library only when they run, so help is instant."""

import os
import re
import sys
from collections.abc import Sequence

from spinnet import __version__
from spinnet.cli import (
    basins,
    capacity,
    fit,
    frustration,
    ground_state,
    modularity,
    novelty,
    phase_diagram,
    recall,
    spin_glass,
)
from spinnet.cli.options import Parser, add_common_options
from spinnet.cli.printing import safe_printing

_COMMANDS = {
    "phase-diagram": phase_diagram,
    "capacity": capacity,
    "recall": recall,
    "basins": basins,
    "modularity": modularity,
    "spin-glass": spin_glass,
    "ground-state": ground_state,
    "frustration": frustration,
    "fit": fit,
    "novelty": novelty,
}
_MISTAKE, _INTERRUPTED = 2, 130
_KEYWORD_AND_FLAG = re.compile(r"\b\w+=(?:\([^()]*\)|\S*) \((--[^()]+)\)")  # header=True (--header)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = Parser(prog="spinnet", description="Hopfield networks and other Ising systems.")
    parser.add_argument("--version", action="version", version=f"spinnet {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, module in _COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_options(command)
        add_common_options(command)
    try:
        with safe_printing():
            options = parser.parse_args(arguments)
            _COMMANDS[options.command].run(options)
    except (ValueError, OSError, MemoryError) as error:
        text = "; ".join([str(error), *getattr(error, "__notes__", [])[:1]])  # names a failed task
        message = _KEYWORD_AND_FLAG.sub(r"\1", " ".join(text.split()))
        print(f"spinnet: {message}", file=sys.stderr)
        return _MISTAKE
    except KeyboardInterrupt:
        print("spinnet: interrupted", file=sys.stderr)
        return _INTERRUPTED
    return 0


def run_and_exit() -> None:
    if (status := main()) == _INTERRUPTED:
        os._exit(status)  # a normal exit would wait for a compilation or a matrix product
    sys.exit(status)
