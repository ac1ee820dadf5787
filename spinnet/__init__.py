"""Hopfield networks and other Ising systems, simulated with Numba.

E(s) = −½ Σ_ij J_ij s_i s_j − Σ_i h_i s_i, and P(s) ∝ exp(−E/T).
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spinnet import exact, graphs, io, plot, studies, theory
    from spinnet.dynamics import Relaxation, Run, relax, sample
    from spinnet.models import Hopfield, Ising
    from spinnet.patterns import corrupt, random_patterns
    from spinnet.statistics import Estimate, estimate
    from spinnet.studies import scan

__version__ = "0.1.0"
__all__ = [
    "Estimate",
    "Hopfield",
    "Ising",
    "Relaxation",
    "Run",
    "corrupt",
    "estimate",
    "exact",
    "graphs",
    "io",
    "plot",
    "random_patterns",
    "relax",
    "sample",
    "scan",
    "studies",
    "theory",
]

# Names load on first use, so that a script pays only for the libraries that it needs.
_HOMES = {
    **dict.fromkeys(["Relaxation", "Run", "relax", "sample"], "dynamics"),
    **dict.fromkeys(["Hopfield", "Ising"], "models"),
    **dict.fromkeys(["corrupt", "random_patterns"], "patterns"),
    **dict.fromkeys(["Estimate", "estimate"], "statistics"),
    "scan": "studies",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'spinnet' has no attribute {name!r}")
    module = import_module(f"spinnet.{_HOMES.get(name, name)}")
    globals()[name] = getattr(module, name) if name in _HOMES else module
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
