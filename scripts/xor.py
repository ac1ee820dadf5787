"""A perceptron learns AND and cannot learn XOR; a hidden layer can."""

import numpy as np
from matplotlib import pyplot

import spinnet as sn
from settings import FIGURES

PANELS = [
    ("and", "perceptron", sn.neural.Perceptron(seed=1)),
    ("xor", "perceptron", sn.neural.Perceptron(seed=1)),
    ("xor", "four hidden units", sn.neural.MLP(4, seed=1)),
]
plane = np.stack(np.meshgrid(*[np.linspace(-0.4, 1.4, 300)] * 2), axis=-1)

figure, axes = pyplot.subplots(1, 3, figsize=(10, 3.9), dpi=110, layout="constrained")
for ax, (gate, name, net) in zip(axes, PANELS, strict=True):
    X, y = sn.neural.ThresholdNetwork.gate(gate).truth_table()
    net.fit(X, y)
    answers = net.predict(plane.reshape(-1, 2)).reshape(plane.shape[:2])
    ax.contourf(*plane.transpose(2, 0, 1), answers, [-1, 0.5, 2], colors=["#DCECF7", "#F6C9A0"])
    for target, marker, colour in [(0, "o", "#0072B2"), (1, "s", "#D55E00")]:
        ax.plot(*X[y[:, 0] == target].T, marker, color=colour, ms=11, label=f"target {target}")
    verdict = "converged" if net.converged_ else "did not converge"
    ax.set_title(f"{gate.upper()}, {name}\n{verdict}: {4 * net.score(X, y):.0f} of 4 right")
    ax.set(xlabel="$x_1$", ylabel="$x_2$", xticks=[0, 1], yticks=[0, 1], aspect=1)
axes[0].legend(loc="center left", markerscale=0.6)
figure.savefig(FIGURES / "xor.png")
