"""Storing random patterns and recalling one from 10% noise, on one thread, against hopfieldkit."""

import numpy as np
from hopfieldkit import HopfieldNetwork

import spinnet as sn
from timing import best_times, in_fresh_process

HUGE = """
import numpy as np, spinnet as sn
patterns = sn.random_patterns(10_000, 100_000, seed=1, dtype=np.int8)
net = sn.Hopfield(patterns)
assert net.overlaps(sn.relax(net, sn.corrupt(patterns[0], 0.1, seed=1), seed=1).states)[0] > 0.99
"""


def compare(n: int, p: int) -> None:
    patterns = sn.random_patterns(p, n, seed=1)
    net, peer = sn.Hopfield(patterns), HopfieldNetwork(n).fit(patterns)
    # Each round has a cue of its own, so that nothing is ready from the round before.
    cues = sn.corrupt(patterns[:4], 0.1, seed=1)

    def theirs(network: HopfieldNetwork, cue: np.ndarray) -> np.ndarray:
        return network.recall(cue, order="random", seed=1)

    def ours(network: sn.Hopfield, cue: np.ndarray) -> np.ndarray:
        return sn.relax(network, cue, seed=1, threads=1).states

    queues = [iter(cues) for _ in range(4)]
    times = best_times(
        lambda: theirs(HopfieldNetwork(n).fit(patterns), next(queues[0])),
        lambda: ours(sn.Hopfield(patterns), next(queues[1])),
        lambda: theirs(peer, next(queues[2])),
        lambda: ours(net, next(queues[3])),
        rounds=3,
    )
    assert np.mean(theirs(peer, cues[0]) == ours(net, cues[0])) > 0.99
    for work, (slow, fast) in {"store and recall": times[:2], "recall": times[2:]}.items():
        print(f"{n:5} {p:4} {work:>17} {slow * 1e3:12.2f} {fast * 1e3:8.3f} {slow / fast:6.0f}")


print("    n    p                ms  hopfieldkit  spinnet  ratio")
for size in [(4096, 409), (2500, 131), (100, 5)]:
    compare(*size)
print("n = 100,000, p = 10,000 from int8:", in_fresh_process(HUGE))
