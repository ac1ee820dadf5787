"""The two camps of the Gahuku-Gama, from the alliances and feuds that Read recorded in 1954."""

import spinnet as sn
from settings import FIGURES, data

path = data("out.ucidata-gama")
tribes = sn.io.read_couplings(path)
result = sn.frustration.index(tribes, seed=1)
ax = sn.plot.camps(tribes, result, names=sn.io.read_names(path))
ax.figure.savefig(FIGURES / "gahuku_gama.png")

print(result, "and", sn.frustration.triangles(tribes), "of three tribes")
