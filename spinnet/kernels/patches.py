"""Walks over the connected patches of a sparse model, in search of low states."""

import numpy as np

from spinnet.kernels.compiler import kernel
from spinnet.kernels.slices import Bonds


@kernel
def satisfy(bonds: Bonds, state: np.ndarray, queue: np.ndarray) -> bool:
    """Fill `state`, all 0, along spanning trees. True if that satisfies every bond and field."""
    satisfied = True
    for seed in range(len(state)):
        if state[seed]:
            continue
        queue[0], state[seed], done, size, along, against = seed, 1, 0, 1, 0.0, 0.0
        while done < size:
            i, done = queue[done], done + 1
            along += max(bonds.bias[i] * state[i], 0)
            against -= min(bonds.bias[i] * state[i], 0)
            for bond in range(bonds.starts[i], bonds.starts[i + 1]):
                j, wish = bonds.neighbours[bond], bonds.weights[bond] * state[i]
                if wish and not state[j]:
                    queue[size], state[j], size = j, 1 if wish > 0 else -1, size + 1
                satisfied &= wish * state[j] >= 0
        satisfied &= min(along, against) == 0
        for i in queue[: size * (against > along)]:
            state[i] = -state[i]
    return satisfied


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
