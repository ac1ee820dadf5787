"""The learning rules side by side: how many patterns they hold, and how widely."""

import matplotlib.pyplot as plt
import numpy as np

import spinnet as sn
from settings import FIGURES, size

alpha = np.r_[0.02, 0.05, 0.1, 0.125, np.linspace(0.15, 1.3, size(24, 2))]
result = sn.studies.basins(size(400, 30), alpha, samples=size(6, 1), starts=1, seed=1)

figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4.5), layout="constrained")
sn.plot.basins(result, left, show="held").get_legend().remove()
sn.plot.basins(result, right, show="radius")
figure.savefig(FIGURES / "learning_rules.png")
