"""What every model offers."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from spinnet._caching import without_caches
from spinnet._memory import require_memory
from spinnet._spins import as_spins
from spinnet._threads import Monitor, run_tasks
from spinnet.models import neighbours
from spinnet.models.batches import measure_all
from spinnet.models.engine import Engine
from spinnet.models.validation import is_sparse, read_only


class Model(ABC):
    """n spins and an energy. A subclass supplies `n` and `_build_engine`."""

    @property
    @abstractmethod
    def n(self) -> int:
        """The number of spins."""

    @abstractmethod
    def _build_engine(self) -> Engine: ...

    @cached_property
    def engine(self) -> Engine:
        """The model as the kernels see it; for spinnet's own use."""
        return self._build_engine()

    def energy(self, states: ArrayLike) -> Any:
        """The total energy of each state: (..., n) -> (...)."""
        return self._measure(states, 0)[0][()]

    def local_fields(self, states: ArrayLike) -> np.ndarray:
        """The field on each spin, Σ_j J_ij s_j + h_i: (..., n) -> (..., n).

        Flipping spin i changes the energy by 2 s_i times its field. A tie comes out as exactly 0.
        """
        return self._measure(states, self.n)[1]

    def to_networkx(self) -> Any:
        """A networkx Graph with J as each edge's "weight", "h" on its nodes, and an "offset"."""
        return neighbours.to_networkx(self._terms("networkx"), getattr(self, "graph", None))

    def to_dimod(self, vartype: str = "SPIN") -> Any:
        """A "SPIN" or "BINARY" BinaryQuadraticModel on `.names`, whose energy is E + `.offset`."""
        return neighbours.to_dimod(self._terms("dimod"), vartype)

    def to_qubo(self, *, as_dict: bool = False) -> tuple[Any, float]:
        """Q and a constant c, with xᵀQx + c = E(s) + `.offset` for the bits x = (1 + s)/2.

        Q is upper triangular, and sparse if J is; or a dict {(u, v): Q_uv} on `.names`.
        """
        return neighbours.to_qubo(self._terms("a QUBO"), as_dict)

    def _terms(self, tool: str) -> neighbours.Terms:
        raise not_pairwise(self, tool)

    def _measure(self, states: ArrayLike, width: int) -> tuple[np.ndarray, np.ndarray]:
        spins = as_spins(states, "states", self.n)
        batch, rows = spins.shape[:-1], spins.reshape(-1, self.n)
        require_memory(8 * len(rows) * width, f"fields of shape {spins.shape}", "pass fewer states")
        energies, fields = np.empty(len(rows)), np.empty((len(rows), width))
        engine = self.engine

        def task(items: slice, monitor: Monitor) -> None:
            measure_all(engine, rows[items], energies[items], fields[items], monitor)

        seconds = len(rows) * engine.sweep_seconds
        run_tasks(task, len(rows), 1, label="measuring", seconds=seconds, batch=len(rows))
        return energies.reshape(batch), fields.reshape(*batch, width)

    def __getstate__(self) -> dict[str, Any]:
        return without_caches(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            is_array = isinstance(value, np.ndarray) or is_sparse(value)
            vars(self)[name] = read_only(value) if is_array else value

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self  # as for a tuple of numbers: nothing in it can change


def not_pairwise(model: object, tool: str) -> TypeError:
    return TypeError(f"{tool} needs pairwise couplings J, which a {type(model).__name__} lacks")


def check_model(model: object) -> None:
    if not isinstance(model, Model):
        mend = "make one with spinnet.Ising(J), Ising.from_dimod(bqm) or spinnet.Hopfield(patterns)"
        mend = "pass its .model" if hasattr(model, "model") else mend
        raise TypeError(f"expected a model, not {type(model).__name__}; {mend}")
