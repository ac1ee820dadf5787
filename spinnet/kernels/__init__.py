"""All of the Numba code. Kernels check nothing and allocate nothing: arrays in, arrays out."""
