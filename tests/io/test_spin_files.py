import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse

import spinnet as sn
from spinnet.cli import main

RASTER = np.random.default_rng(1).random((240, 5)) < [0.1, 0.3, 0.5, 0.7, 0.9]
SPINS = 2.0 * RASTER - 1
FRAME = pd.DataFrame(RASTER.astype(int), columns=list("vwxyz"))


def save_7_3(path, **variables):
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, value in variables.items():
            if sparse.issparse(value):
                group = file.create_group(name)
                group.update(data=value.data, ir=value.indices, jc=value.indptr)
                group.attrs["MATLAB_sparse"] = value.shape[0]
            else:
                file[name] = value.T


WRITERS = {
    "plain.txt": lambda path: np.savetxt(path, SPINS),
    "header.csv": lambda path: FRAME.to_csv(path, index=False),
    "index.tsv": lambda path: FRAME.to_csv(path, sep="\t"),
    "words.csv": lambda path: (FRAME > 0).to_csv(path, sep=";", index=False),
    "strings.dat": lambda path: np.savetxt(path, RASTER, "%d", delimiter=""),
    "array.npy": lambda path: np.save(path, RASTER),
    "several.npz": lambda path: np.savez(path, x=RASTER, t=np.arange(240), xy=np.full((5, 2), 7)),
    "sparse.npz": lambda path: sparse.save_npz(path, sparse.csr_array(RASTER)),
    "four.mat": lambda path: io.savemat(path, {"x": SPINS}, format="4"),
    "struct.mat": lambda path: io.savemat(path, {"run": {"x": RASTER, "dt": 0.02, "who": "me"}}),
    "sparse.mat": lambda path: io.savemat(path, {"x": sparse.csc_array(RASTER * 1.0)}),
    "new.mat": lambda path: save_7_3(path, x=RASTER.astype("u1"), dt=np.ones((1, 1))),
    "new_sparse.mat": lambda path: save_7_3(path, x=sparse.csc_array(RASTER * 1.0)),
    "repeats.mat": lambda path: save_7_3(path, x=SPINS.reshape(8, 30, 5).transpose(0, 2, 1)),
}


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_spins(name):
    WRITERS[name](name)
    spins = sn.io.read_spins(name)
    assert spins.dtype == np.float32 and np.array_equal(spins, SPINS)


@pytest.mark.parametrize("name", ["array.npy", "several.npz", "struct.mat", "new.mat"])
def test_a_file_cut_short_is_named(name, tmp_path):
    WRITERS[name](name)
    whole = (tmp_path / name).read_bytes()
    (tmp_path / name).write_bytes(whole[: len(whole) // 2])
    with pytest.raises(ValueError, match=f"{name}: it is cut short"):
        sn.io.read_spins(name)


def test_nothing_doubtful_is_guessed():
    np.savez("two.npz", first=RASTER, second=RASTER.T)
    with pytest.raises(ValueError, match=r"first \(240, 5\), second \(5, 240\).*variable="):
        sn.io.read_spins("two.npz")
    assert np.array_equal(sn.io.read_spins("two.npz", variable="second", axis=0), SPINS)
    np.save("few_repeats.npy", RASTER.reshape(2, 120, 5))
    with pytest.raises(ValueError, match="axis="):
        sn.io.read_spins("few_repeats.npy")
    assert np.array_equal(sn.io.read_spins("few_repeats.npy", axis=-1), SPINS)


def test_a_count_is_an_error_that_says_where(tmp_path):
    (tmp_path / "counts.csv").write_text("a,b\n0,1\n1,3\n")
    with pytest.raises(ValueError, match="line 3 has '3' for spin 2"):
        sn.io.read_spins("counts.csv")


def test_the_command_prints_the_verdict_and_writes_the_fit(capsys, tmp_path):
    np.save("raster.npy", RASTER.T)
    assert main(["fit", "raster.npy", "--axis", "0", "--first", "4"]) == 0
    assert "converged: z = " in capsys.readouterr().out
    assert (sn.io.load("fit.nc").model.J == sn.maxent.fit(RASTER[:, :4]).model.J).all()
    assert (tmp_path / "fit.png").read_bytes().startswith(b"\x89PNG")
    assert main(["fit", "raster.npy", "--axis", "2"]) == 2
    assert capsys.readouterr().err.count("\n") == 1


def test_the_command_still_draws_a_fit_whose_chains_do_not_mix(capsys, tmp_path, monkeypatch):
    monkeypatch.setattr(sn.maxent.mixing, "_MOST_KEPT", 0)
    monkeypatch.setattr(sn.maxent.mixing, "_TEMPERED_SWEEPS", [])
    np.save("raster.npy", np.tile(RASTER, (30, 7)))
    assert main(["fit", "raster.npy", "--method", "mean-field"]) == 0
    assert "captured: unknown, since the model's chains do not mix" in capsys.readouterr().out
    assert (tmp_path / "fit.png").read_bytes().startswith(b"\x89PNG")


def test_an_empty_last_column_is_not_dropped():
    FRAME.assign(z="").to_csv("raster.csv", index=False)
    with pytest.raises(ValueError, match=r"line 1 .* names 5 columns, but only 4 hold values"):
        sn.io.read_spins("raster.csv")


def test_numbers_of_units_and_a_date_are_headings(tmp_path):
    text = FRAME.set_axis([12, 40, 41, 77, 103], axis=1).to_csv(index=False)
    (tmp_path / "raster.csv").write_text("2024-05-01\n" + text)
    assert np.array_equal(sn.io.read_spins("raster.csv"), SPINS)


def test_sparse_files_cannot_claim_terabytes_or_point_outside_themselves():
    sparse.save_npz("huge.npz", sparse.coo_array(([1.0], ([0], [0])), (10**7, 10**7)))
    with pytest.raises(MemoryError, match=r"huge.npz: .*800,000.00 GB"):
        sn.io.read_spins("huge.npz")
    np.savez("bad.npz", format="csr", shape=(2, 2), data=[1], indices=[10**9], indptr=[0, 1, 1])
    with pytest.raises(ValueError, match="sparse matrix is damaged"):
        sn.io.read_spins("bad.npz")


def test_any_byte_but_zero_is_true(tmp_path):
    np.save(tmp_path / "raster.npy", np.array([[0, 255], [1, 0]], np.uint8).view(bool))
    assert sn.io.read_spins(tmp_path / "raster.npy").tolist() == [[-1, 1], [1, -1]]
