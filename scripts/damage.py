"""Graceful decay: recall from 10% noise as synapses are cut, blurred or clipped."""

import matplotlib.pyplot as plt

import spinnet as sn
from settings import FIGURES, size

figure, axes = plt.subplots(1, 3, figsize=(12, 4), sharey=True, layout="constrained")
for ax, kind in zip(axes, ["cut", "blur", "clip"], strict=True):
    result = sn.studies.damage(
        kind, n=size(1000, 50), alpha=[0.02, 0.06, 0.12], samples=size(6, 1), seed=1
    )
    sn.plot.damage(result, ax).label_outer()
figure.savefig(FIGURES / "damage.png")
