"""Readers, beside a library call that is told the layout."""

import numpy as np
import pandas as pd
from PIL import Image

import spinnet as sn
from agreement import close
from harness import Race, case, row
from inputs import edge_file, glass, hopfield, prices, rng, saved, scratch
from plain import graphs
from public import named

EDGES = case(n=23, degree=9), case(n=10_007, degree=19)


def read_edges(path):
    table = pd.read_csv(path)
    ends, names = pd.factorize(table[["source", "target"]].to_numpy().ravel(), sort=True)
    return ends.reshape(-1, 2).T, table.weight.to_numpy(), names


@row(["io.read_graph", "io.read_couplings"], *EDGES)
def edge_list(name, n, degree):
    path, read = edge_file(glass(n, degree)), named(name)

    def plain():
        (i, j), weights, names = read_edges(path)
        return graphs.from_edges(i, j, weights, len(names))

    matrix = "adjacency" if name == "io.read_graph" else "J"
    return Race(lambda: getattr(read(path), matrix), {"pandas": plain}, close())


@row("io.read_names", *EDGES)
def nodes_of_an_edge_list(n, degree):
    path = edge_file(glass(n, degree))
    rival = {"pandas": lambda: tuple(map(str, read_edges(path)[2]))}
    return Race(lambda: sn.io.read_names(path), rival, tuple.__eq__)


@row(
    "io.read_spins",
    *(case(n=n, rows=k, kind=x) for x in ("csv", "npy") for n, k in [(23, 37), (131, 20_011)]),
)
def raster(n, rows, kind):
    x = (rng().random((rows, n)) < 0.13).astype(np.int8)
    if kind == "npy":
        path = saved(x)
        readers = {"NumPy": lambda: np.load(path)}
    else:
        pd.DataFrame(x).to_csv(path := scratch("raster.csv"), header=False, index=False)
        readers = {
            "NumPy": lambda: np.loadtxt(path, np.int8, delimiter=","),
            "pandas": lambda: pd.read_csv(path, header=None).to_numpy(np.int8),
        }
    rivals = {name: lambda read=read: read() * np.float32(2) - 1 for name, read in readers.items()}
    return Race(lambda: sn.io.read_spins(path), rivals, close(0))


@row("io.read_patterns", case(side=5, pictures=3), case(side=211, pictures=37))
def black_and_white_PNG(side, pictures):
    paths = [scratch(f"picture{k}.png") for k in range(pictures)]
    for path, light in zip(paths, rng().random((pictures, side, side)) < 0.3, strict=True):
        Image.fromarray(np.uint8(255 * light)).save(path)

    def plain():
        grey = np.array([np.asarray(Image.open(path).convert("L")).ravel() for path in paths])
        return (grey > 127) * np.float32(2) - 1

    return Race(lambda: sn.io.read_patterns(paths).patterns, {"Pillow": plain}, close(0))


@row("io.read_series", case(days=23, columns=3), case(days=20_011, columns=7))
def dated_table(days, columns):
    prices(days, columns).to_csv(path := scratch("prices.csv"))
    return Race(
        lambda: sn.io.read_series(path),
        {"pandas": lambda: pd.read_csv(path, index_col=0, parse_dates=True).sort_index()},
        lambda ours, theirs: close()(ours, theirs) and (ours.index == theirs.index).all(),
    )


@row(["io.save", "io.load"], case(n=23, sweeps=11), case(n=1009, sweeps=1009))
def run_with_its_history(name, n, sweeps):
    run, path = sn.sample(hopfield(n, 3), 0.9, sweeps, record="history", seed=1), scratch("run.nc")
    sn.io.save(path, run)
    return Race(lambda: sn.io.save(path, run) if name == "io.save" else sn.io.load(path))
