"""Draw edges, sort them into rows, and swap their ends.

`ends` lists edges as int32 nodes: edge k joins ends[2k] to ends[2k + 1]. `table` is a hash table of
edges with linear probing: its length is a power of two, and 0 marks an empty slot.
"""

import numpy as np

from spinnet.kernels.compiler import inlined, kernel
from spinnet.kernels.noise import stream_of

_PAST_EVERY_PAIR = 2.0**62


@kernel
def place_edges(
    gaps: np.ndarray,
    first: np.ndarray,
    length: np.ndarray,
    width: np.ndarray,
    period: int,
    ends: np.ndarray,
) -> int:
    """Walk along a band of pairs, skipping floor(gap) of them before each edge. Returns the count.

    Row i has length[i] pairs. They start at column first[i], in runs of width[i] a period apart.
    """
    i, place = 0, -1
    for k in range(len(gaps)):
        place += 1 + int(min(gaps[k], _PAST_EVERY_PAIR))
        while place >= length[i]:
            place -= length[i]
            i += 1
            if i == len(length):
                return k
        runs = 0 if place < width[i] else place // width[i]
        ends[2 * k] = i
        ends[2 * k + 1] = first[i] + place + runs * (period - width[i])
    return len(gaps)


@kernel
def count_ends(ends: np.ndarray, degrees: np.ndarray) -> None:
    for k in range(len(ends)):
        degrees[np.uint32(ends[k])] += 1


@kernel
def append_to_higher_end(ends: np.ndarray, cursor: np.ndarray, neighbors: np.ndarray) -> None:
    for k in range(len(ends) // 2):
        a, b = ends[2 * k], ends[2 * k + 1]
        _append(neighbors, cursor, max(a, b), min(a, b))


@kernel
def mirror(first: np.ndarray, last: np.ndarray, cursor: np.ndarray, neighbors: np.ndarray) -> None:
    """Append i to the row of each of neighbors[first[i]:last[i]]. What is appended is ascending."""
    for i in range(len(last)):
        for k in range(first[i], last[i]):
            _append(neighbors, cursor, neighbors[np.uint64(k)], i)


@kernel
def enter_edges(ends: np.ndarray, directed: bool, table: np.ndarray, faulty: np.ndarray) -> None:
    """Put every edge in the table, and mark the loops and the repeats."""
    for k in range(len(faulty)):
        a, b = ends[2 * k], ends[2 * k + 1]
        key = _key(a, b, directed)
        faulty[k] = a == b or table[_find(table, key)] != 0
        _insert(table, key)


@kernel
def swap_ends(
    ends: np.ndarray, directed: bool, table: np.ndarray, picks: np.ndarray, swapped: np.ndarray
) -> None:
    """Exchange ends picks[0, k] and picks[1, k], unless that would make a loop or a repeat."""
    for k in range(len(swapped)):
        p, q = picks[0, k], picks[1, k]
        a, b, c, d = ends[p ^ 1], ends[p], ends[q ^ 1], ends[q]
        one, other = _key(a, d, directed), _key(c, b, directed)
        swapped[k] = False
        if a == d or c == b or one == other:
            continue
        if table[_find(table, one)] or table[_find(table, other)]:
            continue
        _remove(table, _key(a, b, directed))
        _remove(table, _key(c, d, directed))
        _insert(table, one)
        _insert(table, other)
        ends[p], ends[q], swapped[k] = d, b, True


@inlined
def _append(neighbors: np.ndarray, cursor: np.ndarray, row: int, node: int) -> None:
    place = cursor[np.uint32(row)]  # unsigned, to spare the test for a negative index
    cursor[np.uint32(row)] = place + 1
    neighbors[np.uint64(place)] = node


@inlined
def _key(a: int, b: int, directed: bool) -> int:
    return 1 + (a << 32 | b if directed else min(a, b) << 32 | max(a, b))


@inlined
def _home(table: np.ndarray, key: int) -> np.int64:
    return np.int64(stream_of(key, 0)[0]) & (len(table) - 1)


@inlined
def _find(table: np.ndarray, key: int) -> np.int64:
    """The key's slot, or else the first empty one."""
    slot = _home(table, key)
    while table[slot] != 0 and table[slot] != key:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@inlined
def _insert(table: np.ndarray, key: int) -> None:
    """A repeated edge takes a slot for each copy."""
    slot = _home(table, key)
    while table[slot] != 0:
        slot = (slot + 1) & (len(table) - 1)
    table[slot] = key


@inlined
def _remove(table: np.ndarray, key: int) -> None:
    """Later keys move back into the hole, so that no search ends there too early."""
    mask = len(table) - 1
    hole = _find(table, key)
    slot = (hole + 1) & mask
    while table[slot] != 0:
        if (slot - _home(table, table[slot])) & mask >= (slot - hole) & mask:
            table[hole] = table[slot]
            hole = slot
        slot = (slot + 1) & mask
    table[hole] = 0
