"""Numbers that carry their first two derivatives, so that ln Z yields E and C exactly."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Jet:
    """f, β ∂f/∂β and β² ∂²f/∂β², as arrays of one shape. Constants go on the right."""

    value: Any
    first: Any
    second: Any

    @staticmethod
    def decay(x: np.ndarray) -> Jet:
        """exp(−x), for x ∝ β."""
        weight = np.exp(-x)
        return Jet(weight, -x * weight, x * x * weight)

    @staticmethod
    def rise(x: np.ndarray) -> Jet:
        """1 − exp(−x), with its digits kept at small x."""
        weight = Jet.decay(x)
        return Jet(-np.expm1(-x), -weight.first, -weight.second)

    def __add__(self, other: Any) -> Jet:
        other = other if isinstance(other, Jet) else Jet(other, 0, 0)
        return Jet(self.value + other.value, self.first + other.first, self.second + other.second)

    def __sub__(self, other: Any) -> Jet:
        return self + other * -1

    def __mul__(self, other: Any) -> Jet:
        if not isinstance(other, Jet):
            return Jet(self.value * other, self.first * other, self.second * other)
        return Jet(
            self.value * other.value,
            self.first * other.value + self.value * other.first,
            self.second * other.value + 2 * self.first * other.first + self.value * other.second,
        )

    def __truediv__(self, other: Jet) -> Jet:
        return self * other**-1

    def __pow__(self, power: int) -> Jet:
        slope = power * self.value ** (power - 1)
        curvature = power * (power - 1.0) * self.value ** (power - 2)
        second = slope * self.second + curvature * self.first**2
        return Jet(self.value**power, slope * self.first, second)

    def __getitem__(self, index: Any) -> Jet:
        return Jet(self.value[index], self.first[index], self.second[index])

    def sqrt(self) -> Jet:
        root = np.sqrt(self.value)
        first = self.first / (2 * root)
        return Jet(root, first, (self.second / 2 - first**2) / root)

    def log(self) -> Jet:
        first = self.first / self.value
        return Jet(np.log(self.value), first, self.second / self.value - first**2)

    def exp(self) -> Jet:
        return Jet(1, self.first, self.second + self.first**2) * np.exp(self.value)

    def sum(self) -> Jet:
        """Over the last axis."""
        return Jet(*(part.sum(axis=-1) for part in (self.value, self.first, self.second)))
