"""Storing random patterns and recalling one from 10% noise, on one thread, against hopfieldkit."""

import numpy as np
from hopfieldkit import HopfieldNetwork

import spinnet as sn
from timing import best_times, in_fresh_process

CUES = 20  # each recalled by a call of its own
HUGE = """
import numpy as np, spinnet as sn
patterns = sn.random_patterns(10_000, 100_000, seed=1, dtype=np.int8)
net = sn.Hopfield(patterns)
assert net.overlaps(sn.relax(net, sn.corrupt(patterns[0], 0.1, seed=1), seed=1).states)[0] > 0.99
"""


def compare(n: int, p: int) -> None:
    patterns = sn.random_patterns(p, n, seed=1)
    net, peer = sn.Hopfield(patterns), HopfieldNetwork(n).fit(patterns)
    cues = sn.corrupt(patterns[:CUES], 0.1, seed=1)

    def theirs(network: HopfieldNetwork, cues: np.ndarray) -> np.ndarray:
        return np.array([network.recall(cue, order="random", seed=1) for cue in cues])

    def ours(network: sn.Hopfield, cues: np.ndarray) -> np.ndarray:
        return np.array([sn.relax(network, cue, seed=1, threads=1).states for cue in cues])

    assert np.mean(theirs(peer, cues) == ours(net, cues)) > 0.99
    # A network keeps what it has worked out, so each round of recalls gets a new one.
    fresh = [sn.Hopfield(patterns) for _ in range(3)]
    times = best_times(
        lambda: theirs(HopfieldNetwork(n).fit(patterns), cues[:1]),
        lambda: ours(sn.Hopfield(patterns), cues[:1]),
        lambda: theirs(peer, cues),
        lambda: ours(fresh.pop(), cues),
        rounds=2,
    )
    times[2:] = [seconds / CUES for seconds in times[2:]]
    for work, (slow, fast) in {"store and recall": times[:2], "recall": times[2:]}.items():
        print(f"{n:5} {p:4} {work:>17} {slow * 1e3:12.2f} {fast * 1e3:8.3f} {slow / fast:6.0f}")


print("    n    p                ms  hopfieldkit  spinnet  ratio")
for size in [(4096, 409), (2500, 131), (300, 20)]:
    compare(*size)
print("n = 100,000, p = 10,000 from int8:", in_fresh_process(HUGE))
