"""A random generator in each lane, for kernels that would spend most of their time on `noise`.

It is xoshiro128+ (Blackman and Vigna 2021), whose weak lowest bits are the ones that matter least.
Each sweep seeds it afresh, so it too is a pure function of (stream, position).
"""

import numpy as np

from spinnet.kernels.compiler import inlined
from spinnet.kernels.lanes import WIDTH, Lanes, read, read_half, write
from spinnet.kernels.noise import Noise, Stream, branch, draw_bits

SEED_LENGTH = 4 * WIDTH
Generators = tuple[Lanes, Lanes, Lanes, Lanes]


@inlined
def seed_state(stream: Stream, position: int, noise: Noise) -> None:
    """It is left in `noise.bits`."""
    draw_bits(branch(stream, position), 0, SEED_LENGTH, noise)


@inlined
def seed_lanes(stream: Stream, position: int, noise: Noise) -> Generators:
    seed_state(stream, position, noise)
    bits = noise.bits
    return read(bits, 0), read(bits, WIDTH), read(bits, 2 * WIDTH), read(bits, 3 * WIDTH)


@inlined
def next_bits(generators: Generators) -> tuple[Lanes, Generators]:
    a, b, c, d = generators
    ac, bd = a ^ c, b ^ d
    return a + d, (a ^ bd, b ^ ac, ac ^ (b << 9), (bd << 11) | (bd >> 21))


@inlined
def fill_with_bits(state: np.ndarray, words: np.ndarray, steps: int) -> None:
    """So many results of `next_bits`, for a kernel that has no registers to spare."""
    for lane in range(0, WIDTH, WIDTH // 2):
        generators = (
            read_half(state, lane),
            read_half(state, WIDTH + lane),
            read_half(state, 2 * WIDTH + lane),
            read_half(state, 3 * WIDTH + lane),
        )
        for step in range(steps):
            bits, generators = next_bits(generators)
            write(words, step * WIDTH + lane, bits)
        for k in range(4):
            write(state, k * WIDTH + lane, generators[k])
