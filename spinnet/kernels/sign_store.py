"""Real dense couplings at T = 0, where only the sign of a field matters.

A flip adds a row of 16-bit couplings, a quarter of the bytes. A field that their rounding leaves in
doubt is summed afresh from J, so a descent is the very one that `DenseStore` would make.
"""

from typing import NamedTuple

import numpy as np

from spinnet.kernels.compiler import reduction
from spinnet.kernels.vectors import add_row, usually


class SignStore(NamedTuple):
    spins: np.ndarray
    fields: np.ndarray  # (padded n,) in int32, with h; each spin has a unit of its own
    rows: np.ndarray  # (n, padded n) in int16
    doubt: int  # a field beyond this has the right sign, and is no tie
    J: np.ndarray
    coupled: np.ndarray  # (n,): whether a spin's row of J has anything to sum
    steps: np.ndarray  # these three as in `Numbers`
    bias: np.ndarray
    slack: float

    def move(self, i: int, change: int) -> None:
        add_row(self.fields, self.rows[i], change)

    def field(self, i: int) -> int:
        if usually(abs(self.fields[i]) > self.doubt):
            return self.fields[i]
        count = _count_steps(self.J[i], self.steps[i], self.spins) if self.coupled[i] else 0.0
        exact = count * self.steps[i] + self.bias[i]
        return int(exact > self.slack) - int(exact < -self.slack)


@reduction
def _count_steps(row: np.ndarray, step: float, spins: np.ndarray) -> float:
    total = 0.0
    for j in range(len(spins)):
        total += np.rint(row[j] / step) * spins[j]
    return total
