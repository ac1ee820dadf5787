"""Hebbian familiarity, and what a random stream and its reverse leave in the weights."""

import numpy as np
from matplotlib import pyplot

import spinnet as sn
from settings import FIGURES, size

N, UNITS, BLOCKS = 40, 10, size(40, 3)


def familiarity(rng, rate):
    """One pattern makes up a quarter of a random stream."""
    familiar, *strangers = rng.random((51, N)) < 0.5
    net, outputs = sn.neural.HebbianNetwork(UNITS, rate=rate, bounds=(-1, 1), seed=rng), []
    for _ in range(BLOCKS):
        net.partial_fit([familiar, *(rng.random((3, N)) < 0.5)])
        outputs.append([net.transform(X).mean() for X in ([familiar], strangers)])
    return dict(zip(["familiar", "new"], np.transpose(outputs), strict=True))


def structure(rng):
    """Two copies of one network read the same random stream, in opposite directions."""
    stream, seed, rows = rng.random((BLOCKS, 500, N)) < 0.5, int(rng.integers(2**32)), []
    nets = [sn.neural.HebbianNetwork(UNITS, seed=seed) for _ in range(2)]
    for blocks in zip(stream, stream[::-1, ::-1], strict=True):
        w, v = (net.partial_fit(X).weights_[0] for net, X in zip(nets, blocks, strict=True))
        rows.append(np.sqrt(np.mean(np.square([w, v, w - v]), axis=(1, 2))))
    return dict(zip(["forward", "reversed", "their difference"], np.transpose(rows), strict=True))


def draw(ax, result, steps):
    for (name, values), style in zip(result.items(), ["C0-", "C1--", "C7-."], strict=False):
        mean, error = sn.studies.mean_and_error(values)
        x = steps * np.arange(1, BLOCKS + 1)
        ax.plot(x, mean, style, label=name)
        ax.fill_between(x, mean - error, mean + error, color=style[:2], alpha=0.25, lw=0)
    ax.set_xlabel("steps")
    ax.legend()


figure, axes = pyplot.subplots(1, 3, figsize=(12, 4), dpi=110, layout="constrained")
result = sn.scan(familiarity, {"rate": [0.01, -0.01]}, samples=size(32, 2), seed=1)
for ax, rate, title in zip(axes, [0.01, -0.01], ["Hebbian", "anti-Hebbian"], strict=False):
    draw(ax, result.sel(rate=rate), 4)
    ax.set(title=f"{title}, $a$ = {rate}", ylabel="mean output", ylim=(0, 1.02))
draw(axes[2], sn.scan(structure, {}, samples=size(32, 2), seed=1), 500)
axes[2].set(title="random input, no bounds", ylabel="RMS weight", yscale="log")
figure.savefig(FIGURES / "hebbian.png")
