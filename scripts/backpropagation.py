"""The essay's 3-3-1 network from two seeds: different weights, and the same behaviour."""

import numpy as np
from matplotlib import pyplot

import spinnet as sn
from settings import FIGURES

X, y = [(0, 1, 0), (1, 0, 1), (1, 0, 0)], [1, 0, 1]
PROBES = {(0.75, 0.2, 0.67): 0.359, (0.75, 0.2, 0.25): 0.742}  # with the essay's outputs
inputs = [*X, *PROBES]

figure, (errors, weights, outputs) = pyplot.subplots(
    1, 3, figsize=(12, 4), dpi=110, layout="constrained"
)
for seed, colour, shift in [(1, "C0", -0.2), (2, "C1", 0.2)]:
    net = sn.neural.MLP(3, method="online", seed=seed).fit(X, y)
    errors.semilogy(net.losses_, colour, label=f"seed {seed}")
    weights.bar(np.arange(12) + shift, np.append(*net.weights_), 0.4, color=colour)
    outputs.bar(np.arange(5) + shift, net.outputs(inputs), 0.4, color=colour)
outputs.plot(range(3), y, "k_", ms=30, label="target")
outputs.plot([3, 4], list(PROBES.values()), "kx", label="the essay's run")

errors.set(xlabel="passes", xticks=range(0, 30_001, 10_000), ylabel=r"mean $\frac{1}{2}(D - O)^2$")
names = [f"$w_{{{i}{j}}}$" for i in "123" for j in "123"] + [f"$m_{i}$" for i in "123"]
weights.set(xticks=range(12), xticklabels=names, xlabel="weight", ylabel="final value")
outputs.set_xticks(range(5), ["\n".join(map(str, x)) for x in inputs])
outputs.set(xlabel="input", ylabel="output $O$", ylim=(-0.03, 1.15))
errors.legend()
outputs.legend(loc="upper right", ncols=2, handlelength=3)
figure.savefig(FIGURES / "backpropagation.png")
