"""Frustration, and the local minima that it brings, against the share p of negative bonds."""

import numpy as np
from matplotlib import pyplot
from scipy import sparse

import spinnet as sn
from settings import FIGURES, size

GRAPHS = {
    "square": sn.graphs.lattice((5, 6)),
    "cubic": sn.graphs.lattice((3, 3, 3)),
    "complete": sn.graphs.Graph(np.ones((size(16, 8),) * 2)),
}


def measure(rng, graph, p):
    i, j = sparse.triu(GRAPHS[graph].adjacency).coords
    model = sn.Ising.from_edges(i, j, np.where(rng.random(len(i)) < p, -1, 1))
    index = sn.frustration.index(model, time_limit=np.inf, seed=rng)
    return {
        "plaquettes": sn.frustration.plaquettes(model).fraction,
        "index": index.value / index.bonds,
        "minima": np.log(sn.frustration.count_minima(model)) / model.n,
    }


p = np.linspace(0, 1, size(21, 3))
result = sn.scan(measure, {"graph": list(GRAPHS), "p": p}, samples=size(16, 2), seed=1)

LABELS = {
    "plaquettes": "share of frustrated plaquettes",
    "index": "frustration index per bond",
    "minima": r"$\ln$(local minima, with ties)$\,/\,n$",
}
figure, axes = pyplot.subplots(1, 3, figsize=(12, 4), dpi=120, layout="constrained")
pyplot.setp(axes, xlabel="share of negative bonds $p$")
for ax, (name, label) in zip(axes, LABELS.items(), strict=True):
    for graph, style in zip(GRAPHS, ["C0o-", "C1s-", "C7^-"], strict=True):
        mean, error = sn.studies.mean_and_error(result[name].sel(graph=graph))
        ax.errorbar(p, mean, error, fmt=style, ms=4, lw=1, label=f"{graph}, n = {GRAPHS[graph].n}")
    ax.set_ylabel(label)
p = np.linspace(0, 1, 200)
axes[0].plot(p, (1 - (1 - 2 * p) ** 4) / 2, "k--", lw=1, label="$[1 - (1 - 2p)^4]/2$")
axes[0].legend()
figure.savefig(FIGURES / "frustration.png")
