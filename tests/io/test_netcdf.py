import dataclasses

import numpy as np
import pytest
import xarray as xr

import spinnet as sn
from referees import dense_couplings, random_couplings

NET = sn.Hopfield(sn.random_patterns(3, 21, seed=1))
GRAPH = sn.graphs.modular(21, 3, 12, 0.7, seed=1)


@pytest.fixture
def round_trip(tmp_path):
    def save_and_load(thing):
        sn.io.save(tmp_path / "new folder" / "α.nc", thing)
        return sn.io.load(tmp_path / "new folder" / "α.nc")

    return save_and_load


@pytest.mark.parametrize(
    "model",
    [
        NET,
        sn.Hopfield(NET.patterns, rule="pseudo-inverse"),
        sn.Hopfield(NET.patterns, rule=sn.rules.dreaming(time=np.inf)),
        sn.Hopfield(NET.patterns, rule=sn.rules.covariance(activity=0.3), graph=GRAPH),
        sn.Hopfield(NET.patterns, rule=sn.rules.perceptron(margin=0.2), graph=GRAPH),
        sn.Hopfield(NET.patterns, rule=lambda xi, graph: (-NET.J, xi[0])),
        sn.damage.blur(NET, 0.5, seed=1),
        sn.Ising(random_couplings(5, 1).astype(np.float32), h=np.arange(5)),
        sn.Ising.from_edges([0, 1], [1, 3], [0.1, -2], n=6),
        sn.Ising.from_edges([], [], [], h=[1.5]),
        sn.Ising.from_qubo({("a", (0, 1)): 3, (7, 7): -1}),
    ],
    ids=repr,
)
def test_a_model_comes_back_whole(model, round_trip):
    loaded = round_trip(model)
    assert (repr(loaded), type(loaded.J), loaded.J.dtype) == (
        repr(model),
        type(model.J),
        model.J.dtype,
    )
    assert np.array_equal(dense_couplings(loaded), dense_couplings(model))
    assert np.array_equal(loaded.h, model.h)
    assert (loaded.names, loaded.offset) == (model.names, model.offset)


def test_a_graph_keeps_its_names_and_modules(round_trip):
    names = [("row", (0, 1)), 7, "007"]
    graph = sn.graphs.Graph([[0, 2, 0], [1, 0, 0], [0, -1, 0]], ["b", "b", "a"], names)
    loaded = round_trip(graph)
    assert (loaded.names, loaded.module_names, loaded.directed) == (graph.names, ("a", "b"), True)
    assert loaded.modules.tolist() == [1, 1, 0]
    assert (loaded.adjacency != graph.adjacency).nnz == 0


def test_a_circuit_keeps_its_truth_table(round_trip):
    inputs, outputs = round_trip(sn.neural.ThresholdNetwork.gate("xor", 3)).truth_table()
    assert np.array_equal(outputs[:, 0], inputs.sum(axis=1) % 2)


def test_a_loaded_network_remembers_how_it_learned(round_trip):
    hard = sn.Hopfield(NET.patterns, rule=sn.rules.perceptron(margin=9), graph=GRAPH, warn=False)
    assert round_trip(hard).shortfall == hard.shortfall is not None
    assert np.array_equal(round_trip(hard).graph.modules, GRAPH.modules)
    longer = round_trip(sn.Hopfield(NET.patterns[:2], rule="storkey")).extended(NET.patterns[2])
    assert np.array_equal(longer.J, sn.Hopfield(NET.patterns, rule="storkey").J)
    dense = round_trip(sn.DenseMemory(NET.patterns, degree=5))
    assert dense.degree == 5 and np.array_equal(dense.patterns, NET.patterns)


