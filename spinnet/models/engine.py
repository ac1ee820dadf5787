"""The link between a model and the kernels."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from spinnet.kernels.noise import Noise, new_noise
from spinnet.kernels.store import Store
from spinnet.kernels.sweep import BLOCK
from spinnet.models.couplings import Couplings
from spinnet.models.products import Products


class Workspace(NamedTuple):
    """What one thread needs to run a model: a store, and scratch for its noise."""

    store: Store
    noise: Noise


@dataclass
class Engine:
    """Makes a model's stores, and keeps them between calls with what they have cached."""

    new_store: Callable[[], Store]
    unit: float  # the energy that a store's 1 stands for
    slack: float  # a store's fields up to this size are rounding errors of zero
    sweep_seconds: float  # a guess at a sweep in which many spins flip
    whole: bool  # whether a store's fields are integers
    couplings: Couplings | None = None  # if the stores work from a matrix
    products: Callable[[], Products] | None = None  # the stores' sums, for many states at once
    at_zero: Engine | None = None  # a quicker one, if any, that knows only the fields' signs
    _idle: list[Workspace] = field(default_factory=list)
    _kept: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)

    def borrow(self) -> Workspace:
        try:
            return self._idle.pop()
        except IndexError:
            store = self.new_store()
            return Workspace(store, new_noise(max(len(store.spins), BLOCK), self.whole))

    def give_back(self, workspace: Workspace) -> None:
        self._idle.append(workspace)

    def keep[Kept](self, name: str, make: Callable[[], Kept], version: Hashable = None) -> Kept:
        """What `make` gives, made again only when the version has changed."""
        kept = self._kept.get(name)
        if kept is None or kept[0] != version:
            kept = self._kept[name] = version, make()
        return kept[1]
