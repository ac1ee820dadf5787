"""Hopfield networks and other Ising systems, simulated with Numba.

E(s) = −½ Σ_ij J_ij s_i s_j − Σ_i h_i s_i, and P(s) ∝ exp(−E/T).
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spinnet import (
        basins,
        boltzmann,
        damage,
        exact,
        frustration,
        graphs,
        io,
        maxent,
        neural,
        observables,
        plot,
        rules,
        studies,
        theory,
    )
    from spinnet.dynamics import *  # noqa: F403
    from spinnet.models import *  # noqa: F403
    from spinnet.patterns import corrupt, random_patterns
    from spinnet.statistics import Estimate, ShortSeriesWarning, estimate
    from spinnet.studies import scan

__version__ = "0.1.0"

# Names load on first use, so that a script pays only for the libraries that it needs.
_MODULES = """
    basins boltzmann damage exact frustration graphs io maxent neural observables plot rules studies
    theory
"""
_NAMES = {
    "dynamics": """
        relax Relaxation sample Run temper tune_ladder Tempering anneal Annealing ground_state
        GroundState complete first_passage Passage log_partition Partition UnevenWeightsWarning
    """,
    "models": """
        Ising Hopfield NotStoredWarning DenseMemory KPairwise ferromagnet spin_glass
        sherrington_kirkpatrick
    """,
    "patterns": "corrupt random_patterns",
    "statistics": "estimate Estimate ShortSeriesWarning",
    "studies": "scan",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}
__all__ = [*_MODULES.split(), *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'spinnet' has no attribute {name!r}")
    module = import_module(f"spinnet.{_HOMES.get(name, name)}")
    globals()[name] = getattr(module, name) if name in _HOMES else module
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
