"""Patterns, learning rules, injuries and basins in NumPy, on the loops of `chains`."""

import numpy as np
from scipy import linalg, sparse

from plain.chains import couplings, descend, heat_bath

rng = np.random.default_rng(1)


def random_patterns(p, n):
    return rng.integers(2, size=(p, n), dtype=np.int8) * np.float32(2) - 1


def corrupt(states, fraction):
    """`fraction` is a number, or a column with one for each state."""
    n = states.shape[-1]
    signs = np.where(np.arange(n) < np.rint(fraction * n), np.float32(-1), np.float32(1))
    return states * rng.permuted(np.broadcast_to(signs, states.shape), axis=-1)


def hollow(J):
    np.fill_diagonal(J, 0)
    return J


def whole_hebb(xi, adjacency=None):
    """Not divided by n, so that ties are exact."""
    if adjacency is None:
        return hollow(xi.T @ xi)
    i, j = adjacency.tocoo().coords
    sums = np.einsum("pk,pk->k", xi[:, i], xi[:, j])
    return couplings(sparse.csr_array((sums, adjacency.indices, adjacency.indptr)))


def hebb(xi):
    return whole_hebb(xi) / xi.shape[1]


def covariance(xi):
    return hebb(xi - xi.mean()) / (1 - xi.mean() ** 2)


def pseudo_inverse(xi):
    xi = xi.astype(float)
    return hollow(xi.T @ linalg.solve(xi @ xi.T, xi, assume_a="pos"))


def dreaming(xi, time=10):
    xi, (p, n) = xi.astype(float), xi.shape
    dual = linalg.solve(np.eye(p) + time * xi @ xi.T / n, xi, assume_a="pos")
    return hollow(xi.T @ (dual * (1 + time) / n))


def storkey(xi):
    n = xi.shape[1]
    J = np.zeros((n, n), np.float32)
    for x in xi:
        pair = np.stack([x, x / 2 - J @ x])
        J *= 1 + 2 / n
        J += pair.T @ (pair[::-1] / n)
        hollow(J)
    return J


def margins(J, xi):
    return xi * (xi @ J) / np.linalg.norm(J, axis=0)


def perceptron(xi, margin):
    J = whole_hebb(xi)
    while (weak := margins(J, xi) <= margin).any():
        step = xi.T @ (xi * weak)
        J += hollow(step + step.T) / 2
    return J


def symmetric(upper):
    upper = np.triu(upper, 1)
    return upper + upper.T


def cut(J, fraction):
    return symmetric(J * (rng.random(J.shape, np.float32) >= fraction))


def blur(J, strength):
    return symmetric(J + strength * J.std() * rng.standard_normal(J.shape, np.float32))


def clip(J, fraction):
    signs = np.sign(J) * (np.vdot(J, J) / abs(J).sum())
    return symmetric(np.where(rng.random(J.shape, np.float32) < fraction, signs, J))


def final_overlaps(J, xi, trials, noise):
    targets = xi[np.arange(trials) % len(xi)]
    return np.vecdot(descend(J, corrupt(targets, noise)), targets) / xi.shape[1]


def volume(J, xi, starts, descend=descend):
    overlaps = descend(J, random_patterns(starts, xi.shape[1])) @ xi.T / xi.shape[1]
    return np.mean(abs(overlaps).max(axis=1) > 0.95)


def profile(J, xi, overlaps, trials):
    return [np.mean(final_overlaps(J, xi, trials, (1 - m) / 2) > 0.95) for m in overlaps]


def radius(J, xi, trials):
    """Bisection along one random path for each trial."""
    targets, n = xi[np.arange(trials) % len(xi)], xi.shape[1]
    path = rng.permuted(np.broadcast_to(np.arange(n), targets.shape), axis=1)
    low, high = np.zeros(trials, int), np.full(trials, n // 2 + 1)
    while (high - low > 1).any():
        middle = (low + high) // 2
        ends = descend(J, np.where(path < middle[:, None], -targets, targets))
        back = np.vecdot(ends, targets) > 0.95 * n
        low, high = np.where(back, middle, low), np.where(back, high, middle)
    return low.mean() / n


def census(J, starts):
    """The size of each basin, the largest first, under sweeps in sequential order."""
    ends = np.packbits(descend(J, starts, 0, False) > 0, axis=1)
    return -np.sort(-np.unique(ends.view(f"V{ends.shape[1]}"), return_counts=True)[1])


def kept_overlap(J, start, T, sweeps):
    return heat_bath(J, start, T, sweeps)[1][sweeps // 2 :].mean()


def phase_diagram(n, alphas, temperatures, sweeps):
    overlaps = []
    for alpha in alphas:
        xi = random_patterns(max(1, round(alpha * n)), n)
        J = hebb(xi)
        overlaps.append([kept_overlap(J, xi[0], T, sweeps) for T in temperatures])
    return np.array(overlaps)


def capacity(n, T, sweeps):
    """Bisect the load, by a vote of five patterns at each step."""
    alone = random_patterns(1, n)
    needed, low, high = 0.75 * kept_overlap(hebb(alone), alone[0], T, sweeps), 0, n // 3
    while high - low > max(1, low // 50):
        xi = random_patterns((low + high) // 2, n)
        J, votes = hebb(xi), []
        while max(votes.count(True), votes.count(False)) < 3:
            votes.append(kept_overlap(J, xi[len(votes) % len(xi)], T, sweeps) > needed)
        low, high = (len(xi), high) if votes.count(True) == 3 else (low, len(xi))
    return (low + high) / 2 / n
