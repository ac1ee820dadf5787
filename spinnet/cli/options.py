"""Options that commands share, and how their values are spelt."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any, NoReturn

VALUES = "numbers, or FIRST:LAST:COUNT"
_MOST_VALUES = 100_000


class Parser(ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # With abbreviations, a later option could change what an old command line means.
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message} (see {self.prog} --help)")


def add_common_options(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, help="repeats a run; by default a fresh one, printed")
    parser.add_argument("--threads", type=int, help="by default, every core")
    parser.add_argument(
        "--out",
        metavar="STEM",
        help="write STEM.png and STEM.nc; by default the command's name, numbered if it is taken",
    )


def add_values(parser: ArgumentParser, *flags: str, help: str) -> None:
    """An option that takes a list of numbers."""
    parser.add_argument(*flags, nargs="+", type=_values, metavar="X", help=f"{help}: {VALUES}")


def add_temperatures(parser: ArgumentParser) -> None:
    add_values(parser, "-T", "--T", "--temperature", help="temperatures")


def add_run_options(parser: ArgumentParser) -> None:
    parser.add_argument("--samples", type=int, help="networks at each point")
    parser.add_argument("--sweeps", type=int, help="the length of a run above T = 0")


def given(options: Namespace, *names: str) -> dict[str, Any]:
    """The options that were given, as keywords, so that the library's defaults serve the rest."""
    found = {name: getattr(options, name) for name in (*names, "seed", "threads")}
    return {
        name: _flat(value) if isinstance(value, list) else value
        for name, value in found.items()
        if value is not None
    }


def _flat(parts: list[Any]) -> list[Any]:
    return [item for part in parts for item in (part if isinstance(part, list) else [part])]


def _values(text: str) -> list[float]:
    try:
        if ":" not in text:
            return [float(text)]
        first, last, count = text.split(":")
        start, stop, steps = float(first), float(last), int(count) - 1
    except ValueError:
        raise ArgumentTypeError(
            f"{text!r} is neither a number, such as 0.5, nor FIRST:LAST:COUNT, such as 0:1:11; "
            "separate several with spaces"
        ) from None
    if not 0 < steps < _MOST_VALUES:
        raise ArgumentTypeError(f"the COUNT in {text!r} must be from 2 to {_MOST_VALUES:,}")
    return [(start * (steps - k) + stop * k) / steps for k in range(steps + 1)]
