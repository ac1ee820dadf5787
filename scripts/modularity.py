"""Basins on modular networks are largest near r_c, after Pradhan, Dasgupta and Sinha (2011)."""

import matplotlib.pyplot as plt
import numpy as np

import spinnet as sn
from settings import FIGURES, size

r = np.r_[
    0.001, 0.01, 0.02, 0.03, np.arange(0.04, 0.115, 0.01), 0.12, 0.14, 0.17, 0.2, 0.3, 0.4, 0.6, 1
]
result = sn.studies.modularity(
    r=r, p=[2, 4, 6, 8, 10], samples=size(20, 1), starts=size(500, 5), seed=1
)

figure, axes = plt.subplots(2, 2, figsize=(10, 7.5), layout="constrained")
for ax, show in zip(axes.flat, ["v_global", "v_module", "chimera", "sweeps"], strict=True):
    sn.plot.modularity(result, ax, show=show)
figure.savefig(FIGURES / "modularity.png")

for name, ratio in ("v_module", 0.001), ("v_global", 0.05), ("v_global", 0.1), ("v_global", 1):
    mean, error = sn.studies.mean_and_error(result[name].sel(p=6, r=ratio))
    print(f"p = 6, r = {ratio}: {name} = {mean:.3f} ± {error:.3f}")
print(f"p = 4 peaks at r = {result['v_global'].sel(p=4).mean('sample').idxmax('r'):g}")
