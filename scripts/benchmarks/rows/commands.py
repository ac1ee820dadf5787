"""The commands, with their pictures and files. They run in this process, so with no start-up."""

import io
from contextlib import redirect_stderr, redirect_stdout

import spinnet as sn
from harness import Race, case, row
from inputs import edge_file, glass, planted, prices, saved, scratch
from spinnet.cli import main


def price_file(days):
    prices(days, 5).to_csv(path := scratch("prices.csv"))
    return path


COMMANDS = {  # the small and the large n, and the arguments for it
    "phase-diagram": (23, 1009, lambda n: ["-n", n, "--alpha", "0.02:0.19:5", "-T", "0.1:1.3:5"]),
    "capacity": (23, 1009, lambda n: ["-n", n, "-T", "0:0.7:3", "--samples", 3]),
    "recall": (25, 2209, lambda n: [saved(sn.random_patterns(n // 53 + 2, n, seed=1))]),
    "basins": (23, 211, lambda n: ["-n", n, "--alpha", "0.07:0.3:3", "--samples", 2]),
    "modularity": (
        24,
        903,
        lambda n: ["-n", n, "--modules", 3, "--degree", n // 9, "-p", 3, "--samples", 2],
    ),
    "spin-glass": (
        27,
        343,
        lambda n: ["-L", round(n ** (1 / 3)), "--samples", 101, "--sweeps", 503],
    ),
    "ground-state": (23, 907, lambda n: [edge_file(glass(n, 7)), "--target", -1.7 * n]),
    "frustration": (23, 83, lambda n: [edge_file(glass(n, 3, "pm"))]),
    "fit": (13, 31, lambda n: [saved(planted(n, 5003)[1])]),
    "novelty": (53, 20_011, lambda n: [price_file(n)]),
}


def with_its_output(name, n):
    command = name.removeprefix("spinnet ")
    words = [
        command,
        *COMMANDS[command][2](n),
        "--seed",
        1,
        "--threads",
        1,
        "--out",
        scratch("out"),
    ]

    def run():
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as errors:
            if main(list(map(str, words))):
                raise RuntimeError(errors.getvalue())

    return Race(run)


for command, (*sizes, _) in COMMANDS.items():
    row([f"spinnet {command}"], *(case(n=n) for n in sizes))(with_its_output)
