"""A fitted model, with what is known of how well it fits."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spinnet._seeds import generator
from spinnet.maxent.chains import quickest_update, trusted_noise
from spinnet.maxent.data import Data, Oddities
from spinnet.maxent.equilibrium import average
from spinnet.maxent.errors import Errors, standard_errors
from spinnet.maxent.features import Features
from spinnet.maxent.learning import Curve
from spinnet.maxent.mixing import NotMixedError
from spinnet.maxent.units import Fitted, pairwise_part

_SWEEPS_PER_SAMPLE = (1, 8, 64)  # longer runs only while the noise could change the verdict
_LEAST_SWEEPS, _MOST_SWEEPS = 1 << 15, 1 << 25
_MOST_NAMED = 8
_ODDITIES = (
    "silent units", "always-on units", "identical pairs", "opposite pairs", "pairs never together"
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Fit:
    """The result of `fit`. Printing it gives the verdict."""

    model: Fitted  # at T = 1, in ±1 spins
    method: str
    l2: float
    l1: float
    seed: int
    curve: Curve | None  # of the methods that follow the residual as they go
    data: Data
    units: np.ndarray  # those that were fitted; the others are constants or copies
    theta: np.ndarray  # their parameters, in the layout of `Features`
    threads: int | None = None

    @property
    def residual(self) -> float:
        """z: the RMS error of the rates and co-firing rates, in units of their sampling errors.

        Where a method did not measure it, that is done now, by enumeration or by sampling. It is
        NaN if the model's chains do not mix, even with tempering.
        """
        return self._measured[0]

    @property
    def noise(self) -> float:
        """The residual that a perfect fit would have shown, from the sampling of the model."""
        return self._measured[1]

    @property
    def converged(self) -> bool:
        """Whether z ≤ 1 was measured: the model's moments are as close as the data can tell."""
        return self.residual <= 1 and self.noise <= trusted_noise(self.data.samples)

    @cached_property
    def errors(self) -> Errors:
        """Standard errors `.h` and `.J`, computed now. They are inf for units left out.

        For a K-pairwise fit they are those of h_i and J_ij less the mean field and coupling.
        """
        if self.method == "mean-field" or self.l1:
            raise ValueError(
                "the error of a mean-field or L1 fit is mostly bias, which no standard error "
                "covers; fit by another method"
            )
        features, data = self._fitted
        rng = generator(self.seed, "maxent errors")
        found = standard_errors(features, self.theta, data, self.method, self.l2, rng, self.threads)
        h, J = np.full(self.data.n, np.inf), np.full((self.data.n,) * 2, np.inf)
        h[self.units], J[np.ix_(self.units, self.units)] = found
        np.fill_diagonal(J, 0)
        return Errors(h, J)

    @property
    def W(self) -> np.ndarray:
        """The couplings of 0/1 units: ln P = Σ_i b_i x_i + Σ_{i<j} W_ij x_i x_j + constant."""
        return 4 * pairwise_part(self.model).J

    @property
    def b(self) -> np.ndarray:
        """The biases of 0/1 units."""
        return 2 * pairwise_part(self.model).h - self.W.sum(axis=1) / 2

    @cached_property
    def oddities(self) -> Oddities:
        """`.silent`, `.always_on`, `.identical`, `.opposite` and `.never_together`, from 0."""
        return self.data.oddities()

    @cached_property
    def _measured(self) -> tuple[float, float]:
        if self.curve is not None:
            return float(self.curve.residual[-1]), float(self.curve.noise[-1])
        features, data = self._fitted
        model, target = features.model(self.theta), data.means(features)
        rng, update = generator(self.seed, "maxent residual"), quickest_update(data.rates)
        for ratio in _SWEEPS_PER_SAMPLE:
            sweeps = min(ratio * max(data.samples, _LEAST_SWEEPS), _MOST_SWEEPS)
            try:
                sample = average(
                    model, data.states, features.means, sweeps, rng, self.threads, update
                )
            except NotMixedError:
                return np.nan, np.inf
            gaps = sample.means - target, sample.deviations
            z, noise = (features.z(gap, target, data.samples) for gap in gaps)
            if noise < (z / 3 if z > 1 else trusted_noise(data.samples) / 2):
                break
        return z, noise

    @cached_property
    def _fitted(self) -> tuple[Features, Data]:
        data = self.data.of_units(self.units)
        return data.features(k_pairwise=self.model is not pairwise_part(self.model)), data

    def __getstate__(self) -> dict[str, object]:
        """What has been measured goes along, and the second copy of the data does not."""
        return {name: value for name, value in vars(self).items() if name != "_fitted"}

    def __repr__(self) -> str:
        known = self.curve is not None or "_measured" in vars(self)
        residual = f"{self.residual:.3g}" if known else "not yet measured"
        return f"Fit({self.model!r}, method={self.method!r}, residual={residual})"

    def __str__(self) -> str:
        kind = "Pairwise" if self.model is pairwise_part(self.model) else "K-pairwise"
        lines = [
            f"{kind} fit of {self.data.n} units to {self.data.samples:,.7g} samples, "
            f"method {self.method}",
            self._verdict(),
        ]
        for name, found in zip(_ODDITIES, self.oddities, strict=True):
            if len(found):
                named = ["-".join(map(str, np.ravel(item))) for item in found[:_MOST_NAMED]]
                more = f", ... ({len(found):,} in all)" * (len(found) > _MOST_NAMED)
                lines.append(f"{name}, counted from 0: {', '.join(named)}{more}")
        return "\n".join(lines)

    def _verdict(self) -> str:
        z = f"z = {self.residual:.3g}"
        if np.isnan(self.residual):
            return "NOT converged: z is unknown, since the model's chains do not mix"
        if self.converged:
            return f"converged: {z}, within the sampling error of the data"
        if self.residual < 2 * self.noise or self.residual <= 1:
            return f"NOT converged: {z}, but the noise of sampling the model is {self.noise:.2g}"
        return f"NOT converged: {z}, and it should be at most 1"
