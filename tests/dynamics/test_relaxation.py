import itertools

import numpy as np
import pytest
from scipy import stats

import spinnet as sn
from referees import STORAGES, dense_couplings, laid_out, random_couplings, with_row_cache
from spinnet._seeds import stream_key

MASK = 2**64 - 1
GOLDEN = 0x9E3779B97F4A7C15
ORDERS = ["permutation", "random", "sequential", "synchronous"]
TIES = ["keep", "up", "random"]


def mix(z):
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & MASK
    z = (z ^ z >> 27) * 0x94D049BB133111EB & MASK
    return z ^ z >> 31


def random_words(key, row):
    """SplitMix64 in Python's integers: 32 bits for a site, and 32 for a coin, for each update."""
    stream = mix(key + row * GOLDEN & MASK)
    salt = mix(stream ^ key)
    for k in itertools.count():
        site, coin = (mix(a + k * GOLDEN & MASK ^ b) for a, b in [(salt, stream), (stream, salt)])
        yield site % 2**32 << 32 | coin % 2**32
        yield site >> 32 << 32 | coin >> 32


def plain_relax(K, s, free, order, ties, words, max_sweeps):
    """The trajectory, sweep by sweep, on integer couplings K."""
    s, trajectory = s.astype(int), []
    for _ in range(max_sweeps):
        fields = K @ s
        opposed = (s * fields < 0) | ((ties == "up") & (fields == 0) & (s < 0))
        if opposed[free].any():
            draws, sites = [next(words) for _ in free], list(free)
            if order == "random":
                sites = [free[(word >> 32) * len(free) >> 32] for word in draws]
            for k, word in enumerate(draws if order == "permutation" else ()):
                place = (word >> 32) * (k + 1) >> 32
                sites[k], sites[place] = sites[place], sites[k]
            for i, word in zip(sites, draws, strict=True):
                field = fields[i] if order == "synchronous" else K[i] @ s
                coin = -s[i] if word % 2**32 < 2**31 else s[i]
                s[i] = np.sign(field) or {"keep": s[i], "up": 1, "random": coin}[ties]
        trajectory.append(s.copy())
    return trajectory


def tied_models():
    """Integer couplings whose fields are often zero, and models that hold them scaled."""
    patterns = sn.random_patterns(14, 41, seed=1)
    hebb = (patterns.T @ patterns - 14 * np.eye(41)).astype(int)
    glass = random_couplings(41, 1, [-1, 1], density=0.15).astype(int)
    return {
        "patterns": (hebb, with_row_cache(sn.Hopfield(patterns), False)),
        "cached": (hebb, with_row_cache(sn.Hopfield(patterns), True)),
        "dense": (hebb, laid_out(hebb / 41, None, True)),
        "sparse": (glass, laid_out(glass * 0.1, None, False)),
    }


@pytest.mark.parametrize("clamped", [False, True])
@pytest.mark.parametrize("ties", TIES)
@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("storage", ["patterns", "cached", "dense", "sparse"])
def test_trajectories_match_a_plain_loop(storage, order, ties, clamped):
    K, model = tied_models()[storage]
    starts, clamp = sn.random_patterns(12, 41, seed=2, dtype=np.int8), np.arange(41) % 10 == 0
    clamp &= clamped
    assert (starts @ K == 0).any()
    key, free = stream_key(3, "relax", starts), np.flatnonzero(~clamp)
    plain = np.array(
        [
            plain_relax(K, s, free, order, ties, random_words(key, row), 6)
            for row, s in enumerate(starts)
        ]
    )
    for sweeps in range(1, 7):
        result = sn.relax(
            model, starts, order=order, ties=ties, clamp=clamp, max_sweeps=sweeps, seed=3
        )
        ends = np.where(result.period == 2, result.sweeps, sweeps) - 1
        assert np.array_equal(result.states, plain[np.arange(12), ends])


def test_hebb_ties_are_exact_where_floats_would_round():
    patterns = sn.random_patterns(100, 1001, seed=1).astype(int)
    states = sn.random_patterns(50, 1001, seed=2).astype(int)
    fields = states @ patterns.T @ patterns - 100 * states
    result = sn.relax(sn.Hopfield(patterns), states, order="synchronous", ties="up", max_sweeps=1)
    assert (fields == 0).sum() > 100
    assert np.array_equal(result.states, np.where(fields >= 0, 1, -1))


@pytest.mark.parametrize("order", ORDERS[:3])
@pytest.mark.parametrize("storage", STORAGES)
def test_descent_ends_where_no_spin_opposes_its_field(storage, order):
    model, starts = STORAGES[storage](70), sn.random_patterns(20, 70, seed=1)
    result = sn.relax(model, starts, order=order, seed=1)
    assert result.converged.all()
    assert (result.states * (result.states @ dense_couplings(model) + model.h) > -1e-12).all()
    assert (model.energy(result.states) < model.energy(starts)).all()


