"""The square-lattice ferromagnet on its exact curves, and T_c where its Binder ratios cross."""

import matplotlib.pyplot as plt
import numpy as np

import spinnet as sn
from settings import FIGURES, size

options = {"L": size([8, 16, 32, 64], [4, 6]), "samples": size(8, 2), "seed": 1}
wide = sn.studies.ferromagnet(T=np.linspace(1.6, 3.2, 17), sweeps=size(3000, 20), **options)
near = sn.studies.ferromagnet(T=np.linspace(2.23, 2.31, 5), sweeps=size(20_000, 20), **options)

figure, axes = plt.subplots(2, 2, figsize=(10, 7.5), layout="constrained")
for ax, show in zip(
    axes.flat, ["energy_per_spin", "heat_capacity_per_spin", "magnetization"], strict=False
):
    sn.plot.ferromagnet(
        wide.assign(critical_temperature=near["critical_temperature"]), ax, show=show
    )
sn.plot.ferromagnet(near, axes[1, 1])
figure.savefig(FIGURES / "ferromagnet.png")
print(near[["crossing", "crossing_error"]].to_dataframe())
