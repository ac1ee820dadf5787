"""Six patterns on modular, hierarchical and layered networks, and at several temperatures."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr

import spinnet as sn
from settings import FIGURES, size

options = {"r": np.geomspace(0.02, 1, size(18, 2)), "p": 6, "samples": size(10, 1), "seed": 1}
wirings = {
    "8 modules": {},
    "hierarchy 2 × 4": {"modules": (2, 4)},
    "hierarchy 2 × 2 × 2": {"modules": (2, 2, 2)},
    "8 modules of 4 layers": {"layers": 4, "layer_ratio": 0.2},
}
cold = [
    sn.studies.modularity(degree=64, starts=size(300, 5), **options, **w) for w in wirings.values()
]
cold = xr.concat(cold, "wiring", combine_attrs="drop").assign_coords(wiring=list(wirings))
warm = sn.studies.modularity(degree=64, T=[0, 0.2, 0.4, 0.6], starts=size(40, 2), **options)

figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4.5), layout="constrained")
sn.plot.modularity(cold, left).set_title("$T$ = 0")
sn.plot.modularity(warm, right).set_title("8 modules, 100 sweeps")
figure.savefig(FIGURES / "hierarchy.png")