def test_three_neurons_recall_their_two_patterns():
    net = sn.Hopfield([[1, -1, 1], [-1, 1, -1]])
    assert pytest.approx(np.array([[0, -2, 2], [-2, 0, -2], [2, -2, 0]]) / 3) == net.J
    for pattern in net.patterns:
        one_wrong = pattern * (1 - 2 * np.eye(3))
        assert (sn.relax(net, one_wrong, seed=1).states == pattern).all()


def test_one_pattern_corrects_fewer_than_half_of_its_spins():
    pattern = sn.random_patterns(1, 101, seed=1)[0]
    for errors, sign in [(50, 1), (51, -1)]:
        cue = sn.corrupt(pattern, errors / 101, seed=1)
        assert (sn.relax(sn.Hopfield(pattern), cue, seed=1).states == sign * pattern).all()


def test_two_cycles_and_cut_offs_are_reported():
    pair = sn.Ising([[0, 1], [1, 0]])
    result = sn.relax(pair, [[1, -1], [1, 1]], order="synchronous")
    assert result.period.tolist() == [2, 1]
    assert result.converged.tolist() == [False, True]
    assert result.sweeps[1] == 0
    assert sn.relax(pair, [1, -1], max_sweeps=0).period == 0


def test_permutations_are_uniform():
    """In an antiferromagnetic clique under a field, the first spin to be visited flips."""
    model = sn.Ising(np.eye(5) - 1, h=3)
    flipped = sn.relax(model, np.ones((20_000, 5)), seed=1).states < 0
    assert (flipped.sum(axis=1) == 1).all()
    assert stats.chisquare(flipped.sum(axis=0)).pvalue > 1e-3


def test_threads_change_nothing():
    net, cues = (
        sn.Hopfield(sn.random_patterns(60, 300, seed=1)),
        sn.random_patterns(900, 300, seed=2),
    )
    one, two = (sn.relax(net, cues, ties="random", seed=1, threads=k) for k in (1, 2))
    assert np.array_equal(one.states, two.states)
    assert np.array_equal(one.sweeps, two.sweeps)


@pytest.mark.parametrize("batch", [(), (0,), (4,), (2, 3)])
def test_results_are_shaped_as_the_input(batch):
    result = sn.relax(STORAGES["dense float"](9), np.ones((*batch, 9), bool))
    assert result.states.shape == (*batch, 9)
    assert result.states.dtype == np.float32
    assert result.sweeps.shape == result.converged.shape == batch


def test_bad_input_is_named():
    model = STORAGES["dense float"](9)
    with pytest.raises(ValueError, match="unknown ties 'down'"):
        sn.relax(model, np.ones(9), ties="down")
    with pytest.raises(ValueError, match="flatten an image"):
        sn.relax(model, np.ones((3, 3)))
    with pytest.raises(TypeError, match="expected a model"):
        sn.relax(model.J, np.ones(9))


def hard_to_round(kind, n=140):
    """Real couplings and fields, on which 16 bits alone would get many signs wrong."""
    rng, J = np.random.default_rng(1), random_couplings(n, 1)
    h = rng.normal(size=n)
    if kind == "near ties":
        J, h = np.sign(J) + 1e-6 * J, np.ones(n)
    elif kind == "ties":
        J, h = np.sign(J) * np.where(abs(J) > 0.1, 1, np.pi), np.ones(n)
    elif kind == "uneven":
        sizes = 10 ** rng.uniform(-6, 6, n) * (np.arange(n) % 7 > 0)
        J, h = J * np.outer(sizes, sizes), h * 10 ** rng.uniform(-12, 12, n) * (h > 0)
    return sn.Ising(J * (1e-310 if kind == "tiny" else 1), h * (kind != "tiny"))


@pytest.mark.parametrize("kind", ["plain", "near ties", "ties", "uneven", "tiny"])
def test_rounded_rows_leave_every_descent_as_it_is(kind):
    rounded, full = hard_to_round(kind), hard_to_round(kind)
    assert rounded.engine.at_zero
    full.engine.at_zero = None
    starts = sn.random_patterns(40, full.n, seed=2)
    for order, ties in itertools.product(ORDERS, TIES):
        ours, theirs = (
            sn.relax(model, starts, order=order, ties=ties, max_sweeps=30, seed=3)
            for model in (rounded, full)
        )
        assert np.array_equal(ours.states, theirs.states)
        assert np.array_equal(ours.sweeps, theirs.sweeps)
