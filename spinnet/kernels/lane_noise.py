"""A random generator in each lane, for kernels that would spend most of their time on `noise`.

It is xoshiro128+ (Blackman and Vigna 2021), whose weak lowest bits are the ones that matter least.
Each sweep seeds it afresh, so it too is a pure function of (stream, position).
"""

from spinnet.kernels.compiler import inlined
from spinnet.kernels.lanes import WIDTH, Lanes, read
from spinnet.kernels.noise import Noise, Stream, branch, draw_bits

SEED_LENGTH = 4 * WIDTH
Generators = tuple[Lanes, Lanes, Lanes, Lanes]


@inlined
def seed_lanes(stream: Stream, position: int, noise: Noise) -> Generators:
    bits = noise.bits[draw_bits(branch(stream, position), 0, SEED_LENGTH, noise) :]
    return read(bits, 0), read(bits, WIDTH), read(bits, 2 * WIDTH), read(bits, 3 * WIDTH)


@inlined
def next_bits(generators: Generators) -> tuple[Lanes, Generators]:
    a, b, c, d = generators
    ac, bd = a ^ c, b ^ d
    return a + d, (a ^ bd, b ^ ac, ac ^ (b << 9), (bd << 11) | (bd >> 21))
