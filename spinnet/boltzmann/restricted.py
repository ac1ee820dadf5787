"""The restricted Boltzmann machine: what a fitted one can tell."""

import warnings
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import (
    check_amount,
    check_choice,
    check_count,
    check_finite,
    check_numbers,
    require_room,
)
from spinnet._memory import require_memory
from spinnet._seeds import Seed, generator, resolve_seed
from spinnet.boltzmann import equilibrium
from spinnet.boltzmann.density import LogZ, exact_partition
from spinnet.boltzmann.layers import in_blocks, squash
from spinnet.boltzmann.streaming import Streamable
from spinnet.boltzmann.valleys import log_z_near
from spinnet.dynamics.partition import Partition, UnevenWeightsWarning, cool_until
from spinnet.exact import MOST_SPINS
from spinnet.maxent.features import in_spins
from spinnet.models import Ising

_FIRST_SWEEPS = 2000
_PATIENCE = 30  # seconds, as guessed from the size, that the longest run may take
_MISSED = 3  # nats
_PILOT_CHAINS, _PILOT_SWEEPS = 256, 200


@dataclass(eq=False, repr=False)
class RBM(Streamable):
    """Two layers of 0/1 units, with P(v, h) ∝ exp(h·W v + a·v + b·h).

    Parameters
    ----------
    hidden : the number of hidden units.
    epochs : passes over the data. By default 20, or as many as make 5,000 steps.
    batch_size : rows for each step, and the number of persistent chains.
    rate : the length of a step. By default 0.2; `fit` raises that to 1 for the smallest machines,
        and lets it fall evenly to zero.
    method : "persistent" chains follow the likelihood's gradient. Those of "contrastive"
        divergence start from each batch, which gives good reconstructions and a poor density.
        "weighted" chains are for data in a few valleys that no chain can cross. "auto" is
        persistent; if its chains get trapped, weighted is tried too, and the better is kept.
    sweeps : of the chains, for each step.
    weight_decay : adds (weight_decay/2) Σ W² to the mean negative log-likelihood.
    spread : of the first weights. By default 0.03, which `fit` raises to 1 likewise.

    After `fit`, `weights_` (hidden, features) is W, `visible_bias_` a and `hidden_bias_` b.
    Hinton, Neural Comput. 14, 1771 (2002); Tieleman, ICML (2008), for persistent chains.
    """

    @classmethod
    def from_weights(
        cls,
        weights: ArrayLike,
        visible_bias: ArrayLike,
        hidden_bias: ArrayLike,
        *,
        seed: Seed = None,
    ) -> RBM:
        """A machine trained elsewhere, with weights (hidden, features) between 0/1 units."""
        given = {"weights": weights, "visible_bias": visible_bias, "hidden_bias": hidden_bias}
        W, a, b = (check_finite(check_numbers(x, name), name) for name, x in given.items())
        if W.ndim != 2 or W.size == 0 or (b.shape, a.shape) != (W.shape[:1], W.shape[1:]):
            raise ValueError(
                "weights, visible_bias and hidden_bias must have shapes (hidden, features), "
                f"(features,) and (hidden,), not {W.shape}, {a.shape} and {b.shape}"
            )
        rbm = cls(len(b), seed=seed)
        rbm._start(len(a))
        rbm.weights_, rbm.visible_bias_, rbm.hidden_bias_ = (x.astype("f4") for x in (W, a, b))
        # With no data to give the rates that annealing starts from, the model's own must do.
        layers, rng = rbm._layers(), rbm.noise_
        states, _ = equilibrium.anneal(layers, rbm.rates_, _PILOT_CHAINS, _PILOT_SWEEPS, rng)
        rbm.counts_, rbm.rows_seen_ = states.sum(axis=0, dtype=np.int64), len(states)
        return rbm._mark_fitted(len(a), rbm.seed_)

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The probability (samples, hidden) that each hidden unit is on."""
        rows = self._rows(X)
        return in_blocks(self._layers().hidden.means, rows)

    def reconstruct(self, X: ArrayLike) -> np.ndarray:
        """The probability that each visible unit is on, given the mean hidden activity."""
        rows, hidden, W = self._rows(X), self._layers().hidden, self.weights_
        return in_blocks(lambda v: squash(hidden.means(v) @ W + self.visible_bias_), rows)

    def free_energy(self, X: ArrayLike) -> np.ndarray:
        """F(v) = −ln Σ_h exp(−E(v, h)) for each row, so that ln P(v) = −F(v) − ln Z."""
        rows = self._rows(X)
        return -in_blocks(self._layers().log_weights, rows)

    def score_samples(self, X: ArrayLike, *, log_z: LogZ = None) -> np.ndarray:
        """ln P of each row."""
        return -self.free_energy(X) - self._log_z(log_z)

    def gibbs(self, X: ArrayLike, sweeps: int = 1, *, seed: Seed = None) -> np.ndarray:
        """The 0/1 rows that chains reach from X. A sweep draws the hidden layer, then the other."""
        rows, sweeps = self._rows(X), check_count(sweeps, "sweeps")
        rng = self._generator(seed, "gibbs", np.packbits(rows))
        return equilibrium.gibbs(self._layers(), rows, sweeps, rng).astype(np.float32)

    def fill(
        self, X: ArrayLike, *, sweeps: int = 100, replicas: int = 32, seed: Seed = None
    ) -> np.ndarray:
        """X in 0/1, with each NaN replaced by the probability that the unit is on, given the rest.

        It is a weighted average over `replicas` annealed chains for each row.
        """
        self._check_fitted()
        array = check_numbers(X, "X")
        require_room(array, 16, "X")
        missing = np.isnan(array)
        known = np.where(missing, np.int8(-1), self._rows(np.where(missing, 1, array)).view("i1"))
        effort = check_count(sweeps, "sweeps", 2), check_count(replicas, "replicas", 1)
        rng = self._generator(seed, "fill")
        return equilibrium.conditional_means(self._layers(), self.rates_, known, *effort, rng)

    def log_partition(
        self,
        method: str = "auto",
        *,
        error: float = 0.2,
        sweeps: int | None = None,
        replicas: int = 512,
        seed: Seed = None,
    ) -> Partition:
        """ln Z: "exact", or "annealed" as `sn.log_partition`. "auto" is exact up to 20 units."""
        self._check_fitted()
        layers, smaller = self._layers(), min(self.weights_.shape)
        if check_choice(method, "method", ("auto", "exact", "annealed")) == "auto":
            method = "exact" if equilibrium.is_small(layers) else "annealed"
        if method == "exact":
            if smaller > MOST_SPINS:
                raise ValueError(
                    f"the smaller layer has {smaller} units, and too many states to sum; the limit "
                    f'is {MOST_SPINS} units, so use method="annealed"'
                )
            return exact_partition(equilibrium.enumerate_smaller(layers)[1])
        error, replicas = check_amount(error, "error"), check_count(replicas, "replicas", 8)
        seed = self.seed_ if seed is None else resolve_seed(seed)
        rng = generator(seed, "rbm log_partition")

        def cool(sweeps: int) -> np.ndarray:
            return equilibrium.anneal(layers, self.rates_, replicas, sweeps, rng)[1]

        affordable = np.clip(_PATIENCE / (replicas * layers.sweep_seconds), _FIRST_SWEEPS, 1e5)
        found = cool_until(cool, error, sweeps, _FIRST_SWEEPS, 1.0, seed, int(affordable))
        least = log_z_near(layers, self.examples_, rng)
        if least < found.log_z + _MISSED:
            return found
        warnings.warn(
            "annealing missed a valley that holds some of the data, so ln Z comes from the states "
            "near the data, and has no error bar; pass more sweeps",
            UnevenWeightsWarning,
            stacklevel=2,
        )
        return replace(found, log_z=least, error=np.inf, converged=False)

    def to_ising(self) -> Ising:
        """The same distribution at T = 1, over ±1 spins: the visible ones, then the hidden."""
        self._check_fitted()
        n, biases = self.n_features_in_, np.r_[self.visible_bias_, self.hidden_bias_]
        require_memory(48 * len(biases) ** 2, f"a model of {len(biases):,} spins", "use the RBM")
        W = np.zeros((len(biases), len(biases)))
        W[n:, :n], W[:n, n:] = self.weights_, self.weights_.T
        return Ising(*in_spins(W, biases))

    def _draw(self, count: int, sweeps: int, rng: np.random.Generator) -> np.ndarray:
        return equilibrium.draw(self._layers(), self.rates_, count, sweeps, rng)
