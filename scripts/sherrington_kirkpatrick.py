"""The Sherrington-Kirkpatrick model: its phases, and P(q) averaged over the disorder."""

import matplotlib.pyplot as plt
import numpy as np

import spinnet as sn
from settings import FIGURES, size

N, LADDER, BINS = (
    size(128, 32),
    np.linspace(0.4, 1.3, 16).round(2),
    np.linspace(-1, 1, 44) * (1 + 1 / 128),
)


def overlap_densities(rng: np.random.Generator) -> dict[str, np.ndarray]:
    model = sn.sherrington_kirkpatrick(N, seed=rng)
    run = sn.temper(
        model, LADDER, size(4000, 10), burn_in=size(2000, 10), update="metropolis", seed=rng
    )
    return {"P": np.array([np.histogram(q, BINS, density=True)[0] for q in run.q.swapaxes(0, 1)])}


mean, error = sn.studies.mean_and_error(
    sn.scan(overlap_densities, {}, samples=size(200, 2), seed=1)["P"]
)
phases = sn.studies.sherrington_kirkpatrick(
    size(256, 8), samples=size(4, 1), sweeps=size(1000, 8), seed=1
)

figure, (left, middle, right) = plt.subplots(1, 3, figsize=(15, 4.5), layout="constrained")
sn.plot.sherrington_kirkpatrick(phases, left)
sn.plot.sherrington_kirkpatrick(phases, middle, show="magnetization")
for k, colour in zip([0, 3, 7, 15], plt.cm.viridis([0, 0.3, 0.6, 0.85]), strict=True):
    right.errorbar(
        (BINS[1:] + BINS[:-1]) / 2, mean[k], error[k], color=colour, label=f"$T$ = {LADDER[k]}"
    )
right.set(xlabel="overlap $q$", ylabel="$P(q)$", title=f"$n$ = {N}, $J_0$ = 0")
right.legend()
figure.savefig(FIGURES / "sherrington_kirkpatrick.png")
