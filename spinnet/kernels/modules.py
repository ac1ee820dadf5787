"""Overlaps taken inside each module of a network."""

import numpy as np

from spinnet.kernels.compiler import kernel
from spinnet.kernels.signed_sums import signed_add


@kernel
def add_module_overlaps(
    states: np.ndarray, modules: np.ndarray, bits: np.ndarray, out: np.ndarray
) -> None:
    """out[row, module, μ] += Σ ξ_i^μ s_i over the module, from bits (n, words of patterns)."""
    for row in range(len(states)):
        for i in range(len(modules)):
            signed_add(bits[i], out[row, modules[i]], states[row, i])
