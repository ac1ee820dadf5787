"""The two layers of an RBM, each independent given the other, in the form that the kernels take."""

import threading
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from spinnet._memory import aligned_zeros, require_memory
from spinnet._threads import stop_if_asked
from spinnet.kernels import bipartite
from spinnet.kernels.lanes import WIDTH
from spinnet.kernels.noise import new_noise

BLOCK = 128  # states that go through a kernel together
_BYTES_PER_UNIT = 24  # of a chain, with its fields and their copies


class _Scratch(threading.local):
    def __init__(self) -> None:
        self.noise = new_noise(bipartite.NOISE_LENGTH)
        self.work = aligned_zeros((bipartite.WORK_LENGTH,), np.float32)


scratch = _Scratch()


class Layer:
    """Units whose log odds are states @ weights + bias, for the states of the other layer."""

    def __init__(self, matrix: np.ndarray, bias: np.ndarray) -> None:
        """`matrix` is the weights, padded."""
        self.units, self.matrix = len(bias), matrix
        self._padded_bias = np.zeros(matrix.shape[1], np.float32)
        self.bias = self._padded_bias[: self.units]
        self.bias[:] = bias

    def fields(self, states: np.ndarray) -> np.ndarray:
        stop_if_asked()
        states, units = np.ascontiguousarray(states), self.units
        out = np.empty(len(states) * units + WIDTH, np.float32)
        words = bipartite.new_words(*states.shape)
        bipartite.layer_fields(
            states, self.matrix, self._padded_bias, units, out, words, scratch.work
        )
        return out[:-WIDTH].reshape(-1, units)

    def draw(self, states: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return fire(self.fields(states), rng)

    def means(self, states: np.ndarray) -> np.ndarray:
        return squash(self.fields(states))


class Layers(NamedTuple):
    visible: Layer
    hidden: Layer

    @staticmethod
    def of(weights: np.ndarray, visible_bias: np.ndarray, hidden_bias: np.ndarray) -> Layers:
        down, up = padded(weights), new_padded(*weights.T.shape)
        bipartite.transpose(down, up)
        return Layers(Layer(down, visible_bias), Layer(up, hidden_bias))

    @property
    def swapped(self) -> Layers:
        return Layers(self.hidden, self.visible)

    @property
    def sweep_seconds(self) -> float:
        """A guess, for one chain."""
        n, m = self.visible.units, self.hidden.units
        return 1e-7 + 2e-9 * (n + m) + 2e-11 * n * m

    def check_chains(self, count: int, name: str) -> None:
        """Refuse more than can be swept together."""
        size = _BYTES_PER_UNIT * count * (self.visible.units + self.hidden.units)
        require_memory(size, f"{name}={count:,}", "use fewer")

    def log_weights(self, visible: np.ndarray) -> np.ndarray:
        """ln Σ_h exp(−E(v, h)) for each row v, which is minus its free energy."""
        return sum_out(self.hidden.fields(visible)) + dots(visible, self.visible.bias)

    def gibbs(self, visible: np.ndarray, sweeps: int, rng: np.random.Generator) -> np.ndarray:
        for _ in range(sweeps):
            visible = self.visible.draw(self.hidden.draw(visible, rng), rng)
        return visible


def new_padded(rows: int, columns: int) -> np.ndarray:
    rows, columns = rows + -rows % WIDTH, columns + -columns % WIDTH
    require_memory(4 * rows * columns, "a layer's weights", "use fewer units")
    return np.zeros((rows, columns), np.float32)


def padded(matrix: np.ndarray) -> np.ndarray:
    whole = new_padded(*matrix.shape)
    whole[: len(matrix), : matrix.shape[1]] = matrix
    return whole


def fire(fields: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """States of units that have these log odds."""
    states, key = np.empty(fields.shape, np.uint8), rng.bit_generator.random_raw() >> 1
    bipartite.fire(fields.ravel(), key, states.ravel(), scratch.noise)
    return states


def squash(fields: np.ndarray) -> np.ndarray:
    """The probabilities of being on, which replace the log odds."""
    fields = np.ascontiguousarray(fields)
    bipartite.squash(fields.ravel())
    return fields


def sum_out(fields: np.ndarray) -> np.ndarray:
    """Σ_j ln(1 + exp fields[r, j]). It spoils the fields."""
    rows, units = fields.shape
    sums = np.empty(rows)
    bipartite.sum_out(fields, np.zeros(units, np.float32), np.full(units, -1, np.int8), sums)
    return sums


def dots(rows: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """Not by BLAS, whose last digit depends on its threads."""
    return np.einsum("ri,i", rows.astype(np.float32, copy=False), vector)


def in_blocks(function: Callable[[np.ndarray], np.ndarray], rows: np.ndarray) -> np.ndarray:
    size = 2 * BLOCK
    first = function(rows[:size])
    if len(rows) <= size:
        return first
    shape = len(rows), *first.shape[1:]
    require_memory(len(rows) * first[0].nbytes, f"a result of shape {shape}", "pass fewer rows")
    result = np.empty(shape, first.dtype)
    result[:size] = first
    for start in range(size, len(rows), size):
        result[start : start + size] = function(rows[start : start + size])
    return result
