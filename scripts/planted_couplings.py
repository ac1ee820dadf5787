"""How well each method recovers the couplings of a known model, against the number of samples."""

import matplotlib.pyplot as plt
import numpy as np

import spinnet as sn
from settings import FIGURES, size

n, models = size(16, 6), size(8, 2)
counts = np.geomspace(300, size(300_000, 3000), size(7, 2)).astype(int)
methods = {"exact": "o", "boltzmann": "s", "pseudolikelihood": "^", "mean-field": "D"}
pairs, rng = np.triu_indices(n, 1), np.random.default_rng(1)

errors, stated = np.empty((len(methods), len(counts), models)), np.empty(models)
for k in range(models):
    J = np.triu(rng.normal(0, 0.8 / np.sqrt(n), (n, n)), 1)
    truth = sn.Ising(J + J.T, rng.normal(0, 0.2, n))
    rows = sn.sample(truth, 1, 0, burn_in=50, replicas=counts[-1], seed=rng).states
    for m, c in np.ndindex(errors.shape[:2]):
        fit = sn.maxent.fit(rows[: counts[c]], list(methods)[m], seed=rng)
        errors[m, c, k] = np.sqrt(np.mean((fit.model.J - J)[pairs] ** 2))
    stated[k] = np.sqrt(np.mean(sn.maxent.fit(rows).errors.J[pairs] ** 2))

figure, ax = plt.subplots(dpi=130, layout="constrained")
ax.set_prop_cycle(color=["#0072B2", "#D55E00", "#009E73", "#CC79A7"])
for (method, marker), error in zip(methods.items(), errors, strict=True):
    scatter = error.std(axis=1, ddof=1) / np.sqrt(models)
    ax.errorbar(counts, error.mean(axis=1), scatter, fmt=marker, mfc="none", label=method)
bound = stated.mean() * np.sqrt(counts[-1] / counts)
ax.loglog(counts, bound, "k", linewidth=0.8, label=r"Cramér-Rao bound, $\propto M^{-1/2}$")
ax.set(xlabel="samples $M$", ylabel="RMS error of $J$", title=f"{n} spins, {models} models")
ax.legend()
figure.savefig(FIGURES / "planted_couplings.png")
