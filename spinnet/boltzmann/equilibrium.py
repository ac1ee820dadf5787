"""An RBM's distribution: summed over a small layer, or reached by annealed importance sampling.

Annealing starts from independent units with the data's rates, not from T = ∞, and the hidden layer
is summed out of the weights. Both shorten the way, so it needs far fewer sweeps than the general
`log_partition`.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from spinnet._memory import require_memory, row_blocks
from spinnet._threads import Monitor, run_tasks
from spinnet.boltzmann.density import normalized, numbered_states
from spinnet.boltzmann.layers import BLOCK, Layers, dots, fire, in_blocks, squash, sum_out
from spinnet.maxent.equilibrium import QUICK_TO_ENUMERATE
from spinnet.maxent.features import log_odds

_LEAST_CHAINS = 256  # to choose samples among
_WORTH_THREADS = 4e-3  # seconds; each thread needs its own scratch, and the GIL between kernels
Chains = Callable[[slice, np.random.Generator], None]


def is_small(layers: Layers) -> bool:
    return min(layer.units for layer in layers) <= QUICK_TO_ENUMERATE


def enumerate_smaller(layers: Layers) -> tuple[np.ndarray, float]:
    """The probability of each state of the smaller layer, and ln Z."""
    layers = layers.swapped if layers.hidden.units < layers.visible.units else layers
    units = layers.visible.units
    require_memory(32 * 2**units, f"the states of {units} units", 'use method="annealed"')
    log_weights = np.empty(2**units)

    def weigh(rows: slice, _: object) -> None:
        states = numbered_states(np.arange(rows.start, rows.stop), units)
        log_weights[rows] = layers.log_weights(states)

    share_out(weigh, 2**units, layers.sweep_seconds, None, "summing states", block=8 * BLOCK)
    probabilities, log_z = normalized(log_weights)
    return probabilities, float(log_z)


def anneal(
    layers: Layers, rates: np.ndarray, count: int, sweeps: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Visible states, and log weights whose exponentials have the mean Z."""
    require_memory(count * (2 * len(rates) + 48), f"{count:,} chains", "use fewer")
    states, log_weights = np.empty((count, len(rates)), np.uint8), np.empty(count)

    def cool(rows: slice, rng: np.random.Generator) -> None:
        free = np.full(states[rows].shape, -1, np.int8)
        states[rows], log_weights[rows] = _cool(layers, rates, free, sweeps, rng)

    share_out(cool, count, sweeps * layers.sweep_seconds, rng, "annealing")
    return states, log_weights


def draw(
    layers: Layers, rates: np.ndarray, count: int, sweeps: int, rng: np.random.Generator
) -> np.ndarray:
    """Visible states in equilibrium."""
    if is_small(layers):
        probabilities, _ = enumerate_smaller(layers)
        numbers = rng.choice(len(probabilities), count, p=probabilities)
        if layers.visible.units <= layers.hidden.units:
            return numbered_states(numbers, layers.visible.units)
        hidden = numbered_states(numbers, layers.hidden.units)
        return in_blocks(lambda states: layers.visible.draw(states, rng), hidden)
    # Choosing by weight gives each valley its share, and the sweeps that follow part the copies.
    states, log_weights = anneal(layers, rates, max(count, _LEAST_CHAINS), sweeps // 2, rng)
    marks = (rng.permutation(count) + rng.random()) / count  # evenly spaced, for fewer copies
    chosen = np.searchsorted(normalized(log_weights)[0].cumsum()[:-1], marks)
    return gibbs(layers, states[chosen], sweeps - sweeps // 2, rng)


def gibbs(layers: Layers, start: np.ndarray, sweeps: int, rng: np.random.Generator) -> np.ndarray:
    ends = np.empty_like(start)

    def run(rows: slice, rng: np.random.Generator) -> None:
        ends[rows] = layers.gibbs(start[rows], sweeps, rng)

    share_out(run, len(start), sweeps * layers.sweep_seconds, rng, "sampling")
    return ends


def conditional_means(
    layers: Layers,
    rates: np.ndarray,
    known: np.ndarray,
    sweeps: int,
    replicas: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """⟨v⟩ given each row of `known`, in which −1 marks a free unit."""
    layers.check_chains(replicas, "replicas")
    means = np.empty(known.shape, np.float32)

    def average(rows: slice, rng: np.random.Generator) -> None:
        held = known[rows].repeat(replicas, axis=0)
        states, log_weights = _cool(layers, rates, held, sweeps // 2, rng)
        total = np.zeros(held.shape, np.float32)
        for _ in range(sweeps // 2):
            fields = layers.visible.fields(layers.hidden.draw(states, rng))
            states = _hold(fire(fields, rng), held)
            total += squash(fields)
        weights = normalized(log_weights.reshape(-1, replicas))[0] / (sweeps // 2)
        means[rows] = np.einsum("rk,rki->ri", weights, total.reshape(*weights.shape, -1))

    seconds = replicas * sweeps * layers.sweep_seconds
    share_out(average, len(known), seconds, rng, "filling in", block=-(-BLOCK // replicas))
    return np.where(known < 0, means.clip(max=1), known)


def share_out(
    work: Chains,
    count: int,
    seconds: float,
    rng: np.random.Generator | None,
    label: str,
    block: int = BLOCK,
) -> None:
    """`work(rows, rng)` on threads, for rows of `seconds` each. A block has its own stream."""
    blocks, key = row_blocks(count, 1, block), 0 if rng is None else int(rng.integers(1 << 63))

    def task(items: slice, monitor: Monitor) -> None:
        for rows in blocks[items]:
            work(rows, np.random.default_rng([key, rows.start]))
            monitor.done[0] += 1

    threads = None if count * seconds > _WORTH_THREADS else 1
    run_tasks(task, len(blocks), threads, label=label, seconds=count * seconds)


def _cool(
    layers: Layers, rates: np.ndarray, held: np.ndarray, sweeps: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Along ln P = (1 − β) base·v − β E(v, h), one chain for each row of `held`."""
    (visible, hidden), base = layers, log_odds(rates).astype(np.float32)
    log_z = hidden.units * np.log(2) + np.logaddexp(0, base, dtype=np.float64).sum()
    log_weights, clamped = np.full(len(held), log_z), (held >= 0).any()
    require_memory(16 * sweeps, f"a schedule of {sweeps:,} sweeps", "use fewer")
    betas = 1 - np.linspace(1, 0, sweeps + 1, dtype=np.float32) ** 2  # valleys close late
    fields = np.tile(base, (len(held), 1))
    for old, new in pairwise(betas):
        states = _hold(fire(fields, rng), held) if clamped else fire(fields, rng)
        inputs = hidden.fields(states)
        log_weights += sum_out(new * inputs) - sum_out(old * inputs)
        log_weights += (new - old) * dots(states, visible.bias - base)
        fields = visible.fields(fire(new * inputs, rng))
        fields *= new
        fields += (1 - new) * base
    return _hold(fire(fields, rng), held), log_weights


def _hold(states: np.ndarray, held: np.ndarray) -> np.ndarray:
    return (states & (held < 0)) | (held > 0)
