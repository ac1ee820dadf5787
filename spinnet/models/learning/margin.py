"""The symmetric perceptron rule: raise the weight of each pattern at each spin until it holds."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from spinnet._checks import check_amount, check_count
from spinnet._memory import require_memory
from spinnet._threads import stop_if_asked
from spinnet.models.learning.rule import Rule, Synapses
from spinnet.models.learning.wiring import AllPairs, Wiring
from spinnet.models.packed import PackedPatterns
from spinnet.models.validation import Matrix

_NEARLY = 0.9  # of the target; the margin is then within about a tenth of the widest
_NO_MARGIN = 0.02
_POWER_STEPS = 8


@dataclass(frozen=True, repr=False, kw_only=True)
class perceptron(Rule):
    """Symmetric couplings, learned until ξ_i^μ Σ_j J_ij ξ_j^μ > κ |J_i| for every pattern and spin.

    `margin` is Gardner's κ; by default, learning goes on until it is nearly the widest. It holds
    over n random patterns, and on a graph changes only the edges. If the margin is out of reach in
    `max_epochs`, the network warns and keeps the couplings that came closest.
    Gardner, J. Phys. A 21, 257 (1988). Anlauf and Biehl, Europhys. Lett. 10, 687 (1989).
    """

    name = "perceptron"
    closed_form = False
    margin: float | None = None
    max_epochs: int = 1000

    def __post_init__(self) -> None:
        check_amount(self.margin or 0, "margin")
        check_count(self.max_epochs, "max_epochs", 1)

    def store(self, patterns: PackedPatterns, wiring: Wiring) -> Synapses:
        n, p = patterns.n, patterns.p
        require_memory(40 * n * p, f"learning {p:,} patterns of {n:,} spins", "use fewer")
        if isinstance(wiring, AllPairs):
            wiring.check_size(copies=5)
        xi = np.ascontiguousarray(patterns.unpack(np.float32).T)
        targets = wiring.strengths.astype(np.float32)[:, None]
        wanted, fewest, kept = self.margin or 0.0, np.inf, None
        for x, J, stabilities in itertools.islice(
            _epochs(xi, targets, wiring), int(self.max_epochs)
        ):
            norms = np.sqrt((J * J).sum(axis=1))[:, None]
            # An isolated spin can learn nothing, and is left out.
            short = int(np.count_nonzero((stabilities <= wanted * norms) & (targets > 0)))
            if short <= fewest:
                fewest, kept = short, J * np.float64(targets.mean() / stabilities.mean())
            if not short and (self.margin is not None or (stabilities >= _NEARLY * targets).all()):
                break
            # By duality, no couplings have a wider margin than this, on average over the spins.
            widest = np.linalg.norm(targets) / np.linalg.norm(norms)
            if (
                short
                and widest * (x * stabilities).sum() < max(wanted, _NO_MARGIN) * (x * targets).sum()
            ):
                break
        shortfall = f"{fewest:,} of the {n * p:,} stored spins lack a margin of {wanted:g}"
        return Synapses.of(kept, shortfall=shortfall if fewest else None)


def _epochs(
    xi: np.ndarray, targets: np.ndarray, wiring: Wiring
) -> Iterator[tuple[np.ndarray, Matrix, np.ndarray]]:
    """Weights x ≥ 0 (n, p), the couplings J = outer(xξ, ξ) and their stabilities, ever better.

    x = 1 is Hebb's rule. Each x moves by its stability's shortfall, with Nesterov's momentum. That
    leads to the smallest J whose stabilities reach the targets, which has the widest margin.
    """

    def couple(x: np.ndarray) -> tuple[Matrix, np.ndarray]:
        stop_if_asked()
        J = wiring.outer(x * xi, xi)
        return J, (J @ xi) * xi

    rates = np.divide(1, targets, out=np.zeros_like(targets), where=targets > 0)
    probe = np.random.default_rng(0).standard_normal(xi.shape, np.float32)
    for _ in range(_POWER_STEPS):  # the largest eigenvalue sets the longest stable step
        probe = rates * couple(probe / np.linalg.norm(probe))[1]
    rates /= 1.1 * np.linalg.norm(probe)

    x = last = np.ones_like(xi)
    for epoch in itertools.count():
        J, stabilities = couple(x)
        yield x, J, stabilities
        ahead = x + rates * (targets - stabilities)  # linear in x, so momentum can act on it
        x, last = np.maximum(ahead + epoch / (epoch + 3) * (ahead - last), 0), ahead
