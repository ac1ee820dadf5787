"""Textbook loops, which keep every local field and update them at a flip.

J is a float32 matrix, or the three arrays of a sparse one. Spins are float32.
"""

# ruff: noqa: NPY002 (np.random is the fastest generator in Numba)

import math

import numpy as np
from numba import njit, types
from numba.extending import overload
from scipy import sparse

compiled = njit(fastmath=True, cache=True)


def couplings(J):
    if sparse.issparse(J):
        return J.indptr, J.indices, J.data.astype(np.float32)
    return J.astype(np.float32)


def add_row(J, site, step, h):
    raise TypeError("for compiled code only")


@overload(add_row, inline="always")
def _add_row(J, site, step, h):
    def dense_row(J, site, step, h):
        for other in range(h.size):
            h[other] += step * J[site, other]

    def sparse_row(J, site, step, h):
        for bond in range(J[0][site], J[0][site + 1]):
            h[J[1][bond]] += step * J[2][bond]

    return dense_row if isinstance(J, types.Array) else sparse_row


@compiled
def fields(J, s):
    h = np.zeros(s.size, np.float32)
    for site in range(s.size):
        add_row(J, site, s[site], h)
    return h


@compiled
def random_state(n):
    return np.where(np.random.random(n) < 0.5, np.float32(1), np.float32(-1))


@compiled
def sweep(J, s, h, T, at_random):
    """Glauber updates, in place. It returns the energy, without that of an external field."""
    for k in range(s.size):
        site = np.random.randint(s.size) if at_random else k
        if (np.random.random() < 1 / (1 + math.exp(-2 * h[site] / T))) != (s[site] > 0):
            s[site] = -s[site]
            add_row(J, site, np.float32(2) * s[site], h)
    return -0.5 * np.dot(s, h)


@compiled
def heat_bath(J, start, T, sweeps):
    """The energy, and the overlap with the start, after each sweep at random sites."""
    s, h = start.copy(), fields(J, start)
    energy, overlap = np.empty(sweeps), np.empty(sweeps)
    for t in range(sweeps):
        energy[t], overlap[t] = sweep(J, s, h, T, True), np.dot(s, start) / s.size
    return energy, overlap


@compiled
def history(J, bias, T, sweeps):
    s, states = random_state(bias.size), np.empty((sweeps, bias.size), np.float32)
    h, energy = fields(J, s) + bias, np.empty(sweeps)
    for t in range(-100, sweeps):
        energy[max(t, 0)] = sweep(J, s, h, T, False) - 0.5 * np.dot(s, bias)
        states[max(t, 0)] = s
    return states, energy


@compiled
def escape_times(J, start, T, below, most, replicas):
    times, first = np.zeros(replicas, np.int64), fields(J, start)
    for k in range(replicas):
        s, h = start.copy(), first.copy()
        while times[k] < most and np.dot(s, start) >= below * s.size:
            sweep(J, s, h, T, True)
            times[k] += 1
    return times


@compiled
def temper(J, n, T, sweeps):
    """The energies (sweeps, rungs) of one ladder, and its swap rates."""
    s, h = np.empty((len(T), n), np.float32), np.empty((len(T), n), np.float32)
    for k in range(len(T)):
        s[k] = random_state(n)
        h[k] = fields(J, s[k])
    at, E, swaps = np.arange(len(T)), np.empty((sweeps, len(T))), np.zeros(len(T) - 1)
    for t in range(sweeps):
        for k in range(len(T)):
            E[t, k] = sweep(J, s[at[k]], h[at[k]], T[k], False)
        for k in range(t % 2, len(T) - 1, 2):
            if math.log(1 - np.random.random()) < (1 / T[k] - 1 / T[k + 1]) * (
                E[t, k] - E[t, k + 1]
            ):
                at[k], at[k + 1] = at[k + 1], at[k]
                swaps[k] += 2 / sweeps
    return E, swaps


def tune_ladder(J, n, coldest, hottest, rungs, sweeps, rounds=5):
    T = np.geomspace(coldest, hottest, rungs)
    for _ in range(rounds):
        refusals = 1 - (temper(J, n, T, sweeps)[1] + temper(J, n, T, sweeps)[1]) / 2
        length = np.r_[0, refusals.cumsum()]
        T = np.interp(np.linspace(0, length[-1], rungs), length, T)
    return T


@compiled
def log_weights(J, bias, beta, sweeps, replicas):
    weights = np.zeros(replicas)
    for k in range(replicas):
        s = random_state(bias.size)
        h = fields(J, s) + bias
        energy = -0.5 * np.dot(s, h + bias)
        for t in range(1, sweeps + 1):
            weights[k] -= energy * beta / sweeps
            energy = sweep(J, s, h, sweeps / (beta * t), False) - 0.5 * np.dot(s, bias)
    return weights


def annealed_log_z(J, bias, T=1.0, error=0.02, replicas=256):
    """Annealed importance sampling, for longer and longer until the error is small enough."""
    sweeps = 16
    while True:
        logs = log_weights(J, bias, 1 / T, sweeps, replicas)
        weights = np.exp(logs - logs.max())
        reached = weights.std() / weights.mean() / replicas**0.5
        if reached <= error:
            return bias.size * np.log(2) + logs.max() + np.log(weights.mean())
        sweeps = int(sweeps * np.clip(1.2 * (reached / error) ** 2, 1.5, 10))


@compiled
def descend(J, starts, first_free=0, shuffle=True):
    """Sweeps at T = 0 until nothing moves. A tied spin stays."""
    states = starts.copy()
    for s in states:
        h, order, moved = fields(J, s), np.arange(first_free, s.size), True
        while moved:
            moved = False
            if shuffle:
                np.random.shuffle(order)
            for site in order:
                if s[site] * h[site] < 0:
                    s[site], moved = -s[site], True
                    add_row(J, site, np.float32(2) * s[site], h)
    return states
