"""Independent, pairwise and K-pairwise models of a salamander's retina, on rows held out."""

import matplotlib.pyplot as plt
import numpy as np

import spinnet as sn
from settings import FIGURES, data, size

spikes = sn.io.read_spins(data("bint_fishmovie32_100.mat"), dtype=np.int8)[:, : size(100, 10)]
repeats = spikes.reshape(297, 953, -1)  # of one film
train, test = np.concatenate(repeats[::2]), np.concatenate(repeats[1::2])
fits = {
    "independent": sn.maxent.fit(train, "independent"),
    "pairwise": sn.maxent.fit(train, seed=1),
    "K-pairwise": sn.maxent.fit(train, k_pairwise=True, seed=1),
}
comparisons = {name: sn.maxent.compare(fit, test, seed=2) for name, fit in fits.items()}
for name, fit in fits.items():
    print(f"{name}: {sn.maxent.log_likelihood(fit, test, seed=3)} nats for a row held out")

figure, axes = plt.subplots(1, 3, figsize=(12, 4), dpi=120, layout="constrained")
sn.plot.activity(comparisons, axes[0])
sn.plot.moments(comparisons, axes[1], kind="pairs")
sn.plot.moments(comparisons, axes[2], kind="triplets")
figure.suptitle(f"{spikes.shape[1]} retinal cells, on repeats of the film that were not fitted")
figure.savefig(FIGURES / "retina.png")
