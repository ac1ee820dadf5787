"""Walks over the connected patches of a sparse model, in search of low states."""

import numpy as np

from spinnet.kernels.compiler import inlined, kernel
from spinnet.kernels.slices import Bonds


@kernel
def satisfy(bonds: Bonds, state: np.ndarray, queue: np.ndarray) -> bool:
    """Fill `state`, all 0, along spanning trees. True if that satisfies every bond and field."""
    for seed in range(len(state)):
        if state[seed]:
            continue
        size, clash, _ = _spread(bonds, seed, state, queue, queue[:0])
        along, against = 0.0, 0.0
        for i in queue[:size]:
            along += max(bonds.bias[i] * state[i], 0)
            against -= min(bonds.bias[i] * state[i], 0)
        if clash >= 0 or min(along, against) > 0:
            return False
        for i in queue[: size * (against > along)]:
            state[i] = -state[i]
    return True


@kernel
def orient(
    bonds: Bonds, state: np.ndarray, queue: np.ndarray, parents: np.ndarray
) -> tuple[int, int]:
    """Fill `state`, all 0, along spanning trees, with ±2 in a frustrated patch. Fields are ignored.

    Returns the spins of a bond that this leaves unsatisfied, or −1 twice.
    """
    clash = -1, -1
    for seed in range(len(state)):
        if not state[seed]:
            parents[seed] = seed
            size, i, j = _spread(bonds, seed, state, queue, parents)
            clash = (i, j) if clash[0] < 0 else clash
            for k in queue[: size * (i >= 0)]:
                state[k] *= 2
    return clash


@inlined
def _spread(
    bonds: Bonds, seed: int, state: np.ndarray, queue: np.ndarray, parents: np.ndarray
) -> tuple[int, int, int]:
    """Breadth first from a spin of +1. Returns the patch's size, and its first unsatisfied bond."""
    queue[0], state[seed], done, size, one, other = seed, 1, 0, 1, -1, -1
    while done < size:
        i, done = queue[done], done + 1
        for bond in range(bonds.starts[i], bonds.starts[i + 1]):
            j, wish = bonds.neighbours[bond], bonds.weights[bond] * state[i]
            if wish and not state[j]:
                queue[size], state[j], size = j, 1 if wish > 0 else -1, size + 1
                if len(parents):
                    parents[j] = i
            elif one < 0 and wish * state[j] < 0:
                one, other = i, j
    return size, one, other


@kernel
def graft(
    bonds: Bonds, best: np.ndarray, others: np.ndarray, marks: np.ndarray, queue: np.ndarray
) -> None:
    """Take into `best` each patch where another state, or its reverse, differs and is no worse.

    No bond joins two patches, so each can be judged alone, and the result is as low as both states.
    """
    for row in range(2 * len(others)):
        for i in range(len(best)):
            marks[i] = (others[row // 2, i] == best[i]) == row % 2  # 1 until reached, and then −1
        for seed in range(len(best)):
            if marks[seed] != 1:
                continue
            queue[0], marks[seed], done, size, cost = seed, -1, 0, 1, 0.0
            while done < size:
                i, done = queue[done], done + 1
                field = float(bonds.bias[i])
                for bond in range(bonds.starts[i], bonds.starts[i + 1]):
                    j = bonds.neighbours[bond]
                    field += bonds.weights[bond] * best[j] * (marks[j] == 0)
                    if marks[j] == 1:
                        queue[size], marks[j], size = j, -1, size + 1
                cost += best[i] * field
            for i in queue[: size * (cost <= 0)]:
                best[i] = -best[i]
