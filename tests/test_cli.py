import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from PIL import Image

import spinnet as sn
from spinnet.cli import main

PICTURES = sn.random_patterns(3, 240, activity=0.15, seed=1).reshape(3, 12, 20)


@pytest.fixture(autouse=True)
def pictures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, picture in zip("abc", PICTURES, strict=True):
        Image.fromarray(picture > 0).save(f"{name}.png")
    Image.fromarray(sn.corrupt(PICTURES[1], 0.1, seed=1) > 0).save("cue.png")
    Image.fromarray(PICTURES[0].T > 0).save("tall.png")
    np.savetxt("g.csv", sn.random_patterns(30, 30, seed=1) > 0, "%d", ",")


def spinnet(line):
    return main(line.split())


def test_phase_diagram_writes_what_the_library_gives(capsys):
    assert spinnet("phase-diagram -n 100 --alpha 0.02:0.1:3 -T 0 1 --seed 1 --out out/v1.2") == 0
    expected = sn.studies.phase_diagram(100, [0.02, 0.06, 0.1], [0, 1], seed=1)
    xr.testing.assert_identical(sn.io.load("out/v1.2.nc"), expected)
    assert Path("out/v1.2.png").read_bytes().startswith(b"\x89PNG")
    assert f"{float(expected['overlap'][2, 1].mean()):.3f}" in capsys.readouterr().out


def test_capacity_prints_theory_and_never_overwrites_unasked(capsys):
    for seed in (1, 2):
        assert spinnet(f"capacity -n 50 100 -T 0.5 --samples 2 --seed {seed}") == 0
    assert "0.0588" in capsys.readouterr().out
    assert [sn.io.load(f"{stem}.nc").attrs["seed"] for stem in ("capacity", "capacity-2")] == [1, 2]


def test_modularity_writes_what_the_library_gives(capsys):
    assert (
        spinnet("modularity -n 64 --modules 2 2 --degree 9 -r 0 1 -p 2 -T 0 1 --samples 2 --seed 1")
        == 0
    )
    expected = sn.studies.modularity(64, (2, 2), 9, [0, 1], 2, 2, T=[0, 1], seed=1)
    xr.testing.assert_identical(sn.io.load("modularity.nc"), expected)
    assert f"{float(expected['v_global'][0, 1, 0].mean()):.3f}" in capsys.readouterr().out


def test_basins_takes_a_users_graph_and_several_rules():
    assert (
        spinnet("basins --graph g.csv --symmetrize --rule hebb storkey --samples 1 --seed 1") == 0
    )
    graph = sn.io.read_graph("g.csv").symmetrized()
    expected = sn.studies.basins(samples=1, rule=["hebb", "storkey"], graph=graph, seed=1)
    xr.testing.assert_identical(sn.io.load("basins.nc"), expected)


def test_spin_glass_marks_what_has_not_equilibrated(capsys):
    assert spinnet("spin-glass -L 3 4 -T 0.2 3 --sweeps 64 --samples 40 --seed 1") == 0
    expected = sn.studies.edwards_anderson([3, 4], [0.2, 3], 40, 64, seed=1)
    xr.testing.assert_identical(sn.io.load("spin-glass.nc"), expected)
    assert "* not shown to be in equilibrium" in capsys.readouterr().out


def test_ground_state_finds_the_largest_cut(capsys):
    Path("ring.txt").write_text(
        "5 5\n" + "".join(f"{k + 1} {(k + 1) % 5 + 1} 3\n" for k in range(5))
    )
    assert spinnet("ground-state ring.txt --maxcut") == 0
    assert ", proven\ncut 12\n" in capsys.readouterr().out
    assert sn.io.load("ground-state.nc").energy == -9


def test_recall_picks_a_rule_that_holds_pictures(capsys):
    assert spinnet("recall a.png b.png c.png --seed 1 --out r.png") == 0
    assert "pseudo-inverse rule holds 3 of 3" in capsys.readouterr().out
    assert np.array_equal(sn.io.load("r.nc")["recalled"], PICTURES.reshape(3, -1))


def test_recall_takes_cues_and_a_selection():
    assert spinnet("recall a.png b.png c.png --select 2-3 --cue cue.png -T 0.05 --seed 1") == 0
    result = sn.io.load("recall.nc")
    assert result["name"].values.tolist() == ["b", "c"]
    assert np.array_equal(result["recalled"][0], PICTURES[1].ravel())


def test_recall_takes_the_first_ten_of_mnist(data_folder, capsys):
    assert main(["recall", str(data_folder / "t10k-images-idx3-ubyte.gz"), "--seed", "1"]) == 0
    assert "10 of 10 came back exactly" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "required: COMMAND"),
        ("phase-diagram --temp 1", "unrecognized arguments"),
        ("phase-diagram -T -1", "T must be at least 0"),
        ("phase-diagram -T 0,5", "neither a number"),
        ("phase-diagram -n 1000000000", "GB"),
        ("capacity --rule oja", "unknown rule"),
        ("capacity --out a.png/x", "cannot write"),
        ("basins --graph g.csv", "add --symmetrize"),
        ("basins --graph g.csv --symmetrize -n 40", "30 nodes, but there are 40 spins"),
        ("basins --graph g.csv --symmetrize --rule dreaming", "not defined on a graph"),
        ("modularity --modules 7", "do not divide"),
        ("recall missing.png", "missing.png"),
        ("recall a.png tall.png", "same size"),
        ("recall a.png --cue tall.png", "same size"),
        ("recall a.png --noise 15", "write 15% as 0.15"),
        ("recall a.png --select 2", "only 1"),
        ("recall a.png b.png --out b", "overwrite the input"),
        ("recall . --out b", "overwrite the input"),
    ],
)
def test_a_mistake_gives_one_line_and_writes_nothing(line, message, capsys):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert spinnet(line) == 2
    error = capsys.readouterr().err
    assert message in error
    assert error.count("\n") == 1
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_package_runs_as_a_module():
    assert "phase-diagram" in subprocess.check_output(
        [sys.executable, "-m", "spinnet", "-h"], text=True
    )
