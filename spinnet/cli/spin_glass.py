"""Temper Edwards-Anderson spin glasses of several sizes, and see where their curves cross."""

from argparse import ArgumentParser, Namespace

import spinnet as sn
from spinnet.cli.options import add_temperatures, add_values, given
from spinnet.cli.progress import StudyOutput, add_progress_options
from spinnet.cli.tables import numbers, print_table, with_errors


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_values(parser, "-L", "--L", help="the sides of the lattices")
    add_temperatures(parser)
    add("--dim", type=int, help="by default 3")
    add("--bonds", help="pm (the default) or gaussian")
    add("--samples", type=int, help="realizations of the disorder for each size")
    add("--sweeps", type=int, help="of each; the first half is discarded")
    add_progress_options(parser)


def run(options: Namespace) -> None:
    output = StudyOutput(options)
    result = output.run(
        sn.studies.edwards_anderson, **given(options, "L", "T", "dim", "bonds", "samples", "sweeps")
    )
    if result is None:
        return
    with output.figure(result, (11.5, 4.8)) as figure:
        for ax, show in zip(figure.subplots(1, 2), ("xi_over_L", "binder"), strict=True):
            sn.plot.edwards_anderson(result, ax, show=show)

        columns = {"T": numbers(result["temperature"])}
        for L in result["L"].values:
            size = result.sel(L=L)
            cells = with_errors(size["xi_over_L"], size["xi_over_L_error"])
            marks = [" " if fine else "*" for fine in size["equilibrated"].values]
            columns[f"L = {L} "] = list(map(str.__add__, cells, marks, strict=True))
        print("Correlation length over L")
        print_table(columns)
        if not result["equilibrated"].all():
            print("* not shown to be in equilibrium; raise --sweeps, with at least 8 --samples")
