"""Backpropagation through logistic layers for a batch of examples, and descent by Adam."""

from collections.abc import Sequence

import numpy as np

from spinnet._memory import require_memory, row_blocks
from spinnet._threads import stop_if_asked
from spinnet.neural.training import run_steps, split

Layers = Sequence[tuple[np.ndarray, np.ndarray]]

_ENTRIES_AT_ONCE = 1 << 20
_LEARNED = 0.005  # nats an example
_PROGRESS = 0.99  # a loss counts as lower once it is this fraction of the best
_PATIENCE = 10, 500  # epochs and steps without progress, both of which must pass


def logistic(fields: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * fields)  # vectorised, and cannot overflow


def forward(layers: Layers, X: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
    """The input of each layer, and the fields of the last."""
    inputs = [X]
    for weights, thresholds in layers[:-1]:
        inputs.append(logistic(inputs[-1] @ weights.T - thresholds))
    return inputs, inputs[-1] @ layers[-1][0].T - layers[-1][1]


def output_fields(layers: Layers, X: np.ndarray) -> np.ndarray:
    """The fields of the last layer, some rows at a time."""
    shape, widest = (len(X), len(layers[-1][1])), max(max(w.shape) for w, _ in layers)
    require_memory(32 * shape[0] * shape[1], f"outputs of shape {shape}", "pass fewer rows")
    fields = np.empty(shape)
    for block in row_blocks(len(X), widest, _ENTRIES_AT_ONCE):
        stop_if_asked()
        fields[block] = forward(layers, X[block])[1]
    return fields


def check_batch(layers: Layers, rows: int) -> None:
    units = sum(len(thresholds) for _, thresholds in layers)
    size = layers[0][0].itemsize * rows * (5 * units + layers[0][0].shape[1])
    require_memory(size, f"a batch of {rows:,} rows through {units:,} units", "use a smaller one")


def backward(
    layers: Layers, X: np.ndarray, targets: np.ndarray, slopes: Layers, *, squared: bool = False
) -> float:
    """The mean cross-entropy, or ½ (D − O)². Its gradient is written into `slopes`."""
    inputs, fields = forward(layers, X)
    outputs = logistic(fields)
    delta = outputs - targets
    if squared:
        losses, delta = delta**2 / 2, delta * outputs * (1 - outputs)
    else:
        losses = np.maximum(fields, 0) - targets * fields + np.log1p(np.exp(-np.abs(fields)))
    delta /= len(X)
    for k in reversed(range(len(layers))):
        slopes[k][0][:], slopes[k][1][:] = delta.T @ inputs[k], -delta.sum(axis=0)
        if k:
            delta = (delta @ layers[k][0]) * inputs[k] * (1 - inputs[k])
    return float(losses.sum()) / len(X)


def descend(
    network: np.ndarray,
    sizes: Sequence[int],
    X: np.ndarray,
    targets: np.ndarray,
    rng: np.random.Generator,
    *,
    rate: float,
    batch_size: int,
    epochs: int,
) -> tuple[np.ndarray, bool]:
    """Train `network` in place. Returns each epoch's loss, and whether the loss had settled."""
    gradient, mean, square = np.zeros((3, len(network)), network.dtype)
    layers, slopes = split(network, sizes), split(gradient, sizes)
    batches = -(-len(X) // batch_size)  # of equal size, so that no short one gets a full step
    check_batch(layers, -(-len(X) // batches))
    patience = max(_PATIENCE[0], _PATIENCE[1] // batches)
    losses: list[float] = []
    best, best_epoch, settled = np.inf, 0, False

    def work(first: int, stop: int) -> bool:
        nonlocal best, best_epoch, settled
        for epoch in range(first, stop):
            loss = 0.0
            shuffled = np.array_split(rng.permutation(len(X)), batches)
            for step, rows in enumerate(shuffled, epoch * batches + 1):
                stop_if_asked()
                loss += backward(layers, X[rows], targets[rows], slopes) * len(rows) / len(X)
                mean[:] += 0.1 * (gradient - mean)
                square[:] += 0.001 * (gradient * gradient - square)
                unbiased = (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
                network[:] -= rate * unbiased * mean / (np.sqrt(square) + 1e-8)
            losses.append(loss)
            if loss < _PROGRESS * best:
                best, best_epoch = loss, epoch
            if settled := loss < _LEARNED or epoch - best_epoch >= patience:
                return True
        return False

    run_steps(work, epochs, len(X) * len(network) + 1e5 * batches, "MLP")
    return np.array(losses), settled
