"""Fit a maximum-entropy model to a binary raster, and say how good it is."""

import sys
import warnings
from argparse import ArgumentParser, Namespace
from pathlib import Path

import spinnet as sn
from spinnet.cli.options import given
from spinnet.cli.output import Output


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="text, .npy, .npz or .mat; a row for each sample")
    parser.add_argument("--variable", help="the array to read, if the file holds several")
    parser.add_argument(
        "--axis", type=int, help="the array's axis of units; 0 if they are its rows"
    )
    parser.add_argument("--first", type=int, metavar="N", help="fit only the first N units")
    parser.add_argument(
        "--method", help="auto, exact, boltzmann, pseudolikelihood, mean-field or independent"
    )
    parser.add_argument("--k-pairwise", action="store_true", help="match P(K) too")
    parser.add_argument("--l2", type=float, help="the prior on the couplings; by default 0.1")
    parser.add_argument("--l1", type=float, help="makes a pseudolikelihood fit sparse")
    parser.add_argument("--time-limit", type=float, help="seconds of learning; by default 600")


def run(options: Namespace) -> None:
    output = Output(options, [options.file])
    data = sn.io.read_spins(options.file, variable=options.variable, axis=options.axis, dtype="i1")
    if options.first is not None and not 0 < options.first <= data.shape[1]:
        raise ValueError(f"--first must be from 1 to {data.shape[1]}, the units in the file")
    data = data[:, : options.first]
    with warnings.catch_warnings():
        warnings.showwarning = _show_briefly
        fit = sn.maxent.fit(
            data, **given(options, "method", "k_pairwise", "l2", "l1", "time_limit")
        )
        print(fit, flush=True)
        with output.figure(fit, sn.plot.fits.SHEET_SIZE) as figure:
            try:
                share = sn.maxent.information_captured(
                    fit, data, seed=fit.seed, threads=fit.threads
                )
                print(f"information captured: {share:.4f}")
            except sn.maxent.UndersampledError:
                print("information captured: unknown, since the data undersamples its states")
            except sn.maxent.NotMixedError:
                print("information captured: unknown, since the model's chains do not mix")
            sn.plot.fit_sheet(fit, figure)


def _show_briefly(message: Warning | str, *_: object, **__: object) -> None:
    print(f"spinnet: warning: {message}".replace("pass data.T", "change --axis"), file=sys.stderr)
