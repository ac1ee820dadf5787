"""XOR shows in no pair of its units: a pairwise fit misses it, and one hidden spin holds it."""

from itertools import product

import matplotlib.pyplot as plt
import numpy as np

import spinnet as sn
from settings import FIGURES

states = np.array(list(product([0, 1], repeat=3)))
is_xor = states.sum(axis=1) % 2 == 0
pairwise = sn.maxent.fit(states[is_xor]).model
machine = sn.boltzmann.BoltzmannMachine(hidden=1, seed=1).fit(states[is_xor])
distributions = {
    "data": is_xor / 4,
    "pairwise fit": np.exp(-pairwise.energy(states) - sn.exact.solve(pairwise, 1).log_z),
    "one hidden spin": np.exp(machine.score_samples(states)),
}

figure, ax = plt.subplots(figsize=(7.5, 4), layout="constrained")
for k, (name, P) in enumerate(distributions.items()):
    label, colour = f"{name}: {P[is_xor].sum():.1%}", ("#555555", "#D55E00", "#0072B2")[k]
    ax.bar(np.arange(8) + 0.27 * (k - 1), P, 0.27, label=label, color=colour)
ax.set_xticks(range(8), ["".join(map(str, state)) for state in states])
ax.set(xlabel="state $x_1 x_2 x_3$", ylabel="probability", ylim=(0, 0.32))
ax.legend(title="mass on the rows with $x_3 = x_1$ XOR $x_2$", ncols=3, loc="upper center")
figure.savefig(FIGURES / "boltzmann_xor.png")
