"""Every public class pickles, copies and prints briefly."""

import copy
import dataclasses
import inspect
import pickle
from functools import cache

import numpy as np
import pytest
from scipy import sparse

import spinnet as sn
from referees import dense_couplings, random_couplings
from spinnet._caching import without_caches

XI = sn.random_patterns(3, 21, seed=1)
ROWS = sn.random_patterns(200, 6, seed=1) > 0
GRAPH = sn.graphs.modular(21, 3, 12, 0.7, seed=1)
NET = sn.Hopfield(XI)
GLASS = sn.Ising(random_couplings(12, 1), 0.1, names=list("abcdefghijkl"), offset=2)
MODELS = {
    "hebb": lambda: sn.Hopfield(XI),
    "hebb on a graph": lambda: sn.Hopfield(XI, graph=GRAPH),
    "pseudo-inverse": lambda: sn.Hopfield(XI, rule="pseudo-inverse"),
    "storkey": lambda: sn.Hopfield(XI, rule="storkey"),
    "lambda": lambda: sn.Hopfield(XI, rule=lambda xi, graph: (-NET.J, xi[0])),
    "damaged": lambda: sn.damage.blur(NET, 0.5, seed=1),
    "dense": lambda: sn.Ising(GLASS.J, 0.1, names=GLASS.names, offset=2),
    "sparse": lambda: sn.spin_glass(GRAPH, seed=1),
    "dense memory": lambda: sn.DenseMemory(XI),
    "k-pairwise": lambda: sn.KPairwise(GLASS.J, 0.1, np.arange(13) % 3),
}


@cache
def fit():
    found = sn.maxent.fit(ROWS, method="exact", seed=1)
    assert found.errors.J.shape == (6, 6)
    return found


@cache
def comparison():
    return sn.maxent.compare(fit(), seed=1)


T = np.linspace(0.1, 0.5, 100)
OTHERS = {
    sn.graphs.Graph: lambda: GRAPH,
    **{getattr(sn.rules, name): getattr(sn.rules, name) for name in sn.rules.__all__},
    sn.Relaxation: lambda: sn.relax(NET, XI, seed=1),
    sn.Run: lambda: sn.sample(NET, 0.5, 99, seed=1),
    sn.Tempering: lambda: sn.temper(NET, [1, 2], 99, seed=1),
    sn.Annealing: lambda: sn.anneal(NET, 3, 2, seed=1),
    sn.GroundState: lambda: sn.ground_state(NET, seed=1),
    sn.Passage: lambda: sn.first_passage(NET, 0.9, XI[0], 0.5, 20, replicas=3, seed=1),
    sn.Partition: lambda: sn.log_partition(NET, 5, sweeps=20, seed=1),
    sn.Estimate: lambda: sn.estimate(ROWS.ravel()),
    sn.exact.Solution: lambda: sn.exact.solve(GLASS, 1),
    sn.observables.Measurement: lambda: sn.observables.Measurement(T, T),
    sn.basins.Volume: lambda: sn.basins.volume(NET, 20, seed=1),
    sn.basins.Profile: lambda: sn.basins.profile(NET, [0.3, 1], 3, seed=1),
    sn.basins.Radius: lambda: sn.basins.radius(NET, 3, seed=1),
    sn.basins.Census: lambda: sn.basins.census(NET, 50, seed=1),
    sn.frustration.Index: lambda: sn.frustration.index(GLASS, seed=1),
    sn.frustration.Balance: lambda: sn.frustration.balance(sn.ferromagnet(GRAPH)),
    sn.frustration.Cycles: lambda: sn.frustration.triangles(GLASS),
    sn.maxent.Fit: fit,
    sn.maxent.errors.Errors: lambda: fit().errors,
    sn.maxent.data.Oddities: lambda: fit().oddities,
    sn.maxent.learning.Curve: lambda: fit().curve,
    sn.maxent.Comparison: comparison,
    sn.maxent.comparison.Match: lambda: comparison().triplets,
    sn.maxent.HeatCapacity: lambda: sn.maxent.heat_capacity(fit(), T, seed=1),
    sn.maxent.Measured: lambda: sn.maxent.Measured(1.5, 0.25),
    sn.theory.hopfield.State: lambda: sn.theory.hopfield.retrieval_state(0.01, 0.1),
    sn.theory.ising.State: lambda: sn.theory.ising.chain(T),
    sn.theory.sk.State: lambda: sn.theory.sk.state(T),
    sn.io.PatternSet: lambda: sn.io.PatternSet(XI, (3, 7), ("a", "b", "c")),
    sn.neural.Perceptron: lambda: sn.neural.Perceptron(seed=1).fit(ROWS, ROWS[:, 0]),
    sn.neural.MLP: lambda: sn.neural.MLP(3, epochs=2, seed=1).fit(ROWS, ROWS[:, 0]),
    sn.neural.HebbianNetwork: lambda: sn.neural.HebbianNetwork(seed=1).fit(ROWS),
    sn.neural.NoveltyFilter: lambda: sn.neural.NoveltyFilter().fit(ROWS),
    sn.neural.ThresholdNetwork: lambda: sn.neural.ThresholdNetwork.gate("xor"),
    sn.neural.STDP: lambda: sn.neural.STDP(20),
    sn.boltzmann.RBM: lambda: sn.boltzmann.RBM(3, epochs=1, seed=1).fit(ROWS),
    sn.boltzmann.BoltzmannMachine: lambda: sn.boltzmann.BoltzmannMachine(1, starts=1, seed=1).fit(
        ROWS[:, :3]
    ),
    sn.boltzmann.DeepBeliefNetwork: lambda: sn.boltzmann.DeepBeliefNetwork(
        (3, 2), epochs=1, seed=1
    ).fit(ROWS),
}


