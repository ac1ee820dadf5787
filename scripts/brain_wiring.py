"""Basins on the wiring of C. elegans and of the cat's cortex, against shuffles of equal degrees."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr

import spinnet as sn
from settings import FIGURES, data, size

FILES = {"C. elegans": "herm_full_edgelist.csv", "cat cortex": "Cat53_cortex.txt"}

figure, axes = plt.subplots(2, 2, figsize=(10, 7.5), layout="constrained")
for (left, right), (animal, name) in zip(axes, FILES.items(), strict=True):
    real = sn.io.read_graph(data(name)).unweighted().symmetrized()
    graphs = {
        "real": real,
        "shuffled": lambda n, seed, real=real: sn.graphs.rewire(real, seed=seed),
    }
    alpha = np.arange(1, 7) / real.n
    results = [
        sn.studies.basins(real.n, alpha, size(60, 1), rule="hebb", graph=graph, seed=1)
        for graph in graphs.values()
    ]
    both = xr.concat(results, "wiring").assign_coords(wiring=list(graphs))
    sn.plot.basins(both, left, show="radius").set_title(f"{animal}, 1 to 6 patterns")
    sn.plot.basins(both, right, show="volume").set_xscale("linear")
figure.savefig(FIGURES / "brain_wiring.png")
