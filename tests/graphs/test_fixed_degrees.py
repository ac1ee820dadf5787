from collections import Counter

import numpy as np
import pytest
from scipy import stats

from spinnet.graphs import Graph, critical_ratio, lattice, modular, random_regular, rewire


def assert_simple(graph):
    A = graph.adjacency.toarray()
    assert np.array_equal(A, A.T) and not A.diagonal().any() and np.isin(A, (0, 1)).all()
    assert np.array_equal(graph.adjacency.indices, A.nonzero()[1])


def assert_uniform(graphs, possible):
    counts = Counter(graph.adjacency.indices.tobytes() for graph in graphs)
    assert len(counts) == possible
    assert stats.chisquare(list(counts.values())).pvalue > 1e-4


def shared_edges(one, other):
    return one.adjacency.multiply(other.adjacency).nnz / one.adjacency.nnz


@pytest.mark.parametrize("periodic", [True, False])
@pytest.mark.parametrize("shape", [(1,), (2,), (7,), (3, 4), (2, 2), (1, 5), (3, 2, 1, 4)])
def test_lattice_against_a_plain_loop(shape, periodic):
    sites = list(np.ndindex(shape))
    expected = np.zeros((len(sites), len(sites)))
    for i, a in enumerate(sites):
        for j, b in enumerate(sites):
            steps = abs(np.subtract(a, b))
            expected[i, j] = (np.minimum(steps, shape - steps) if periodic else steps).sum() == 1
    graph = lattice(shape, periodic=periodic)
    assert np.array_equal(graph.adjacency.toarray(), expected)
    assert_simple(graph)


def test_ring_and_cylinder():
    assert lattice(5).edges == 5
    assert lattice((3, 4), periodic=(True, False)).degrees.tolist() == [3, 4, 4, 3] * 3


def test_random_regular_at_every_feasible_degree():
    small = [(n, degree) for n in range(1, 14) for degree in range(n) if n * degree % 2 == 0]
    for seed, (n, degree) in enumerate([*small * 5, (1000, 3), (301, 150), (300, 150), (300, 290)]):
        graph = random_regular(n, degree, seed=seed)
        assert graph.n == n and (graph.degrees == degree).all()
        assert_simple(graph)


@pytest.mark.parametrize(("n", "degree", "possible"), [(5, 2, 12), (6, 2, 70), (6, 3, 70)])
def test_random_regular_is_uniform(n, degree, possible):
    assert_uniform((random_regular(n, degree, seed=seed) for seed in range(1500)), possible)


def test_rewire_is_uniform():
    ring = lattice(6)
    assert_uniform((rewire(ring, seed=seed) for seed in range(1000)), 70)


def test_rewire_keeps_degrees_and_labels_and_erases_the_modules():
    graph = Graph(modular(400, 4, 20, 0.01, seed=0), names=range(1, 401))
    shuffled = rewire(graph, seed=0)
    assert_simple(shuffled)
    assert np.array_equal(shuffled.degrees, graph.degrees)
    assert np.array_equal(shuffled.modules, graph.modules) and shuffled.names == graph.names
    i, j = shuffled.adjacency.nonzero()
    chance = 1 / (1 + 1 / critical_ratio(400, 4))
    inside = (graph.modules[i] == graph.modules[j]).mean()
    assert abs(inside - chance) < 4 * np.sqrt(chance * (1 - chance) / graph.edges)  # 4σ


@pytest.mark.parametrize("degree", [10, 50, 90])
def test_rewire_leaves_no_more_edges_in_place_than_chance(degree):
    graph, density = random_regular(100, degree, seed=0), degree / 99
    sigma = (1 - density) / np.sqrt(99 * 100 / 2)  # hypergeometric
    assert abs(shared_edges(graph, rewire(graph, seed=0)) - density) < 4 * sigma


def test_swaps_counts_attempts():
    graph = lattice((20, 20))
    assert shared_edges(graph, rewire(graph, swaps=0)) == 1
    assert 1 - 10 / 800 <= shared_edges(graph, rewire(graph, swaps=5, seed=0)) < 1


@pytest.mark.parametrize("directed", [False, True])
def test_rewire_carries_weights_and_directions(directed):
    rng = np.random.default_rng(0)
    A = rng.normal(size=(60, 60)) * (rng.random((60, 60)) < 0.1)
    graph = Graph(A if directed else A + A.T)
    shuffled = rewire(graph, seed=0)
    before, after = graph.adjacency, shuffled.adjacency
    assert shuffled.directed == directed and shared_edges(graph, shuffled) < 0.5
    assert np.array_equal(np.sort(before.data), np.sort(after.data))
    for axis in 0, 1:
        assert np.array_equal((before != 0).sum(axis), (after != 0).sum(axis))


def test_rewire_ends_on_graphs_that_cannot_change():
    star = np.zeros((6, 6))
    star[0, 1:] = star[1:, 0] = 1
    for A in star, 1 - np.eye(6), 1 - np.eye(2), np.zeros((3, 3)), np.zeros((1, 1)):
        assert np.array_equal(rewire(A, seed=0).adjacency.toarray(), A)
        assert np.array_equal(rewire(A, swaps=50, seed=0).adjacency.toarray(), A)


@pytest.mark.parametrize(
    "draw",
    [lambda seed: random_regular(50, 6, seed=seed), lambda seed: rewire(lattice(50), seed=seed)],
)
def test_same_seed_same_graph(draw):
    assert shared_edges(draw(1), draw(1)) == 1 > shared_edges(draw(1), draw(2))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: random_regular(5, 3), ValueError, "must be even"),
        (lambda: random_regular(6, 6), ValueError, "between 0 and n − 1 = 5"),
        (lambda: random_regular(6, 2.5), ValueError, "degree must be a whole number"),
        (lambda: random_regular(10**9, 10**6), MemoryError, "lower degree"),
        (lambda: lattice((4, 0)), ValueError, r"shape\[1\] must be at least 1"),
        (lambda: lattice(()), ValueError, "at least one number"),
        (lambda: lattice((4, 4), periodic="open"), ValueError, "True or False"),
        (lambda: lattice((4, 4), periodic=[True] * 3), ValueError, "each of the 2 axes"),
        (lambda: lattice((10**5,) * 3), MemoryError, "fewer nodes"),
        (lambda: rewire(lattice(5), swaps=-1), ValueError, "swaps must be at least 0"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call()
