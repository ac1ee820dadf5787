"""What a user waits for before any work is done: fresh processes, with the kernels cached."""

import spinnet as sn
from harness import Race, case, row
from inputs import hopfield
from processes import python

FIRST_RECALL = """
import spinnet as sn
patterns = sn.random_patterns(100, 2000, seed=1)
recalled = sn.relax(sn.Hopfield(patterns), sn.corrupt(patterns[0], 0.1, seed=1)).states
assert (recalled == patterns[0]).mean() > 0.99
"""


@row(
    "spinnet",
    case(code="import spinnet", times=0.5),
    case(code="from spinnet import relax", times=0.5),
)
def imported(code):
    silent = {"import numba": python("-c", "import numba")}
    return Race(python("-c", code), silent, lambda ours, theirs: ours == theirs == "")


@row("spinnet --help", case(seconds=0.2))
def at_once():
    return Race(python("-m", "spinnet", "--help"))


@row("relax", case(seconds=1))
def first_recall():
    recall = python("-c", FIRST_RECALL)
    recall()  # fills the cache
    return Race(recall, wall=True)  # BLAS's idle threads would add to the CPU time


@row(["relax", "sample"], case(n=23, seconds=50e-6))
def small_call_with_defaults(name, n):
    net = hopfield(n, 2)
    cue = sn.corrupt(net.patterns[0], 0.1, seed=1)
    return Race(
        {"relax": lambda: sn.relax(net, cue), "sample": lambda: sn.sample(net, 0.7, 1)}[name]
    )
