"""How far a model's bonds contradict each other, and the rugged landscape that results."""

from spinnet.frustration.cycles import Cycles, plaquettes, triangles
from spinnet.frustration.gauges import Balance, balance, gauge
from spinnet.frustration.minima import count_minima
from spinnet.frustration.optimum import Index, index

__all__ = [
    "Balance",
    "Cycles",
    "Index",
    "balance",
    "count_minima",
    "gauge",
    "index",
    "plaquettes",
    "triangles",
]
