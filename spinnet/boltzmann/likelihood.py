"""The two ways to fit a Boltzmann machine: by exact gradients, or by sampled ones."""

import numpy as np

from spinnet._spins import from_bits, signs
from spinnet.boltzmann.clamped import ClampedChains, Posterior
from spinnet.boltzmann.restricted import RBM
from spinnet.maxent.enumeration import Enumeration
from spinnet.maxent.features import Features
from spinnet.maxent.learning import learn
from spinnet.maxent.schedule import Limits
from spinnet.maxent.states import EqualStates
from spinnet.maxent.steps import Phase

MOST_CLAMPED = 8  # hidden units whose states are summed sooner than sampled
_MOST_ITERATIONS = 1000
_SMALL_GAIN = 1e-7  # nats a row
_RBM_DECAY = 1e-3  # keeps the couplings weak enough for single flips to mix
_RBM_ROWS = 300_000  # that the first guess learns from


class Likelihood:
    """The mean of ln P over some rows, as a function of θ, with sums over all states."""

    def __init__(self, features: Features, rows: np.ndarray) -> None:
        self.free = Enumeration(features)
        self.clamped = Posterior(features, features.n - rows.shape[1])
        self.rows, self.weights = distinct(rows)

    def __call__(self, theta: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """Its value, and the clamped and free moments, whose difference is its gradient."""
        value, clamped = self.clamped.moments(theta, self.rows, self.weights)
        return value - self.free.weigh(theta), clamped, self.free.moments()[0]


def distinct(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row once, and its frequency."""
    states = EqualStates.from_spins(signs(rows)).merged()
    return (from_bits(states.rows, states.n, np.int8) > 0).view(np.uint8), states.weights


def fit_exactly(
    features: Features, rows: np.ndarray, l2: float, starts: int, rng: np.random.Generator
) -> tuple[np.ndarray, float]:
    """θ, and z of its moments. Hidden units bring local maxima, so it is the best of `starts`."""
    from scipy.optimize import minimize

    likelihood, prior = Likelihood(features, rows), l2 * features.prior / len(rows)
    rates = np.full(features.n, 0.5)
    rates[: rows.shape[1]] = (rows.sum(axis=0) + 1) / (len(rows) + 2)
    # The search moves the parameters of centred units of variance 1, where the curvature is even.
    spread = np.sqrt(rates * (1 - rates))
    basis = np.diag(1 / features.join(np.outer(spread, spread), spread))
    basis[features.singles] -= np.array([features.split(step)[0] @ rates for step in basis]).T
    origin = features.independent(features.join(np.outer(rates, rates), rates))

    def loss(x: np.ndarray) -> tuple[float, np.ndarray]:
        theta = origin + basis @ x
        value, clamped, free = likelihood(theta)
        return theta @ (prior * theta) / 2 - value, (free - clamped + prior * theta) @ basis

    firsts = (rng.normal(0, features.n**-0.5, features.size) for _ in range(starts))
    options = {"maxiter": _MOST_ITERATIONS, "ftol": _SMALL_GAIN, "maxcor": 30}
    ends = (minimize(loss, x, jac=True, method="L-BFGS-B", options=options) for x in firsts)
    theta = origin + basis @ min(ends, key=lambda end: end.fun).x
    _, clamped, free = likelihood(theta)
    return theta, features.z(clamped - free, clamped, len(rows))


def fit_by_sampling(
    features: Features, rows: np.ndarray, l2: float, limits: Limits, rng: np.random.Generator
) -> tuple[np.ndarray, float]:
    """θ, and z of its moments, by Boltzmann learning.

    Uncoupled hidden units match their moments already, and would stay idle. So it starts from an
    RBM, in which they have found something to do.
    """
    n, hidden = rows.shape[1], features.n - rows.shape[1]
    epochs = -(-_RBM_ROWS // max(len(rows), RBM.batch_size))
    rbm = RBM(hidden, epochs=epochs, weight_decay=_RBM_DECAY, seed=rng).fit(rows)
    start = features.join(4 * rbm.to_ising().J, np.r_[rbm.visible_bias_, rbm.hidden_bias_])
    if hidden <= MOST_CLAMPED:
        posterior, data = Posterior(features, hidden), distinct(rows)

        def phase(theta: np.ndarray) -> Phase:
            return Phase(posterior.moments(theta, *data)[1], None)

    else:
        guess = rng.random((len(rows), hidden)) < rbm.transform(rows)
        chains = ClampedChains(np.hstack([rows, guess]), n, rng)

        def phase(theta: np.ndarray) -> Phase:
            return chains.phase(features, theta)

    theta, curve = learn(features, phase, len(rows), start, l2, rng, None, limits)
    return theta, float(curve.residual[-1])
