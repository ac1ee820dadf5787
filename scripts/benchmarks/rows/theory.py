"""Formulas, which have no rival: at one point, and along a curve."""

import numpy as np

from harness import Race, case, row
from public import named

RANGES = {"alpha": (0.007, 0.13), "T": (0.11, 0.93), "warm T": (1.3, 3.7), "J0": (0.3, 1.9)}
ARGUMENTS = {
    "hopfield": {
        ("alpha",): "almeida_thouless_temperature crosstalk_error glass_temperature",
        ("T",): "capacity global_capacity",
        ("alpha", "T"): "glass_state overlap phase retrieval_state",
    },
    "ising": {("warm T",): "chain curie_weiss energy free_energy heat_capacity magnetization"},
    "sk": {("T",): "critical_coupling phase state", ("J0",): "critical_temperature"},
}
FORMULAS = {
    f"theory.{module}.{name}": arguments
    for module, functions in ARGUMENTS.items()
    for arguments, names in functions.items()
    for name in names.split()
}
POINTS = case(points=1), case(points=101)


def values(first, last, points):
    return np.linspace(first, last, points) if points > 1 else (first + last) / 2


@row(list(FORMULAS), *POINTS)
def formula(name, points):
    function, arguments = named(name), [values(*RANGES[key], points) for key in FORMULAS[name]]
    return Race(lambda: function(*arguments))


CALLS = {
    "theory.hopfield.mixture_temperature": lambda f, k: f(2 * np.arange(k) % 22 + 3),
    "theory.ising.critical_temperature": lambda f, k: [f() for _ in range(k)],
    "theory.perceptron.cover": lambda f, k: f(np.arange(k) + 31, 23),
    "theory.perceptron.gardner": lambda f, k: f(values(0.1, 2.3, k)),
    "theory.sk.almeida_thouless_temperature": lambda f, k: f(h=values(0.1, 1.7, k)),
}


@row(list(CALLS), *POINTS)
def formula_of_its_own_arguments(name, points):
    function = named(name)
    return Race(lambda: CALLS[name](function, points))
