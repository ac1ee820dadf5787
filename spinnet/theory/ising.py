"""The Ising ferromagnets that are solved exactly: square lattice, chain and Curie-Weiss model.

The coupling is J = 1, and every quantity is per spin. T runs from 0 to inf. Arrays broadcast
against each other, and numbers give a number.

References
----------
Onsager, Phys. Rev. 65, 117 (1944). Kaufman, Phys. Rev. 76, 1232 (1949). Yang, Phys. Rev. 85, 808
(1952). Ferdinand and Fisher, Phys. Rev. 185, 832 (1969).
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import check_count, check_non_negative
from spinnet._memory import require_memory, row_blocks
from spinnet._printing import abridged
from spinnet.theory import _square_lattice
from spinnet.theory._branches import find_root
from spinnet.theory._broadcasting import check_conditions, evaluate, plain
from spinnet.theory._jets import Jet

__all__ = [
    "State",
    "chain",
    "critical_temperature",
    "curie_weiss",
    "energy",
    "free_energy",
    "heat_capacity",
    "magnetization",
]

Sides = int | tuple[int, int] | None

# Nothing changes beyond these, and between them no Boltzmann factor underflows.
_FROZEN, _HOTTEST = 150.0, 1e100
_BYTES_PER_COLUMN = 500


@dataclass(frozen=True)
class State:
    """Equilibrium values per spin: numbers, or arrays shaped as T and h together."""

    magnetization: Any
    energy: Any
    heat_capacity: Any
    free_energy: Any

    def __repr__(self) -> str:
        return abridged(self)


def critical_temperature() -> float:
    """T_c = 2/ln(1 + √2) of the square lattice."""
    return 2 / math.asinh(1)


def energy(T: ArrayLike, L: Sides = None) -> Any:
    """E/n of the square lattice in zero field: infinite, or a torus of side L or (Lx, Ly)."""
    return plain(_square(T, L)[0])


def heat_capacity(T: ArrayLike, L: Sides = None) -> Any:
    """C/n of the square lattice, as for `energy`. On the infinite lattice it is inf at T_c."""
    capacity = _square(T, L)[1]
    return plain(np.where((L is None) & np.equal(T, critical_temperature()), np.inf, capacity))


def free_energy(T: ArrayLike, L: Sides = None) -> Any:
    """−T ln Z/n of the square lattice, as for `energy`."""
    return plain(_square(T, L)[2])


def magnetization(T: ArrayLike) -> Any:
    """The spontaneous m = (1 − sinh⁻⁴ 2β)^⅛ of the infinite square lattice; 0 from T_c up."""
    T, T_c = check_non_negative(T, "T"), critical_temperature()
    order = 1 - np.sinh(2 * _reduced(1, T.clip(max=T_c))) ** -4
    return plain(np.where(T_c > T, order.clip(min=0) ** 0.125, 0.0))


def chain(T: ArrayLike, *, h: ArrayLike = 0.0, n: int | None = None) -> State:
    """The chain in a field h: infinite, or a ring of n spins. With no field, m = 0 at any T."""
    T, h = np.broadcast_arrays(*check_conditions(T, h=h))
    K, B = _reduced(1, T), _reduced(abs(h), T)
    # The transfer matrix has the eigenvalues exp(K + B) × (middle ± split).
    middle, tilt = (Jet.decay(2 * B) + 1) * 0.5, Jet.rise(2 * B) * 0.5
    split = (tilt * tilt + Jet.decay(4 * K + 2 * B)).sqrt()
    log_z, m = (middle + split).log(), tilt.value / split.value
    if n is not None:
        n = _check_side(n, "n")
        log_z += (((middle - split) / (middle + split)) ** n + 1).log() * (1 / n)
        with np.errstate(divide="ignore"):
            m = m * np.tanh(n * np.arctanh(np.minimum(split.value / middle.value, 1)))
    return State(*map(plain, [np.sign(h) * m, *_thermodynamics(log_z, -1 - abs(h), T)]))


def curie_weiss(T: ArrayLike, *, h: ArrayLike = 0.0) -> State:
    """The mean-field ferromagnet, J_ij = 1/n as n → ∞, where m = tanh β(m + h) and T_c = 1.

    m has the sign of h, and with no field it is the root m ≥ 0.
    """

    def excess(m: np.ndarray, T: np.ndarray, h: np.ndarray) -> np.ndarray:
        return m - np.tanh(_reduced(m + h, T))

    def solve(T: np.ndarray, h: np.ndarray) -> list[np.ndarray]:
        return [find_root(excess, np.sqrt(1 - T.clip(max=1)), 1.0, T, h)]  # above the root m = 0

    T, h = check_conditions(T, h=h)
    (m,) = evaluate(solve, T, abs(h), otherwise=[0.0])
    x = _reduced(m + abs(h), T)
    loose = np.where(x < _FROZEN, np.cosh(x) ** -2, 0.0)  # 1 − m²
    stiffness = np.where(m < 0.5, T - 1 + m**2, T - loose)
    capacity = x * (m + abs(h)) * loose / np.where(stiffness > 0, stiffness, np.inf)
    free = m**2 / 2 - m - abs(h) - T * np.log1p(np.exp(-2 * x))
    return State(*map(plain, [np.where(h < 0, -m, m), -m * (m / 2 + abs(h)), capacity, free]))


def _square(T: ArrayLike, L: Sides) -> np.ndarray:
    T = check_non_negative(T, "T")
    if L is not None and np.shape(L) not in ((), (2,)):
        raise ValueError(f"L must be one side or a pair (Lx, Ly), not {L!r}")
    sides = [] if L is None else sorted(_check_side(side, "L") for side in np.broadcast_to(L, 2))
    if sides:
        require_memory(_BYTES_PER_COLUMN * sides[0], f"a side of {sides[0]:,}", "leave L out")
    solve: Any = _square_lattice.torus if sides else _square_lattice.infinite
    flat, results = T.ravel(), np.empty((3, T.size))
    for block in row_blocks(T.size, 2 * sides[0] if sides else _square_lattice.MODES, 1 << 14):
        log_z = solve(_reduced(1, flat[block]), *sides)
        results[:, block] = _thermodynamics(log_z, -2, flat[block])
    return results.reshape(3, *T.shape)


def _thermodynamics(log_z: Jet, ground: Any, T: np.ndarray) -> list[np.ndarray]:
    """E, C and F, from the ground energy and ln Z with energies counted from it."""
    heat = -T.clip(max=_HOTTEST) * log_z.first
    return [ground + heat, np.maximum(log_z.second, 0), ground - T * log_z.value]


def _reduced(size: Any, T: np.ndarray) -> np.ndarray:
    """size/T for a size ≥ 0, in a range that is safe to exponentiate."""
    with np.errstate(over="ignore"):
        return np.minimum(size / T.clip(np.finfo(float).tiny, _HOTTEST), _FROZEN)


def _check_side(side: object, name: str) -> int:
    return check_count(side, name, 3)  # a shorter ring would join one pair twice
