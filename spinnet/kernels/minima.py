"""Count stable states by a depth-first search, which leaves a branch once a spin is past saving."""

from typing import Any, NamedTuple

import numpy as np

from spinnet.kernels.compiler import inlined, kernel


class Tree(NamedTuple):
    J: np.ndarray  # (n, n)
    h: np.ndarray  # (n,)
    floors: np.ndarray  # [k, i]: the least s_i × field that may end stable once 0 to k are set
    shared: int  # the bits of a branch's number set this many of the first spins


@kernel
def count_stable(
    counts: np.ndarray, first: int, tree: Tree, fields: np.ndarray, spins: np.ndarray, monitor: Any
) -> None:
    """Add the stable states of branch `first + b` to counts[b]. `fields` (n + 1, n) is scratch."""
    n = len(spins)
    for i in range(n):
        fields[0, i] = tree.h[i]
    for b in range(len(counts)):
        alive = True
        for k in range(tree.shared):
            spins[k] = 1 - 2 * ((first + b) >> k & 1)
            alive &= _add_spin(k, tree, fields, spins)
        k = tree.shared - 1
        while not monitor.stop[0]:
            if alive and k < n - 1:
                k += 1
                spins[k] = 1
            else:
                counts[b] += alive
                while k >= tree.shared and spins[k] < 0:
                    k -= 1
                if k < tree.shared:
                    break
                spins[k] = -1
            alive = _add_spin(k, tree, fields, spins)
        monitor.done[0] += 1


@inlined
def _add_spin(k: int, tree: Tree, fields: np.ndarray, spins: np.ndarray) -> bool:
    """Row k + 1 of `fields` gets the fields of spins 0 to k. Can they all still be stable?"""
    before, after, row, floors, spin = fields[k], fields[k + 1], tree.J[k], tree.floors[k], spins[k]
    lost = 0
    for i in range(len(spins)):
        field = before[i] + spin * row[i]
        after[i] = field
        lost += spins[i] * field < floors[i]
    return lost == 0
