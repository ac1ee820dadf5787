"""Energies agree state by state with dimod's own, and with sums written out here."""

import subprocess
import sys
from datetime import date

import dimod
import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import spinnet as sn
from referees import all_states, dense_couplings, random_couplings
from spinnet.graphs import Graph

NAMES = ("b", (0, 1), frozenset({2}), 0, date(2020, 1, 1))
SPINS = all_states(5).astype(int)
BITS = (SPINS + 1) // 2
J, H = random_couplings(5, 1), np.array([0.3, 0, -1, 0.25, 2])
MODELS = [
    sn.Ising(J, H, names=NAMES, offset=-1.5),
    sn.Ising(J.astype(np.float32), H.astype(np.float32), names=[3, 4, 1, 2, 7]),
    sn.Ising.from_edges([0, 1], [1, 3], [0.1, -2], n=5),
    sn.Ising.from_edges([], [], [], h=H),
    sn.Hopfield(SPINS[[3, 9, 20]], rule="covariance"),
    sn.Hopfield(SPINS[[3, 9]], graph=Graph(nx.cycle_graph(NAMES), modules=list("xxyyz"))),
]


def total(model):
    return model.energy(SPINS) + model.offset


def assert_agree(found, expected):
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_a_model_keeps_its_energies_in_every_form(model):
    names = list(model.names)
    assert_agree(model.to_dimod().energies((SPINS, names)), total(model))
    assert_agree(model.to_dimod(dimod.BINARY).energies((BITS, names)), total(model))
    Q, constant = model.to_qubo()
    assert (
        sparse.issparse(Q) == sparse.issparse(model.J)
        and sparse.tril(sparse.coo_array(Q), -1).nnz == 0
    )
    assert_agree(np.sum(BITS @ Q * BITS, axis=1) + constant, total(model))
    bqm = dimod.BinaryQuadraticModel.from_qubo(*model.to_qubo(as_dict=True))
    assert_agree(bqm.energies((BITS, names)), total(model))
    for back in (
        sn.Ising.from_networkx(model.to_networkx()),
        sn.Ising.from_dimod(model.to_dimod()),
        sn.Ising.from_dimod(model.to_dimod("BINARY")),
        sn.Ising.from_qubo(*model.to_qubo(as_dict=True)),
    ):
        assert list(back.names) == names
        assert_agree(dense_couplings(back), dense_couplings(model))
        assert_agree(total(back), total(model))


@pytest.mark.parametrize("dtype", [np.float64, np.float32, object])
@pytest.mark.parametrize(("vartype", "states"), [("SPIN", SPINS), ("BINARY", BITS)])
def test_a_dimod_model_keeps_its_energies_and_labels(vartype, states, dtype):
    linear = dict(zip(NAMES, [0.5, 0, -1, 0.25, 2], strict=True))
    quadratic = {(NAMES[0], NAMES[1]): 1.5, (NAMES[3], NAMES[0]): -2, (NAMES[1], NAMES[2]): 0.75}
    bqm = dimod.BinaryQuadraticModel(linear, quadratic, 7.125, vartype, dtype=dtype)
    model = sn.Ising.from_dimod(bqm)
    assert set(model.names) == set(NAMES)
    assert_agree(total(model), bqm.energies((states, model.names)).astype(float))
    for view in bqm.spin, bqm.binary:
        assert_agree(total(sn.Ising.from_dimod(view)), total(model))


def test_variables_that_are_numbered_from_zero_are_the_spins_of_those_numbers():
    Q = {(4, 2): 1, (2, 4): 2, (0, 0): -1, (3, 1): 5}
    expected = 3 * BITS[:, 2] * BITS[:, 4] - BITS[:, 0] + 5 * BITS[:, 1] * BITS[:, 3] + 2
    assert_agree(total(sn.Ising.from_qubo(Q, 2)), expected)
    assert_agree(total(sn.Ising.from_dimod(dimod.BQM.from_qubo(Q, 2))), expected)


@pytest.mark.parametrize("form", [np.asarray, np.ndarray.tolist, np.matrix, sparse.coo_matrix])
@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.float32, bool])
@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_any_square_matrix_is_a_qubo(form, dtype):
    Q = np.random.default_rng(1).integers(-128, 128, (5, 5)).astype(dtype)
    expected = np.einsum("si,ij,sj->s", BITS, Q.astype(float), BITS) + 0.5
    assert_agree(total(sn.Ising.from_qubo(form(Q), 0.5)), expected)


