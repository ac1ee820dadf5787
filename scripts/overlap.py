"""How a memory melts: its overlap against temperature at four loads, beside theory."""

import numpy as np

import spinnet as sn
from settings import FIGURES, size

result = sn.studies.phase_diagram(
    n=size(10_000, 100),
    alpha=[0.0001, 0.02, 0.05, 0.1],
    T=np.linspace(0, 1.2, 25),
    samples=size(16, 2),
    seed=1,
)
sn.plot.overlap(result).figure.savefig(FIGURES / "overlap.png")

mean, error = sn.studies.mean_and_error(result["overlap"].sel(alpha=0.05, temperature=0.3))
print(f"m = {mean:.5f} ± {error:.5f} at α = 0.05 and T = 0.3")
