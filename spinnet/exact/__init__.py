"""Exact thermodynamics of small models, by a sum over every state."""

from spinnet.exact.solution import MOST_SPINS, Solution, solve

__all__ = ["MOST_SPINS", "Solution", "solve"]