def test_parallel_edges_add_up_and_a_loop_is_a_constant():
    a, b, c, d, _ = NAMES
    G = nx.MultiGraph()
    G.add_nodes_from(NAMES)
    G.add_weighted_edges_from([(a, b, 2), (b, a, -0.5), (c, c, 3), (d, b, -1)], "J")
    G.nodes[d]["field"] = 0.25
    s = dict(zip(NAMES, SPINS.T, strict=True))
    expected = -sum(w * s[u] * s[v] for u, v, w in G.edges(data="J")) - 0.25 * s[d]
    assert_agree(total(sn.Ising.from_networkx(G, weight="J", field="field")), expected)
    assert sn.Ising.from_networkx(nx.DiGraph([(0, 1), (1, 0)])).energy([1, 1]) == -1


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_a_graph_goes_to_networkx_and_back(kind):
    G = kind()
    G.add_nodes_from((name, {"module": "uuvvw"[k]}) for k, name in enumerate(NAMES))
    G.add_weighted_edges_from([(NAMES[2], NAMES[0], -0.1), (NAMES[0], NAMES[1], 2)])
    back = Graph(G).to_networkx()
    assert type(back) is kind and list(back) == list(G) and nx.utils.graphs_equal(back, G)
    assert Graph.from_networkx(G, module=None).modules is None
    assert not Graph.from_networkx(G, weight=None).weighted


def test_a_model_that_is_made_from_another_or_from_a_graph_keeps_the_names():
    G, model = nx.cycle_graph(NAMES), MODELS[0]
    assert sn.ferromagnet(G).names == sn.spin_glass(G, seed=1).names == NAMES
    for made in sn.damage.cut(model, 0.5, seed=1), sn.frustration.gauge(model, SPINS[3]):
        assert (made.names, made.offset) == (NAMES, -1.5)


def test_a_network_gives_networkx_its_couplings_and_its_graphs_modules():
    G = MODELS[-1].to_networkx()
    assert dict(G.nodes(data="module")) == dict(zip(NAMES, "xxyyz", strict=True))
    assert np.array_equal(nx.to_numpy_array(G), dense_couplings(MODELS[-1]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sn.Ising.from_networkx(nx.DiGraph([(0, 1)])), "directed"),
        (lambda: sn.Ising.from_networkx(nx.Graph()), "no nodes"),
        (lambda: sn.Ising.from_networkx(nx.path_graph(2), weight="J"), "no attribute 'J'"),
        (lambda: sn.Ising.from_networkx(nx.path_graph(2), field="B"), "attribute 'B'"),
        (lambda: sn.Ising.from_networkx(J), "expected a networkx graph"),
        (lambda: sn.Ising.from_dimod(dimod.BQM("SPIN")), "no variables"),
        (lambda: sn.Ising.from_dimod(dimod.QuadraticModel()), "not a QuadraticModel"),
        (lambda: sn.Ising.from_qubo({}), "no variables"),
        (lambda: sn.Ising.from_qubo({"ab": 1}), "must be pairs"),
        (lambda: sn.Ising.from_qubo({(0, 1): np.nan}), "must be finite"),
        (lambda: sn.Ising.from_qubo([[np.inf]]), "must be finite"),
        (lambda: sn.Ising.from_qubo([[1]], np.nan), "offset must be finite"),
        (lambda: sn.Ising.from_qubo(np.ones((2, 3))), "square"),
        (lambda: sn.Ising.from_qubo(MODELS[0].to_qubo()), "two arguments"),
        (lambda: sn.Ising(nx.path_graph(2)), "from_networkx"),
        (lambda: sn.Ising(MODELS[0].to_dimod()), "from_dimod"),
        (lambda: sn.Ising(J, names=list("abcda")), "must all differ"),
        (lambda: MODELS[0].to_dimod("INTEGER"), "unknown vartype"),
        (sn.DenseMemory(SPINS[0]).to_dimod, "pairwise.*DenseMemory"),
        (sn.DenseMemory(SPINS[0]).to_networkx, "pairwise.*DenseMemory"),
        (sn.KPairwise(J, H, np.arange(6)).to_qubo, "pairwise.*KPairwise"),
    ],
)
def test_what_has_no_counterpart_is_refused(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_a_qubo_needs_neither_library():
    code = (
        "import sys; sys.modules.update(dimod=None, networkx=None); import spinnet as sn;"
        "assert sn.Ising.from_qubo({(0, 1): 4}).to_qubo()[0][0, 1] == 4"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
