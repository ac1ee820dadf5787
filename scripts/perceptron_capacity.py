"""How often a perceptron learns p = αn random labels, against Cover's count."""

import numpy as np
from matplotlib import pyplot

import spinnet as sn
from settings import FIGURES, size


def learn(rng, n, alpha):
    p = round(alpha * n)
    X, y = rng.normal(size=(p, n)), rng.choice([-1, 1], p)
    net = sn.neural.Perceptron(bias=False, max_epochs=size(100_000, 100), seed=rng)
    return {"learned": float(net.fit(X, y).converged_)}


sizes, alpha = [5, 15, 40], np.linspace(1, 3.4, size(13, 3))
result = sn.scan(learn, {"n": sizes, "alpha": alpha}, samples=size(100, 2), seed=1)

figure, ax = pyplot.subplots(dpi=120, layout="constrained")
for n, style in zip(sizes, ["C0o", "C1s", "C7^"], strict=True):
    mean, error = sn.studies.mean_and_error(result["learned"].sel(n=n))
    ax.errorbar(alpha, mean, error, fmt=style, ms=4, capsize=2, label=f"$n$ = {n}")
    p = np.arange(n, round(3.4 * n) + 1)
    ax.plot(p / n, sn.theory.perceptron.cover(p, n), style[:2], lw=1)
ax.axvline(sn.theory.perceptron.gardner(0), color="k", ls="--", lw=1, label=r"$n \to \infty$")
ax.set(xlabel=r"load $\alpha = p/n$", ylabel="fraction of sets learned")
ax.legend(title="lines: Cover")
figure.savefig(FIGURES / "perceptron_capacity.png")
