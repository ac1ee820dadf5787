"""Units that are left out of a fit, and put back afterwards.

A constant unit gets a field alone. A unit that copies or mirrors another needs a bond so strong
that no chain would ever flip the two. Boltzmann learning therefore fits the first, and ties the
second to it by one bond, which leaves the distribution of all the others as it was.
"""

import numpy as np

from spinnet.maxent.data import Data
from spinnet.models import Ising, KPairwise

Fitted = Ising | KPairwise
_STRAYS = 0.1  # rows, in as many as the data has, where such a unit is expected to disobey


def pairwise_part(model: Fitted) -> Ising:
    return model.pairwise if isinstance(model, KPairwise) else model


def units_to_fit(data: Data, *, without_copies: bool) -> np.ndarray:
    left_out = np.logical_or(*data.constant())
    if without_copies:
        odd = data.oddities()
        left_out[odd.identical[:, 1]] = left_out[odd.opposite[:, 1]] = True
    units = np.flatnonzero(~left_out)
    if not len(units):
        raise ValueError("every row of the data is the same, so there is nothing to fit")
    return units


def with_all_units(model: Fitted, units: np.ndarray, data: Data) -> Fitted:
    if len(units) == data.n:
        return model
    odd, strength = data.oddities(), np.log(data.samples / _STRAYS) / 2
    J, h = np.zeros((data.n, data.n)), np.zeros(data.n)
    J[np.ix_(units, units)], h[units] = pairwise_part(model).J, pairwise_part(model).h
    h[odd.silent], h[odd.always_on] = -strength, strength
    for pairs, sign in ((odd.identical, 1), (odd.opposite, -1)):
        i, j = pairs[np.isin(pairs[:, 0], units) & ~np.isin(pairs[:, 1], units)].T
        J[i, j] = J[j, i] = sign * strength
    if isinstance(model, Ising):
        return Ising(J, h)
    activity = (np.arange(data.n + 1) - len(odd.always_on)).clip(0, len(units))
    return KPairwise(J, h, model.potential[activity])
