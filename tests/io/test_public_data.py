"""Every public file, against a plain reading that was told its layout."""

import gzip

import numpy as np
import pandas as pd
import pytest
from scipy import io

import spinnet as sn


def lists(path):
    i, j, w = np.loadtxt(path, int, "%", skiprows=1, unpack=True)
    J = np.zeros((max(*i, *j),) * 2)
    np.add.at(J, (i - 1, j - 1), w)
    return sn.io.read_couplings(path).J.toarray(), J + J.T


def ratings(path):
    i, j, w, _ = np.loadtxt(path, int, delimiter=",", unpack=True)
    adjacency = sn.io.read_graph(path).adjacency
    return [adjacency.nnz, *adjacency[i - 1, j - 1]], [len(w), *w]


def worm(path):
    table = pd.read_csv(path)
    ends = table[["Source", "Target"]].map(str.strip)
    graph = sn.io.read_graph(path)
    weight = table["Weight"][ends["Source"] != ends["Target"]].sum() * 1.0
    return [*graph.names, graph.adjacency.sum()], [*pd.unique(ends.to_numpy().ravel()), weight]


def areas(path):
    graph = sn.io.read_graph(path.with_name("Cat53_cortex.txt"), modules=path)
    found = np.column_stack([graph.names, np.take(graph.module_names, graph.modules)])
    return found, np.loadtxt(path, str, usecols=(1, 2))


def digits(path):
    pixels = np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8, offset=16)
    return sn.io.read_patterns(path).patterns > 0, pixels.reshape(10_000, 784) > 127


def votes(path):
    return sn.io.read_spins(path) > 0, np.genfromtxt(path, int, delimiter=1)[:, :9] == 1


def retina(path):
    bins = io.loadmat(path)["bint"].transpose(0, 2, 1).reshape(283_041, 160)
    return sn.io.read_spins(path, dtype="i1") > 0, bins > 0


def prices(path):
    table = pd.read_csv(path, index_col=0, dtype=str)
    scales = {",": "", "M": "e6", "B": "e9", "K": "e3", "%": "e-2", "^-$": "nan"}
    table = table.replace(scales, regex=True).astype(float)
    if "yahoo" in path.name:
        table.index = [
            f"{day[:-2]}{19 if day[-2:] >= '28' else 20}{day[-2:]}" for day in table.index
        ]
    table, found = table.set_axis(pd.to_datetime(table.index)).sort_index(), sn.io.read_series(path)
    np.testing.assert_allclose(found, table, rtol=1e-15)
    assert list(found) == list(table)
    return found.index, table.index


READINGS = {
    **dict.fromkeys(["G1.txt", "G11.txt", "G14.txt", "G22.txt", "out.ucidata-gama"], lists),
    **dict.fromkeys(["t2g10_5555", "t2g20_5555", "t3g5_5555", "t3g7_5555"], lists),
    "soc-sign-bitcoinalpha.csv": ratings,
    "herm_full_edgelist.csv": worm,
    "Cat53_cortex.txt": lambda path: (sn.io.read_graph(path).adjacency.toarray(), np.loadtxt(path)),
    "Areas53_list.txt": areas,
    "t10k-images-idx3-ubyte.gz": digits,
    "US_SupremeCourt_n9_N895.dat": votes,
    "bint_fishmovie32_100.mat": retina,
    "djia_yahoo_1928_2006.csv": prices,
    "djia_stooq_1896_2013.csv": prices,
    "djia_investing_2007_2019.csv": prices,
}


@pytest.mark.parametrize("name", READINGS)
def test_it_reads_as_its_makers_meant(data_folder, name):
    assert np.array_equal(*READINGS[name](data_folder / name))


def test_labels_are_not_taken_for_pictures(data_folder):
    with pytest.raises(ValueError, match="labels, not pictures"):
        sn.io.read_patterns(data_folder / "t10k-labels-idx1-ubyte.gz")
