"""Two layers of 0/1 units. A product with their states is a sum of the rows of the active ones.

A matrix is held in tiles (columns / WIDTH, rows, WIDTH): a sum then stays in registers, and the
tile in the cache for a whole batch. States are bytes, and real numbers float32.
"""

from typing import NamedTuple

import numpy as np

from spinnet.kernels.compiler import inlined, kernel
from spinnet.kernels.lanes import WIDTH, Lanes, read, write
from spinnet.kernels.logistic import row_loss
from spinnet.kernels.noise import Noise, draw_thresholds, stream_of

NOISE_LENGTH = 1024


class Active(NamedTuple):
    """Scratch: the active units of state r begin at places[starts[r] : starts[r + 1]] of a tile."""

    starts: np.ndarray
    places: np.ndarray


def new_active(states: np.ndarray) -> Active:
    return Active(np.empty(max(states.shape) + 1, np.int64), np.empty(states.size + 1, np.uint32))


@kernel
def layer_fields(
    states: np.ndarray, tiles: np.ndarray, bias: np.ndarray, units: int, out: np.ndarray,
    active: Active,
) -> None:  # fmt: skip
    """states @ matrix + bias. `out` is flat, and it and `bias` have room to finish a vector."""
    _list_active(states, active)
    for t in range(len(tiles) - 1, -1, -1):  # backwards, to overwrite what spills into the next row
        for r in range(len(states)):
            write(out, r * units + t * WIDTH, _add_rows(read(bias, t * WIDTH), tiles[t], active, r))


@kernel
def fire(fields: np.ndarray, key: int, out: np.ndarray, noise: Noise) -> None:
    """Units that are on with the log odds `fields`. Both arrays are flat."""
    stream = stream_of(key, 0)
    for first in range(0, len(fields), NOISE_LENGTH):
        part, states = fields[first : first + NOISE_LENGTH], out[first:]
        draw_thresholds(stream, first, len(part), False, noise)
        for k in range(len(part)):
            states[k] = part[k] > noise.thresholds[k]


@kernel
def sum_out(fields: np.ndarray, zeros: np.ndarray, off: np.ndarray, out: np.ndarray) -> None:
    """out[r] = Σ_j ln(1 + exp fields[r, j]), which is the loss if every unit is `off` (−1).

    The fields become its derivative, the probabilities of being on.
    """
    for r in range(len(fields)):
        out[r] = row_loss(fields[r], zeros, off, np.float32(1))  # type: ignore[arg-type]


@kernel
def add_outer_products(
    states: np.ndarray, centres: np.ndarray, values: np.ndarray, totals: np.ndarray, keep: float,
    tiles: np.ndarray, active: Active,
) -> None:  # fmt: skip
    """matrix = keep × matrix + (states − centres).T @ values. `totals` sums the tiled `values`."""
    _list_active(states.T, active)
    for t in range(len(tiles)):
        total = read(totals, t * WIDTH)
        for i in range(len(centres)):
            change = _add_rows(total * -centres[i], values[t], active, i)
            write(tiles[t], i * WIDTH, read(tiles[t], i * WIDTH) * keep + change)


@kernel
def transpose_tiles(tiles: np.ndarray, out: np.ndarray) -> None:
    for t in range(len(tiles)):
        for u in range(len(out)):
            source, target = tiles[t, u * WIDTH : (u + 1) * WIDTH], out[u, t * WIDTH :]
            for j in range(min(WIDTH, len(target))):
                for i in range(len(source)):
                    target[j, i] = source[i, j]


@inlined
def _list_active(states: np.ndarray, active: Active) -> None:
    count = active.starts[0] = np.uint64(0)
    for r in range(states.shape[0]):
        for i in range(states.shape[1]):
            active.places[count] = i * WIDTH  # with no branch to mispredict
            count += np.uint64(states[r, i])
        active.starts[r + 1] = count


@inlined
def _add_rows(total: Lanes, tile: np.ndarray, active: Active, state: int) -> Lanes:
    for k in range(np.uint64(active.starts[state]), np.uint64(active.starts[state + 1])):
        total += read(tile, active.places[k])
    return total
