"""The energy of every state, a tile at a time.

A state is a row of "high" spins joined to a column of "low" spins. Rows are grouped in tiles, which
fit the cache, and tiles in chunks, which threads share out. Both depend on the model alone, so the
order of every sum does too.
"""

import math
from collections.abc import Iterator

import numpy as np

from spinnet._memory import aligned_zeros, row_blocks
from spinnet.kernels.weighing import fill_energies
from spinnet.models import Ising, KPairwise, Model
from spinnet.models.validation import is_sparse

_LOW_SPINS = 10
_TILE_ROWS = 64
_PRODUCT_ROWS = 256
_LEAST_CHUNK_ROWS = 256
_MOST_CHUNKS = 256

Tiles = Iterator[tuple[slice, np.ndarray]]


def enumerate_states(model: Model) -> Enumeration:
    return PairwiseEnumeration(model) if isinstance(model, Ising) else Enumeration(model)


def _product(tile: np.ndarray, table: np.ndarray) -> np.ndarray:
    """tile @ table, in pieces so small that BLAS starts no threads to compete with ours."""
    rows = min(len(tile), _PRODUCT_ROWS)
    pieces = tile.reshape(len(tile) // rows, rows, tile.shape[1])
    return (pieces @ table).reshape(len(tile), table.shape[1])


class Enumeration:
    """The states of any model, through its `energy`."""

    seconds_per_state = 2e-7

    def __init__(self, model: Model, *, mirrored: bool = False) -> None:
        self.model = model
        self.unit, self.rounding = _scale(model)
        self.mirrored = mirrored  # E(−s) = E(s), so the last spin is held at +1
        width = min(2 * model.n // 3, _LOW_SPINS)
        self.low = _spins(0, 2**width, width)
        self.states = 2 ** (model.n - mirrored)
        rows = self.states // len(self.low)
        self.chunks = min(max(rows // _LEAST_CHUNK_ROWS, 1), _MOST_CHUNKS)
        self._chunk_rows = rows // self.chunks

    def high(self, chunk: int) -> np.ndarray:
        """The high spins of each row of a chunk."""
        return _spins(chunk * self._chunk_rows, self._chunk_rows, self.model.n - self.low.shape[1])

    def tiles(self, high: np.ndarray) -> Tiles:
        """Slices of the rows of `high`, each with its energies (rows, len(low)) as scratch."""
        for rows in row_blocks(len(high), 1, _TILE_ROWS):
            states = np.empty((len(high[rows]), len(self.low), self.model.n), np.int8)
            states[..., : self.low.shape[1]] = self.low
            states[..., self.low.shape[1] :] = high[rows, None]
            yield rows, self.model.energy(states) / self.unit


class PairwiseEnumeration(Enumeration):
    """The states of an Ising model, from J and h. As the samplers' referee, it shares no code."""

    seconds_per_state = 2e-9

    def __init__(self, model: Ising) -> None:
        super().__init__(model, mirrored=not model.h.any())
        J = (model.J.toarray() if is_sparse(model.J) else model.J).astype(np.float64)
        J, h = J / self.unit, model.h.astype(np.float64) / self.unit
        low, high = slice(self.low.shape[1]), slice(self.low.shape[1], None)
        self._high_terms = J[high, high], h[high]
        self._cross = J[high, low]
        self._low_energies = _energies(self.low, J[low, low], h[low])

    def tiles(self, high: np.ndarray) -> Tiles:
        own, fields = _energies(high, *self._high_terms), _product(high, self._cross)
        # Fresh pages for every tile would cost as much as the arithmetic.
        energies = aligned_zeros((min(len(high), _TILE_ROWS), len(self.low)), np.float64)
        for rows in row_blocks(len(high), 1, _TILE_ROWS):
            fill_energies(own[rows], fields[rows], self._low_energies, energies)
            yield rows, energies


def _scale(model: Model) -> tuple[float, float]:
    """A unit for the tiles' energies, and in it the most by which rounding can split a level."""
    pairs = model.pairwise if isinstance(model, KPairwise) else model
    if not isinstance(pairs, Ising):
        return 1.0, 0.0  # a dense memory has no parameter that scales its energy
    J, h = pairs.J.data if is_sparse(pairs.J) else pairs.J, pairs.h
    with np.errstate(over="ignore"):
        bonds, fields = (float(abs(x).sum(dtype=np.float64)) for x in (J, h))
    size = bonds / 2 + fields
    if isinstance(model, KPairwise) and (V := model.potential).any():
        # Not its lowest values, which may be walls that no state near the ground feels.
        size = size + abs(float(V.max())) or float(abs(V[V != 0]).min())
    if not math.isfinite(2 * size):
        raise ValueError("the model is so strong that its energy overflows; scale it and T down")
    # A power of two changes no digit, and keeps squared energies in range.
    unit = math.ldexp(1, math.frexp(size)[1])
    error = float(np.finfo(J.dtype).eps) * bonds / 2 + float(np.finfo(h.dtype).eps) * fields
    return unit, 2 * error / unit


def _spins(first: int, count: int, width: int) -> np.ndarray:
    """Consecutive states (count, width); a set bit of a state's number is a spin of −1."""
    return 1.0 - 2 * (np.arange(first, first + count)[:, None] >> np.arange(width) & 1)


def _energies(spins: np.ndarray, J: np.ndarray, h: np.ndarray) -> np.ndarray:
    return -np.vecdot(spins, _product(spins, J / 2) + h)
