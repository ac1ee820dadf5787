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


COMMANDS = {  # the small and the large n, the options, and the file to read
    "phase-diagram": (23, 1009, "-n {n} --alpha 0.02:0.19:5 -T 0.1:1.3:5", None),
    "capacity": (23, 1009, "-n {n} -T 0:0.7:3 --samples 3", None),
    "recall": (25, 2209, "", lambda n: saved(sn.random_patterns(n // 53 + 2, n, seed=1))),
    "basins": (23, 211, "-n {n} --alpha 0.07:0.3:3 --samples 2", None),
    "modularity": (24, 903, "-n {n} --modules 3 --degree 5 -p 3 --samples 2", None),
    "spin-glass": (3, 7, "-L {n} --samples 101 --sweeps 503", None),
    "ground-state": (23, 907, "--target -1500", lambda n: edge_file(glass(n, 7))),
    "frustration": (23, 83, "", lambda n: edge_file(glass(n, 3, "pm"))),
    "fit": (13, 31, "", lambda n: saved(planted(n, 5003)[1])),
    "novelty": (53, 20_011, "", price_file),
}


def with_its_output(name, n):
    *_, options, make_file = COMMANDS[command := name.removeprefix("spinnet ")]
    words = f"{command} {options.format(n=n)} --seed 1 --threads 1 --out".split()
    words += map(str, [scratch("out"), make_file(n)] if make_file else [scratch("out")])

    def run():
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as errors:
            if main(words):
                raise RuntimeError(errors.getvalue())

    return Race(run)


for command, (small, large, *_) in COMMANDS.items():
    row([f"spinnet {command}"], case(n=small), case(n=large))(with_its_output)
