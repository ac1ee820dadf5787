"""What to do about valleys that no chain of an RBM can cross, as those of noisy prototypes.

Trapped chains cannot tell how deep one valley is beside another, and annealing may find too few.
The data shows where they are.
"""

import numpy as np

from spinnet.boltzmann.density import normalized
from spinnet.boltzmann.layers import Layer, Layers, fire, padded, sum_out

_SWEEPS = 50, 100
_STILL, _CHANCE = 0.85, 0.05  # shares of an overlap


def are_trapped(
    layers: Layers, rows: np.ndarray, rates: np.ndarray, rng: np.random.Generator
) -> bool:
    """Whether chains keep an overlap with the rows that they started from, which does not fade."""
    centred, early = rows - rates, layers.gibbs(rows, _SWEEPS[0], rng)
    late = layers.gibbs(early, _SWEEPS[1], rng)
    first, second, third = ((centred * (states - rates)).sum() for states in (rows, early, late))
    return bool(abs(third) > max(_STILL * abs(second), _CHANCE * first))


def weighted_states(
    layers: Layers, fields: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """A hidden state for each row of its `fields`, and log weights whose exponentials sum to Z.

    Together they are a sample of a known mixture of P(h | v). So the weights give each valley that
    a row lies in its true share, with no need to cross. That takes valleys of few states.
    """
    states, log_norms = fire(fields, rng), sum_out(fields.copy())
    mixture = normalized(Layer(padded(fields.T), -log_norms).fields(states))[1]
    return states, layers.swapped.log_weights(states) - mixture


def log_z_near(layers: Layers, rows: np.ndarray, rng: np.random.Generator) -> float:
    """An estimate of ln Z that is often far too low, but too high by k only once in eᵏ times."""
    return float(normalized(weighted_states(layers, layers.hidden.fields(rows), rng)[1])[1])