def copies(thing):
    pickled = [pickle.loads(pickle.dumps(thing, protocol)) for protocol in (4, 5)]
    return [*pickled, copy.copy(thing), copy.deepcopy(thing)]


def contents(thing):
    """Whatever a public name leads to, as plain containers."""
    if isinstance(thing, np.random.Generator):
        return thing.bit_generator.state
    if isinstance(thing, sn.graphs.Graph):
        return thing.adjacency.toarray(), thing.modules, thing.names
    if isinstance(thing, list | tuple):
        return list(map(contents, thing))
    if not type(thing).__module__.startswith("spinnet"):
        return thing
    names = [name for name in without_caches(thing) if not name.startswith("_")]
    return repr(thing), {name: contents(getattr(thing, name)) for name in names}


def public_classes():
    """Those that a public module lists or defines, and those that its functions return."""
    modules = [sn, *filter(inspect.ismodule, (getattr(sn, name) for name in sn.__all__))]
    for module in [*modules, *(getattr(sn.theory, name) for name in sn.theory.__all__)]:
        own = [k for k, v in vars(module).items() if inspect.getmodule(v) is module and k[0] != "_"]
        for name in getattr(module, "__all__", own):
            member = getattr(module, name)
            member = member.__annotations__.get("return") if inspect.isfunction(member) else member
            for kind in getattr(member, "__args__", [member]):
                ours = inspect.isclass(kind) and kind.__module__.startswith("spinnet")
                if ours and not issubclass(kind, Exception) and not inspect.isabstract(kind):
                    yield kind


def test_every_public_class_is_tried_here():
    tried, public = {*OTHERS, *(type(make()) for make in MODELS.values())}, set(public_classes())
    assert public - tried == set()
    assert {sn.Run, sn.theory.sk.State, sn.observables.Measurement} <= public


@pytest.mark.parametrize(
    ("kind", "make"), [*MODELS.items(), *OTHERS.items()], ids=lambda x: getattr(x, "__name__", x)
)
def test_it_pickles_copies_and_prints_briefly(kind, make):
    thing = make()
    assert isinstance(kind, str) or type(thing) is kind
    text = repr(thing)
    assert len(text) < 600 and text.count("\n") < 14 and " at 0x" not in text
    for twin in copies(thing):
        assert type(twin) is type(thing)
        np.testing.assert_equal(contents(twin), contents(thing))
        if dataclasses.is_dataclass(twin) and not hasattr(twin, "fit"):
            with pytest.raises(dataclasses.FrozenInstanceError):
                twin.seed = 0


@pytest.mark.parametrize("make", MODELS.values(), ids=MODELS)
def test_a_used_model_pickles_as_small_as_a_new_one_and_runs_alike(make):
    def arrays(model):
        model = getattr(model, "pairwise", model)
        found = [getattr(model, name) for name in ("J", "h", "patterns") if hasattr(model, name)]
        return [array.data if sparse.issparse(array) else array for array in found]

    model = make()
    size = len(pickle.dumps(model))
    run = sn.sample(model, 1, 20, seed=1)
    before = arrays(model)
    assert len(pickle.dumps(model)) <= size + 64  # the pickler's memo can differ
    for twin in copies(model):
        assert np.array_equal(sn.sample(twin, 1, 20, seed=1).energy, run.energy)
        np.testing.assert_equal(arrays(twin), before)
        assert not any(array.flags.writeable for array in arrays(twin))
        assert getattr(twin, "names", None) == getattr(model, "names", None)


def test_a_pickle_holds_no_couplings_that_it_can_do_without():
    net = sn.Hopfield(sn.random_patterns(5, 200, seed=1))
    size = dense_couplings(net).nbytes
    assert len(pickle.dumps(net)) < size / 50
    assert len(pickle.dumps(sn.damage.cut(net, 0.1, seed=1))) < 1.1 * size


def test_a_copy_can_learn_more_if_its_rule_can_be_pickled():
    whole = sn.Hopfield(XI, rule=outer_product)
    for twin in copies(sn.Hopfield(XI[:2], rule=outer_product)):
        assert np.array_equal(twin.extended(XI[2]).J, whole.J)


def outer_product(xi, graph):
    return xi.T @ xi - len(xi) * np.eye(xi.shape[1])
