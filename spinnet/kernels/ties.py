"""Whether the couplings of a spin can cancel."""

import numpy as np

from spinnet.kernels.compiler import kernel
from spinnet.kernels.slices import Bonds


@kernel
def can_cancel(bonds: Bonds, width: float, fields: np.ndarray) -> bool:
    """Whether some state has a field within `width` of 0. `fields` has room for 2^degree."""
    for i in range(len(bonds.bias)):
        fields[0], count = bonds.bias[i], 1
        for bond in range(bonds.starts[i], bonds.starts[i + 1]):
            for k in range(count):
                fields[count + k] = fields[k] - bonds.weights[bond]
                fields[k] += bonds.weights[bond]
            count *= 2
        ties = 0
        for k in range(count):
            ties += abs(fields[k]) <= width
        if ties:
            return True
    return False
