"""Lists of edges, in which edge k joins ends[2k] to ends[2k + 1]: sort them, or swap their ends."""

import numpy as np

from spinnet._aside import aside
from spinnet._memory import row_blocks
from spinnet._threads import stop_if_asked
from spinnet.graphs.adjacency import Adjacency, from_rows
from spinnet.kernels import symmetry, wiring

SWAPPER_BYTES_PER_EDGE = 58  # its ends, and at most six slots of the table
_SWAPS_AT_ONCE = 1 << 17


def from_ends(ends: np.ndarray, n: int) -> Adjacency:
    """The adjacency of undirected edges without loops or repeats, in linear time."""
    return aside(lambda: _sorted_rows(ends, n), 5e-8 * len(ends), "sorting edges")


def _sorted_rows(ends: np.ndarray, n: int) -> Adjacency:
    starts = np.zeros(n + 1, np.int64)
    wiring.count_ends(ends, starts[1:])
    np.cumsum(starts, out=starts)
    neighbors, middles = np.empty(len(ends), np.int32), starts[:-1].copy()
    wiring.append_to_higher_end(ends, middles, neighbors)
    # A transpose comes out sorted: first the upper triangle from the lower, then back again.
    wiring.mirror(starts, middles, middles.copy(), neighbors)
    wiring.mirror(middles, starts[1:], starts.copy(), neighbors)
    return from_rows(starts, neighbors)


def from_weighted(i: np.ndarray, j: np.ndarray, weights: np.ndarray, n: int) -> Adjacency:
    """The adjacency of the undirected edges i[k]–j[k], without loops. Repeats add up."""
    ends, starts = np.array([i, j], np.int32), np.zeros(n + 1, np.int64)
    wiring.count_ends(ends.ravel(), starts[1:])
    np.cumsum(starts, out=starts)
    neighbors, values = np.empty(ends.size, np.int32), np.empty(ends.size, weights.dtype)
    rows = starts, neighbors, values
    matrix = from_rows(*rows, symmetry.list_both_ways(ends, weights, starts.copy(), rows))
    matrix.sum_duplicates()
    return matrix


class Swapper:
    """Turns edges a–b and c–d of `ends` into a–d and c–b, never making a loop or a repeat."""

    def __init__(self, ends: np.ndarray, rng: np.random.Generator, directed: bool = False) -> None:
        self.ends, self.rng, self.directed = ends, rng, directed
        edges = len(ends) // 2
        self.table = np.zeros(1 << (3 * edges).bit_length(), np.int64)
        faulty = np.empty(edges, bool)
        for block in row_blocks(edges, 1):
            stop_if_asked()
            part = ends[2 * block.start : 2 * block.stop]
            wiring.enter_edges(part, directed, self.table, faulty[block])
        self.faulty = np.flatnonzero(faulty)  # the loops and repeats that `ends` came with

    def shuffle(self, attempts: int) -> None:
        """Refused swaps count as steps too, which makes the uniform distribution stationary."""
        for done in range(0, attempts if len(self.ends) else 0, _SWAPS_AT_ONCE):
            stop_if_asked()
            count = min(_SWAPS_AT_ONCE, attempts - done)
            self._swap(self.rng.integers(len(self.ends), size=(2, count)))

    def mend(self, rounds: int = 200) -> bool:
        """Swap each faulty edge with a random one. False if some found no partner."""
        left = self.faulty
        for _ in range(rounds):
            if len(left):
                partners = self.rng.integers(len(self.ends), size=len(left))
                left = left[~self._swap(np.stack([2 * left, partners]))]
        return len(left) == 0

    def _swap(self, picks: np.ndarray) -> np.ndarray:
        swapped = np.empty(picks.shape[1], bool)
        picks |= self.directed  # odd ends are the heads of arrows
        wiring.swap_ends(self.ends, self.directed, self.table, picks, swapped)
        return swapped
