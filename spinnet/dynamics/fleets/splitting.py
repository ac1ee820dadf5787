"""Real couplings as the three whole parts that `kernels.split_rule` adds up."""

from typing import NamedTuple

import numpy as np

from spinnet._memory import aligned_zeros
from spinnet.dynamics.fleets.rounding import bond_counts, largest, resolves, strongest_field
from spinnet.kernels.rough_flips import LARGEST_COST
from spinnet.kernels.slices import Bonds
from spinnet.kernels.split_rule import PARTS
from spinnet.kernels.ties import can_cancel
from spinnet.models.couplings import Couplings

LONGEST_SPAN, _SHORTEST_SPAN = 64, 8  # a longer one would leave the parts too few bits
_MOST_BONDS = 2**16 * _SHORTEST_SPAN  # of a spin, for its sums to fit int32
_MOST_TRIED = 8  # bonds of a spin, whose states are all tried for a tie
_COARSEST = 1e-8  # the unit of the last part, against the mean size of a coupling


class Split(NamedTuple):
    step: float  # the unit of the first part
    base: float  # this and the next are as in `SplitRule`
    span: int
    slack: float  # the most that a field is wrong by, in steps

    def parts(self, weights: np.ndarray) -> np.ndarray:
        """(PARTS, entries). The weights are used up."""
        parts = aligned_zeros((PARTS, len(weights)), np.int16)
        weights /= self.step
        for part in parts:
            np.rint(weights, out=part, casting="unsafe")
            weights -= part
            weights *= self.base
        return parts

    def may_tie(self, bonds: Bonds) -> bool:
        """If not, Metropolis's rule need not work out the fields that are merely near 0."""
        if np.diff(bonds.starts).max() > _MOST_TRIED:
            return True
        return can_cancel(bonds, 3 * self.slack * self.step, np.empty(2**_MOST_TRIED))


def find_split(couplings: Couplings) -> Split | None:
    """None if a spin has too many bonds, or a strong field leaves the couplings too few bits."""
    bonds, counts = couplings.bonds, bond_counts(couplings.bonds)
    if counts.max() > _MOST_BONDS:
        return None
    span = int(counts.max(where=counts <= LONGEST_SPAN, initial=1))
    strongest = strongest_field(couplings)
    if counts.max() > span:
        span = max(span, _SHORTEST_SPAN, min(int(couplings.degree), LONGEST_SPAN))
        strongest = min(strongest, span * max(largest(bonds.weights), largest(bonds.bias)))
    room = LARGEST_COST - span  # rounding adds up to ½ a bond
    base = float(2 * room // span)
    # Not a power of two: the same model in other units must come to the same numbers.
    step, slack = (strongest or 1) / room, float(counts.max() / 2 / base ** (PARTS - 1))
    return (
        Split(step, base, span, slack)
        if resolves(step / base ** (PARTS - 1), bonds, _COARSEST)
        else None
    )
