"""The transition of the three-dimensional spin glass with ±1 bonds."""

import matplotlib.pyplot as plt
import numpy as np

import spinnet as sn
from settings import FIGURES, size

result = sn.studies.edwards_anderson(
    L=size([4, 6, 8], [3]),
    T=np.linspace(0.9, 2.0, 12),
    samples=2000,
    sweeps=size(20_000, 8),
    seed=1,
)
figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4.5), layout="constrained")
sn.plot.edwards_anderson(result, left)
sn.plot.edwards_anderson(result, right, show="binder")
figure.savefig(FIGURES / "edwards_anderson.png")
print(
    result[["xi_over_L", "xi_over_L_error", "drift"]]
    .to_dataframe()
    .unstack("L")
    .round(3)
    .to_string()
)
