"""The phases of the Hopfield network, simulated, under the mean-field lines."""

import spinnet as sn
from settings import FIGURES, size

result = sn.studies.phase_diagram(n=size(20_000, 100), samples=1, seed=1)
sn.plot.phase_diagram(result).figure.savefig(FIGURES / "phase_diagram.png")
