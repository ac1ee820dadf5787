import itertools

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import spinnet as sn
from referees import all_states, energies, random_couplings
from spinnet import frustration
from spinnet.cli import main
from spinnet.frustration import optimum
from spinnet.frustration.bonds import signed_bonds
from spinnet.frustration.inequalities import packing_bound, violated_cycles
from spinnet.frustration.proof import Proof
from spinnet.frustration.reduction import reduce

STATES = all_states(13)[: 2**12]
# Three friends, their three enemies, and a friendship across the divide.
FEUD = "$a,b$,1\nb$,c,1\n$a,c,1\n$a,007,-1\nb$,007,-1\nc,007,1\n007,NA,1\n$x^$,NA,1\n$a,NA,-1\n"


def least_cost(J, states=STATES):
    return round((abs(J).sum() - ((states @ J) * states).sum(axis=1).max()) / 4)


def check_witness(result, J):
    broken = np.argwhere(np.triu(J * np.outer(result.state, result.state)) < 0)
    assert sorted(result.unsatisfied.tolist()) == broken.tolist()
    assert (result.value, result.bonds) == (len(broken), np.count_nonzero(J) // 2)


@pytest.fixture
def no_guess(monkeypatch):
    """Annealing alone solves small cases, and would hide a false proof."""
    monkeypatch.setattr(optimum, "_first_guess", lambda model, *_: np.ones(model.n))


@pytest.mark.parametrize("enumerable", [0, 13])
@pytest.mark.parametrize("density", [0, 0.2, 0.35, 0.6, 1])
def test_the_index_agrees_with_enumeration(density, enumerable, no_guess, monkeypatch):
    monkeypatch.setattr(optimum, "_ENUMERABLE", enumerable)
    for seed in range(8):
        J = random_couplings(13, seed, density=density)
        result = frustration.index(sn.Ising(J, h=5), time_limit=np.inf, seed=seed)
        assert result.proven and result.value == least_cost(np.sign(J))
        check_witness(result, J)


@pytest.mark.parametrize("seed", range(6))
def test_each_stage_is_right_alone(seed):
    J = random_couplings(13, seed, [-1, 1], 0.6)
    bonds, least = signed_bonds(sn.Ising(J), "a test"), least_cost(J)
    cut, branched = Proof(bonds, np.ones(13)), Proof(bonds, np.ones(13))
    cut.cut(np.random.default_rng(seed), np.inf)
    assert least - 2 <= cut.bound <= least <= cut.value
    branched.branch(np.inf)
    assert branched.bound == branched.value == least


def test_cycles_bound_the_index_without_the_solver():
    J = random_couplings(13, 0, [-1, 1], 0.6)
    bonds = signed_bonds(sn.Ising(J), "a test")
    x, rng = np.zeros(len(bonds)), np.random.default_rng(0)
    cycles = violated_cycles(bonds, x, np.ones(13), rng, np.inf)
    assert (cycles @ np.transpose([bonds.unsatisfied(state) for state in STATES]) >= 1).all()
    assert 1 < packing_bound(cycles, x + 1) <= least_cost(J)


def test_the_reduction_keeps_the_optimum():
    sizes = []
    for seed in range(40):
        J = random_couplings(13, seed, [-1, 1], 0.3)
        bonds = signed_bonds(sn.Ising(J), "a test")
        core, expand = reduce(bonds, np.inf)
        states = all_states(core.n)
        best = states[energies(core.matrix(core.J).toarray(), np.zeros(core.n), states).argmin()]
        assert bonds.cost(expand @ best) == least_cost(J)
        sizes.append(len(core))
    assert min(sizes) == 0 and max(sizes) > 10


def test_a_planar_glass_agrees_with_the_matching_of_its_frustrated_plaquettes(no_guess):
    L, rng = 12, np.random.default_rng(0)
    upper = np.triu(sn.graphs.lattice((L, L), periodic=False).adjacency.toarray())
    upper *= rng.choice([-1, 1], upper.shape)
    J, strings = upper + upper.T, nx.Graph()
    corners = np.array([0, 1, L + 1, L])
    squares = [
        (r, c)
        for r, c in np.ndindex(L - 1, L - 1)
        if J[r * L + c + corners, r * L + c + np.roll(corners, 1)].prod() < 0
    ]
    # A string of unsatisfied bonds ends on another frustrated square, or on the rim.
    for a, b in itertools.combinations(squares, 2):
        strings.add_edge(a, b, weight=abs(np.subtract(a, b)).sum())
        strings.add_edge(("rim", a), ("rim", b), weight=0)
    for a in squares:
        strings.add_edge(a, ("rim", a), weight=min(1 + min(a), L - 1 - max(a)))
    least = sum(strings.edges[pair]["weight"] for pair in nx.min_weight_matching(strings))
    result = frustration.index(sn.Ising(J), time_limit=np.inf, seed=0)
    assert result.proven and result.value == least


def test_components_add_up_and_a_seed_fixes_the_state():
    parts = [random_couplings(13, seed, [-1, 1], 0.5) for seed in range(3)]
    ring = -sn.graphs.lattice(1001).adjacency
    model = sn.Ising(sparse.block_diag([*parts, ring, np.zeros((1, 1)), 1 - np.eye(5)], "csr"))
    result, again = (frustration.index(model, time_limit=np.inf, seed=1, threads=k) for k in (1, 2))
    assert result.proven and result.value == sum(map(least_cost, parts)) + 1
    assert (result.state == again.state).all()


def test_one_spin():
    result = frustration.index(sn.Ising([[0]]))
    assert (result.value, result.proven, result.state.tolist()) == (0, True, [1])
    assert result.unsatisfied.shape == (0, 2)


@pytest.mark.parametrize("time_limit", [0, 0.3])
def test_an_unfinished_proof_says_so(time_limit):
    J = random_couplings(120, 0, [-1, 1])
    result = frustration.index(sn.Ising(J), time_limit=time_limit, seed=0)
    assert not result.proven and 0 <= result.lower_bound < result.value
    assert result.value < (7140 - 0.68 * 120**1.5) / 2  # E/n is near −0.73√n
    check_witness(result, J)


def test_the_search_takes_over_from_an_unfinished_proof(no_guess, monkeypatch):
    monkeypatch.setattr(Proof, "branch", lambda *_: None)
    monkeypatch.setattr(Proof, "cut", lambda proof, *_: proof.raise_bound(2 * 190))
    J = np.eye(40) - 1
    result = frustration.index(sn.Ising(J), time_limit=np.inf, seed=0)
    assert result.proven and result.value == 2 * 190  # the bonds within two equal camps


def test_a_small_dense_network_is_proven():
    result = frustration.index(sn.Ising(np.eye(20) - 1), time_limit=np.inf, seed=0)
    assert result.proven and result.value == 2 * 45


def test_the_best_known_cut_of_g11_is_proven(data_folder):
    model = sn.io.read_couplings(data_folder / "G11.txt", maxcut=True)
    result = frustration.index(model, time_limit=np.inf, seed=0)
    assert result.proven and (model.J < 0).sum() // 2 - result.value == 564


def test_the_tribes(data_folder):
    model = sn.io.read_couplings(data_folder / "out.ucidata-gama")
    result = frustration.index(model, seed=0)
    assert (result.value, result.proven) == (7, True)
    assert least_cost(model.J.toarray(), all_states(16)) == 7


def test_results_are_saved(tmp_path):
    model = sn.Ising(random_couplings(6, 0))
    for tool, thing in itertools.product(
        [frustration.index, frustration.balance, frustration.triangles],
        [model, sn.Ising(abs(model.J))],
    ):
        sn.io.save(tmp_path / "result.nc", result := tool(thing))
        np.testing.assert_equal(vars(sn.io.load(tmp_path / "result.nc")), vars(result))


def test_the_plot_parts_the_camps_and_keeps_names_as_text():
    model, names = sn.Ising(random_couplings(5, 0)), ["$x^$", "007", "a_b", 4, (1, 2)]
    result = frustration.index(model, seed=0)
    ax = sn.plot.camps(model, result, names=names)
    ax.figure.canvas.draw()
    assert [text.get_text() for text in ax.texts] == list(map(str, names))
    assert [text.get_position()[0] < 0 for text in ax.texts] == (result.state > 0).tolist()
    heavy = [lines for lines in ax.collections if "unsatisfied" in lines.get_label()]
    assert sum(len(lines.get_segments()) for lines in heavy) == result.value > 0
    with pytest.raises(ValueError, match="belong together"):
        sn.plot.camps(model, result, names=names[1:])
    with pytest.raises(ValueError, match="two camps"):
        sn.plot.camps(model, frustration.balance(model))


def test_the_command(tmp_path, capsys):
    (tmp_path / "feud.csv").write_text(FEUD)
    command = ["frustration", str(tmp_path / "feud.csv"), "--out", str(tmp_path / "feud")]
    assert main(command) == 0
    printed = capsys.readouterr().out
    assert "frustration index 1, proven\ncamp 1 (3): $a, b$, c\n" in printed
    assert "unsatisfied (1): c -- 007\n" in printed
    assert sn.io.load(tmp_path / "feud.nc").value == 1 and (tmp_path / "feud.png").exists()

    (tmp_path / "feud.csv").write_text("x y\na b")
    assert main(command) == 2
    assert capsys.readouterr().err.endswith("pass --header or --no-header\n")
    assert main([*command, "--header"]) == 0
