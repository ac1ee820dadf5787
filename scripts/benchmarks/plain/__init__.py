"""The baselines: what a physicist who knows NumPy and Numba would write. None checks input."""
