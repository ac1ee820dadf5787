"""ln Z/n − 2β of the square lattice, from the modes of its transfer matrix. Arrays are flat.

With x = exp(−2β), b = x(1 − x²) and g = (1 − 2x − x²)/√2, the mode of wave number θ has

    u² = g² + b(3 − cos θ),   v² = g² + b(1 − cos θ),   P, Q = (u ± v)/√2,

and at θ = 0, v = g, which changes sign at T_c. Kaufman's result for r rows of c spins is then

    2 xⁿ Z = Σ_± [Π_odd (Pʳ ± Qʳ) + Π_even (Pʳ ± Qʳ)],   θ = πk/c for k from 0 to 2c − 1.

Unlike the usual form in sinh 2β, this one is finite at T = 0, at T_c and at T = inf.
"""

import numpy as np
from scipy.special import expit

from spinnet.theory._jets import Jet

# Near T_c the modes vary on the scale θ ~ |g|, so the trapezoid rule runs over logit(θ/π).
_LOGITS = np.arange(-48, 38, 0.25)
_ANGLES = np.pi * expit(_LOGITS)
_WEIGHTS = 0.25 * expit(_LOGITS) * expit(-_LOGITS)
MODES = len(_ANGLES)


def infinite(beta: np.ndarray) -> Jet:
    """Onsager's limit: the mean of ln P over θ."""
    return (_modes(beta, _ANGLES)[0].log() * _WEIGHTS).sum()


def torus(beta: np.ndarray, columns: int, rows: int) -> Jet:
    """With columns ≤ rows, few modes have (Q/P)ʳ near 1, and no product overflows."""
    P, Q = _modes(beta, np.pi * np.arange(1, 2 * columns) / columns)
    logs, ratios = P.log() * rows, (Q / P) ** rows
    odd, even = np.s_[:, ::2], np.s_[:, 1::2]

    g, b = _parameters(beta)
    u = (g * g + b * 2).sqrt()
    larger = (u + g * np.where(g.value < 0, -1, 1)) * np.sqrt(0.5)
    P0, Q0 = (((u + g * sign) * np.sqrt(0.5) / larger) ** rows for sign in (1, -1))
    leading = logs[odd].sum()
    excess = logs[even].sum() + larger.log() * rows - leading

    total = Jet(0, 0, 0)
    for sign in 1, -1:
        factors = (ratios * sign + 1).log()
        total += factors[odd].sum().exp() + (factors[even].sum() + excess).exp() * (P0 + Q0 * sign)
    return (leading + (total * 0.5).log()) * (1 / (rows * columns))


def _parameters(beta: np.ndarray) -> tuple[Jet, Jet]:
    x, rest = Jet.decay(2 * beta), Jet.rise(4 * beta)
    return (rest - x * 2) * np.sqrt(0.5), x * rest


def _modes(beta: np.ndarray, angles: np.ndarray) -> tuple[Jet, Jet]:
    g, b = _parameters(beta[:, None])
    half_v2 = g * g * 0.5 + b * np.sin(angles / 2) ** 2
    u, v = (half_v2 + b).sqrt(), half_v2.sqrt()
    return u + v, u - v
