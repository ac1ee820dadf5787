"""Time spinnet beside its rivals, in CPU time on one thread, and print Markdown tables."""

import argparse
import sys
import warnings
from itertools import groupby

import matplotlib
from threadpoolctl import threadpool_limits

import report
import rows
from measuring import run
from public import without_row

parser = argparse.ArgumentParser("python scripts/benchmarks", description=__doc__)
parser.add_argument(
    "filters", nargs="*", metavar="TEXT", help="run the rows that hold any of these"
)
parser.add_argument("--long", action="store_true", help="add the rows that take over 10 s")
parser.add_argument("--rounds", type=int, default=3, help="the best counts; by default 3")
parser.add_argument("--list", action="store_true", help="print the rows, and run none")
options = parser.parse_args()
if options.rounds < 1:
    parser.error("--rounds must be at least 1")

every = rows.load()
chosen = [
    row
    for row in every
    if any(text in str(row) for text in options.filters or [""])
    and (options.long or not row.case.long)
]
if not chosen:
    parser.error("no row holds that text; see --list, and --long")
if options.list:
    print(*chosen, sep="\n")
    sys.exit()


def measure(row):
    with threadpool_limits(1):  # for each row, since a peer may bring a BLAS of its own
        return run(row, options.rounds)


matplotlib.use("agg")
warnings.simplefilter("ignore")  # of runs that are short on purpose
outcomes = []
for group, members in groupby(chosen, lambda row: row.group):
    outcomes += report.table(group, map(measure, members))
report.summary(outcomes, without_row(row.name for row in every))
sys.exit(any(outcome.faults for outcome in outcomes))
