import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from scipy import stats

from spinnet.graphs import critical_ratio, erdos_renyi, hierarchical, layered, modular


def differ(labels):
    return labels[:, None] != labels


def nested_weights(n, sizes, r):
    return r ** sum(differ(np.arange(n) // size) for size in sizes)


def layered_weights(n, m, thickness, r, layer_ratio):
    layer = np.arange(n) % m // thickness
    return nested_weights(n, [m], r) * np.where(abs(layer[:, None] - layer) == 1, 1, layer_ratio)


def probabilities(weights, degree):
    weights = weights * (1 - np.eye(len(weights)))
    return weights * degree * len(weights) / weights.sum()


SMALL = [
    (partial(erdos_renyi, 12, 3), np.ones((12, 12)), 3),
    (partial(modular, 12, 3, 3, 0.2), nested_weights(12, [4], 0.2), 3),
    (partial(modular, 12, 3, 3, 4), nested_weights(12, [4], 4), 3),
    (partial(hierarchical, 12, (2, 3), 3, 0.5), nested_weights(12, [2, 6], 0.5), 3),
    (partial(layered, 30, 3, 5, 4, 0.5, 0.3), layered_weights(30, 10, 2, 0.5, 0.3), 4),
    (partial(layered, 12, 2, 3, 3, 2, 3), layered_weights(12, 6, 2, 2, 3), 3),
]
LARGE = [
    (partial(erdos_renyi, 1000, 20), np.ones((1000, 1000)), 20),
    (partial(modular, 1024, 8, 120, 0.1), nested_weights(1024, [128], 0.1), 120),
    (partial(hierarchical, 960, (2, 3, 4), 40, 0.3), nested_weights(960, [40, 160, 480], 0.3), 40),
    (partial(layered, 960, 4, 6, 50, 0.2, 0.1), layered_weights(960, 240, 40, 0.2, 0.1), 50),
]


@pytest.mark.parametrize(("draw", "weights", "degree"), SMALL)
def test_each_pair_is_joined_independently_with_its_own_probability(draw, weights, degree):
    draws, upper = 1000, np.triu_indices(len(weights), 1)
    joined = np.array([draw(seed=seed).adjacency.toarray()[upper] for seed in range(draws)])
    p = probabilities(weights, degree)[upper]
    z = (joined.mean(axis=0) - p) / np.sqrt(p * (1 - p) / draws)
    assert abs(z).max() < 4.5
    assert stats.chi2.sf(z @ z, len(z)) > 1e-4
    variance_ratio = joined.sum(axis=1).var() / (p * (1 - p)).sum()
    assert abs(variance_ratio - 1) < 4 * np.sqrt(2 / draws)  # 4σ


@pytest.mark.parametrize(("draw", "weights", "degree"), LARGE)
def test_degree_and_densities_are_within_four_sigma(draw, weights, degree):
    graph = draw(seed=1)
    A, p = graph.adjacency.toarray(), probabilities(weights, degree)
    assert abs(graph.mean_degree - degree) < 4 * np.sqrt(2 * (p * (1 - p)).sum()) / graph.n
    for density in np.unique(p):  # 0 is among them, on the diagonal
        pairs = A[p == density]
        assert abs(pairs.mean() - density) <= 4 * np.sqrt(density * (1 - density) * 2 / len(pairs))


@pytest.mark.parametrize("draw", [case[0] for case in LARGE])
def test_the_matrix_is_simple_sorted_and_set_by_the_seed(draw):
    A = draw(seed=2).adjacency
    assert A.dtype == np.float32 and A.indices.dtype == A.indptr.dtype == np.int32
    dense = A.toarray()
    assert np.array_equal(dense, dense.T) and dense.max() == 1 and not dense.diagonal().any()
    assert np.array_equal(A.indices, dense.nonzero()[1])
    with ThreadPoolExecutor(2) as pool:
        same, other = pool.map(lambda seed: draw(seed=seed).adjacency, [2, 3])
    assert (same != A).nnz == 0 and (other != A).nnz > 0


def test_limits_where_every_pair_is_certain():
    across = differ(np.arange(12) // 4)
    assert np.array_equal(modular(12, 3, 3, 0).adjacency.toarray(), ~across - np.eye(12))
    assert np.array_equal(modular(12, 3, 8, np.inf).adjacency.toarray(), across)
    assert np.array_equal(
        layered(12, 2, 3, 8 / 3, 0, 0).adjacency.toarray(), layered_weights(12, 6, 2, 0, 0)
    )
    assert erdos_renyi(9, 8).edges == modular(9, 9, 8, 0.5).edges == modular(9, 1, 8, 3).edges == 36
    assert erdos_renyi(9, 0).edges == erdos_renyi(1, 0).edges == erdos_renyi(9, 1e-310).edges == 0


def test_modules_are_the_smallest_groups():
    for graph in modular(12, 6, 1, 1), hierarchical(12, (2, 3), 1, 1), layered(12, 6, 2, 1, 1, 1):
        assert np.array_equal(graph.modules, np.arange(12) // 2)
        assert graph.module_names == (0, 1, 2, 3, 4, 5)
    assert erdos_renyi(12, 1).modules is None


def test_very_many_modules_and_more_pairs_than_fit_32_bits():
    n, modules = 200_000, 20_000
    graph = modular(n, modules, 4, critical_ratio(n, modules), seed=0)
    i, j = graph.adjacency.nonzero()
    inside = graph.modules[i] == graph.modules[j]
    assert abs(graph.mean_degree - 4) < 4 * np.sqrt(2 * 4 / n)  # 4σ, as below
    assert abs(inside.mean() - 0.5) < 4 * np.sqrt(0.25 / graph.edges)
    assert abs(i[~inside].mean() / n - 0.5) < 4 * np.sqrt(1 / 12 / (~inside).sum())


def test_critical_ratio():
    assert critical_ratio(1024, 8) == 127 / 896


@pytest.mark.parametrize(("degree", "r"), [(200, 0.01), (1000, 50)])
def test_the_limits_in_the_message_are_feasible_and_tight(degree, r):
    with pytest.raises(ValueError, match="density above 1") as error:
        modular(1024, 8, degree, r)
    (_, most), (low, high) = np.array(
        re.findall(r"between (\S+) and ([^;]+)", str(error.value)), float
    )
    assert most == pytest.approx((127 + 896 * r) / max(r, 1), rel=1e-5)
    assert low == pytest.approx((degree - 127) / 896, rel=1e-5)
    assert high == pytest.approx(127 / (degree - 896) if degree > 896 else np.inf, rel=1e-5)
    for feasible in (most, r), (degree, low), (degree, high):
        modular(1024, 8, *feasible)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (modular, (1000, 7, 10, 0.1), "7 modules do not divide 1,000 nodes.*994 or 1,001"),
        (modular, (100, 0, 10, 0.1), "modules must be at least 1"),
        (modular, (100, 4, 100, 0.1), "between 0 and n − 1 = 99"),
        (modular, (100, 4, -1, 0.1), "degree must be at least 0"),
        (modular, (100, 4, 10, -0.1), "r must be at least 0"),
        (modular, (100, 4, 10, np.nan), "r must be at least 0"),
        (modular, (100, 4, 10, [0.1, 0.2]), "r must be a single number"),
        (erdos_renyi, (10.5, 2), "n must be a whole number"),
        (hierarchical, (100, (2, 4), 5, 0.5), "8 modules do not divide"),
        (hierarchical, (100, (), 5, 0.5), "at least one number"),
        (hierarchical, (100, (2, 0), 5, 0.5), r"modules\[1\] must be at least 1"),
        (layered, (100, 4, 2, 5, 0.5, 0.5), "2 layers do not divide 25 nodes"),
        (layered, (100, 4, 5, 5, 0.5, -1), "layer_ratio must be at least 0"),
        (layered, (100, 4, 5, 60, 0.5, 0), "bring layer_ratio closer to 1"),
        (critical_ratio, (100, 1), "modules must be at least 2"),
    ],
)
def test_bad_input(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)


def test_a_graph_too_big_for_memory_is_refused_at_once():
    with pytest.raises(MemoryError, match="lower degree"):
        modular(10**9, 10, 10**6, 0.5)
