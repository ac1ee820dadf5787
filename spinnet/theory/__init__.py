"""What the models do as n → ∞, to compare with simulations."""

from spinnet.theory import hopfield, ising, perceptron, sk

__all__ = ["hopfield", "ising", "perceptron", "sk"]
