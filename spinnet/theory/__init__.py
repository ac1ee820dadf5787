"""What the models do as n → ∞, to compare with simulations."""

from spinnet.theory import hopfield

__all__ = ["hopfield"]
