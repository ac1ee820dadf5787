"""Error bars on series, and networks that learn as a stream goes by."""

import numpy as np
from numba import njit
from scipy import fft

compiled = njit(fastmath=True, cache=True)


def estimate(x):
    """The mean of (records, replicas), its error, and τ in Sokal's window."""
    length = fft.next_fast_len(2 * len(x), real=True)
    power = (abs(fft.rfft((x - x.mean()).T, length)) ** 2).mean(axis=0)
    covariance = fft.irfft(power, length)[: len(x)] / len(x)
    taus = covariance.cumsum() / covariance[0] - 0.5
    tau = taus[np.argmax(np.arange(len(x)) >= 6 * taus)]
    return x.mean(), np.sqrt(2 * tau * covariance[0] / x.size), tau


def jackknife(function, *series, guide=None):
    """A function of means, and its error, from blocks of 20τ or more."""
    records, replicas = series[0].shape[:2]
    tau = estimate(series[0] if guide is None else guide)[2]
    cuts = max(1, min(int(records / (20 * tau)), 100 // replicas))
    blocks = [
        x[: records // cuts * cuts].reshape(cuts, -1, *x.shape[1:]).mean(axis=1) for x in series
    ]
    count = cuts * replicas
    rests = [(x.sum(axis=(0, 1)) - x) / (count - 1) for x in blocks]
    value = function(*(x.mean(axis=(0, 1), dtype=float) for x in series))
    return value, np.sqrt((count - 1) * function(*rests).var(axis=(0, 1)))


@compiled
def hebbian_layer(X, W, rate, slope):
    """The outputs of logistic units that learn by the signed rule, in place."""
    outputs = np.empty((len(X), len(W)))
    for t in range(len(X)):
        for i in range(len(W)):
            field = 0.0
            for j in range(X.shape[1]):
                field += W[i, j] * X[t, j]
            outputs[t, i] = 1 / (1 + np.exp(-slope * field))
            step = rate * outputs[t, i]
            for j in range(X.shape[1]):
                W[i, j] += step * (2 * X[t, j] - 1)
    return outputs


def essay_novelty(X, networks):
    signal = 0
    for first, second in networks:
        hidden = hebbian_layer(X, first.copy(), -0.003, -1)
        signal = signal + hebbian_layer(hidden, second.copy(), -0.003, -1)[:, 0] / len(networks)
    return signal - signal.mean()


@njit(cache=True)  # fastmath would break the symmetry of the inverse, and the error grows
def mahalanobis(X, memory):
    """From a fading mean and inverse covariance, updated by Sherman and Morrison's formula."""
    d = X.shape[1]
    mean, inverse, scores = X[0].copy(), np.eye(d) / X[:20].var(), np.zeros(len(X))
    z, y = np.empty(d), np.empty(d)
    for t in range(1, len(X)):
        rate, square = max(1 / (t + d), 1 / memory), 0.0
        for i in range(d):
            z[i] = X[t, i] - mean[i]
            mean[i] += rate * z[i]
        for i in range(d):
            total = 0.0
            for j in range(d):
                total += inverse[i, j] * z[j]
            y[i], square = total, square + total * z[i]
        scores[t], gain, growth = np.sqrt(square), rate / (1 + rate * square), 1 / (1 - rate)
        for i in range(d):
            for j in range(d):
                inverse[i, j] = (inverse[i, j] - gain * (y[i] * y[j])) * growth
    return scores


@compiled
def _traces(leaders, others, tau):
    sums = np.zeros((len(leaders), len(others)))
    for i, train in enumerate(leaders):
        trace = np.ones(len(train))
        for k in range(1, len(train)):
            trace[k] += trace[k - 1] * np.exp((train[k - 1] - train[k]) / tau)
        for j, other in enumerate(others):
            k = 0
            for time in other:
                while k < len(train) and train[k] < time:
                    k += 1
                if k:
                    sums[i, j] += trace[k - 1] * np.exp((train[k - 1] - time) / tau)
    return sums


def stdp(pre, post, tau):
    return 0.01 * (_traces(pre, post, tau).T - _traces(post, pre, tau))
