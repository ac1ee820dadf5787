"""The files in format_1 were written once, and must open for as long as spinnet exists."""

import errno
import subprocess
import sys
from datetime import date
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray as xr

import spinnet as sn

FOLDER = Path(__file__).with_name("format_1")


def test_a_model_of_format_1_opens():
    model = sn.io.load(FOLDER / "ising.nc")
    assert model.J.toarray().tolist() == [[0, 1, 0], [1, 0, -0.5], [0, -0.5, 0]]
    assert (model.h.tolist(), model.names, model.offset) == ([0.25, 0, 0], ("α", (0, 1), 7), 2)
    net = sn.io.load(FOLDER / "hopfield.nc")
    assert net.patterns.tolist() == [[1, 1, -1, -1], [1, -1, 1, -1]]
    assert net.rule == "dreaming(time=2)"


def test_a_run_of_format_1_opens_and_goes_on():
    run = sn.io.load(FOLDER / "run.nc")
    assert run.states.tolist() == [[1, -1, 1], [-1, -1, 1]]
    assert run.energy.tolist() == [[-1.75, 0.25], [-0.75, -1.25], [0.25, -1.25]]
    assert (run.T, run.seed, run.stream, run.history) == (1.5, 1, 1070444780902945030, None)
    assert sn.sample(sn.io.load(FOLDER / "ising.nc"), 1.5, 4, start=run).energy.shape == (4, 2)


def test_a_study_of_format_1_opens_with_or_without_spinnet():
    study = sn.io.load(FOLDER / "study.nc")
    assert study["q"].dims == ("alpha", "temperature", "sample")
    assert study["q"].sel(temperature=1.5, alpha=[0.1, 0.5]).values.tolist() == [[0.1], [0.5]]
    assert (study.attrs["study"], study.attrs["n"], study.attrs["seed"]) == ("phase_diagram", 20, 1)
    xr.testing.assert_equal(xr.load_dataset(FOLDER / "study.nc"), study)


@pytest.mark.parametrize("harm", ["flip a bit", "zero a stretch", "zero the rest", "cut"])
def test_damage_anywhere_is_noticed(harm, tmp_path):
    whole, path = (FOLDER / "run.nc").read_bytes(), tmp_path / "run.nc"
    for at in [*range(0, len(whole), 151), *range(len(whole) - 24, len(whole))]:
        size = {"flip a bit": 1, "zero a stretch": 64}.get(harm, len(whole))
        new = {"flip a bit": bytes([whole[at] ^ 1]), "cut": b""}.get(harm, bytes(size))
        content = (whole[:at] + new + whole[at + size :])[: len(whole)]
        if content != whole:
            path.write_bytes(content)
            with pytest.raises(ValueError, match=r"run\.nc .*damaged"):
                sn.io.load(path)


def test_a_file_that_another_program_has_changed_is_refused_for_what_it_is(tmp_path):
    path = tmp_path / "a.nc"
    xr.load_dataset(FOLDER / "ising.nc").to_netcdf(path)
    with pytest.raises(ValueError, match="another program has changed it"):
        sn.io.load(path)
    path.write_bytes((FOLDER / "ising.nc").read_bytes())
    with h5py.File(path, "r+") as file:
        file.attrs.update(spinnet_format=2, spinnet_version="7.1")
    with pytest.raises(ValueError, match=r"a\.nc has format 2, from spinnet 7\.1.*upgrade"):
        sn.io.load(path)


def test_a_whole_file_of_a_newer_format_is_refused_by_name(tmp_path, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr("spinnet.io.netcdf.FORMAT", 2)
        later.setattr("spinnet.io.netcdf.__version__", "7.1")
        sn.io.save(tmp_path / "a.nc", xr.Dataset())
    with pytest.raises(ValueError, match=r"a\.nc has format 2, from spinnet 7\.1.*upgrade"):
        sn.io.load(tmp_path / "a.nc")


@pytest.mark.parametrize("name", [date(2020, 1, 1), frozenset(), np.datetime64(1, "ns")])
def test_a_name_that_would_come_back_changed_is_not_saved(name, tmp_path):
    with pytest.raises(TypeError, match="cannot be saved as a name"):
        sn.io.save(tmp_path / "a.nc", sn.Ising([[0]], names=[name]))


FULL_DISK = """
import resource, sys, numpy, xarray, spinnet
big = xarray.Dataset({f"x{k}": ("k", numpy.ones(5000)) for k in range(20)})
save = spinnet.io.save
resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
try:
    save(sys.argv[1], big)
except OSError as error:
    print(error.errno, error.filename)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size")
def test_a_full_disk_is_an_error_and_leaves_the_old_file(tmp_path):
    path, old = tmp_path / "a.nc", (FOLDER / "run.nc").read_bytes()
    path.write_bytes(old)
    command = [sys.executable, "-c", FULL_DISK, path]
    child = subprocess.run(command, capture_output=True, text=True)
    assert (child.returncode, child.stdout, child.stderr) == (0, f"{errno.EFBIG} {path}\n", "")
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == old