@pytest.mark.parametrize(
    "make",
    [
        lambda: sn.temper(NET, [1, 2], 3, record=["history", "link_overlap"], waves=NET.patterns),
        lambda: sn.temper(NET, 1, 0, replicas=1),
        lambda: sn.anneal(NET, 3, 2),
        lambda: sn.ground_state(NET),
        lambda: sn.first_passage(NET, 0.9, NET.patterns[0], 0.5, 20, replicas=3),
        lambda: sn.basins.volume(NET, 20, clamp=np.arange(21) < 2),
        lambda: sn.basins.volume(sn.Hopfield(NET.patterns, graph=GRAPH), 20, T=0.1),
        lambda: sn.basins.profile(NET, [0.3, 1], 3),
        lambda: sn.basins.radius(NET, 3),
        lambda: sn.basins.census(NET, 50),
        lambda: sn.basins.census(sn.Ising(NET.J), 5, max_sweeps=0, seed=1),
        lambda: sn.sample(NET, 0.5, 6, replicas=2, record=("overlaps", "history"), seed=2**100),
        lambda: sn.sample(NET, np.inf, 0),
        lambda: sn.relax(NET, NET.patterns[0]),
        lambda: sn.exact.solve(sn.Ising(random_couplings(4, 1)), 0),
        lambda: sn.neural.STDP(20, a_minus=0.02, pairing="nearest"),
        lambda: sn.relax(NET, np.ones((2, 3, 21)), dtype=np.int8),
    ],
)
def test_a_result_comes_back_whole(make, round_trip):
    result = make()
    for name, value in dataclasses.asdict(round_trip(result)).items():
        assert type(value) is type(getattr(result, name))
        np.testing.assert_array_equal(value, getattr(result, name), strict=True)


def test_a_loaded_run_goes_on_as_the_original(round_trip):
    run = sn.sample(NET, 0.9, 10)
    assert np.array_equal(
        *(sn.sample(NET, 0.9, 10, start=r).energy for r in (run, round_trip(run)))
    )


@pytest.mark.parametrize(
    "make",
    [
        lambda: sn.studies.phase_diagram(50, 0.1, [0, np.inf], 2),
        lambda: sn.studies.capacity(50, 0, 1),
        lambda: sn.studies.ferromagnet(3, 2, 1, 10),
        lambda: sn.studies.sherrington_kirkpatrick(5, -1, [1, 2], 1, 4),
        lambda: sn.studies.basins(30, 0.1, 1, starts=5, trials=2),
        lambda: sn.studies.modularity(32, (2, 2), 6, [0, 0.5], 2, 1, 5, T=[0, 0.1]),
        lambda: sn.studies.damage("clip", 1, 30, 0.1, 1),
        lambda: sn.studies.recall(NET.patterns).assign_attrs(kind=None, note={"by": ["é", True]}),
        lambda: sn.scan(lambda rng, a, b: {"x": b}, {"a": ["NA", "007", ""], "b": [True, False]}),
    ],
)
def test_a_study_comes_back_whole(make, round_trip):
    result = make()
    xr.testing.assert_identical(round_trip(round_trip(result)), result)


def test_a_failed_save_keeps_the_old_file(tmp_path):
    sn.io.save(tmp_path / "a.nc", NET)
    with pytest.raises(ValueError, match="serialize"):
        sn.io.save(tmp_path / "a.nc", xr.Dataset({"x": ("k", [print])}))
    assert [path.name for path in tmp_path.iterdir()] == ["a.nc"]
    assert np.array_equal(sn.io.load(tmp_path / "a.nc").patterns, NET.patterns)


def test_foreign_damaged_and_newer_files_are_refused(tmp_path):
    path = tmp_path / "a.nc"
    sn.io.save(path, NET)
    whole, plain = path.read_bytes(), xr.load_dataset(path)
    plain.assign_attrs(spinnet_format=99).to_netcdf(path)
    with pytest.raises(ValueError, match=r"format 99.*upgrade"):
        sn.io.load(path)
    plain.drop_attrs().to_netcdf(path)
    with pytest.raises(ValueError, match="not written by spinnet"):
        sn.io.load(path)
    for content in (b"", b"0 1 1\n", whole[: len(whole) // 2]):
        path.write_bytes(content)
        with pytest.raises(ValueError, match="not a NetCDF-4 file"):
            sn.io.load(path)
