"""How good a cue must be, at four loads."""

import matplotlib.pyplot as plt
import numpy as np

import spinnet as sn
from settings import FIGURES, size

n, profiles = size(4000, 100), {}
for alpha in 0.03, 0.06, 0.1, 0.13:
    net = sn.Hopfield(sn.random_patterns(round(alpha * n), n, seed=1))
    profiles[f"α = {alpha}"] = sn.basins.profile(net, np.linspace(0, 0.8, 33), size(200, 5), seed=1)
    reach = sn.basins.radius(net, size(200, 5), seed=1)
    print(f"α = {alpha}: a cue needs an overlap of {reach.overlap:.3f} ± {2 * reach.error:.3f}")

figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4.5), layout="constrained")
sn.plot.profile(profiles, left)
sn.plot.profile(profiles, right, show="overlap")
figure.savefig(FIGURES / "basin_profiles.png")
