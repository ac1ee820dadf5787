"""Models and data that several topics use."""

import os
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy import sparse

import spinnet as sn
from harness import MissingDataError

_SCRATCH = TemporaryDirectory()


def scratch(name: str) -> Path:
    return Path(_SCRATCH.name, name)


def data(name: str) -> Path:
    """A public data set, from the folder that SPINNET_DATA names."""
    path = Path(os.environ.get("SPINNET_DATA", ""), name)
    if not path.exists():
        raise MissingDataError(f"{name} in SPINNET_DATA")
    return path


def rng() -> np.random.Generator:
    return np.random.default_rng(1)


def hopfield(n: int, p: int) -> sn.Hopfield:
    return sn.Hopfield(sn.random_patterns(p, n, seed=1))


def glass(n: int, degree: float | None = None, bonds: str = "gaussian") -> sn.Ising:
    """On a random graph, or with no degree Sherrington and Kirkpatrick's."""
    if degree is None:
        return sn.sherrington_kirkpatrick(n, seed=1)
    return sn.spin_glass(sn.graphs.erdos_renyi(n, degree, seed=1), bonds=bonds, seed=1)


def signed(graph: sn.graphs.Graph, negative: float = 0.5) -> sn.Ising:
    i, j = sparse.triu(graph.adjacency).coords
    return sn.Ising.from_edges(i, j, np.where(rng().random(len(i)) < negative, -1, 1), n=graph.n)


@cache
def planted(n: int, samples: int) -> tuple[sn.Ising, np.ndarray]:
    """A model with weak couplings, and 0/1 rows drawn from it."""
    random = np.random.default_rng(n)
    J = np.triu(random.normal(0, 0.5 / np.sqrt(n), (n, n)), 1)
    model = sn.Ising(J + J.T, random.normal(0, 0.2, n))
    run = sn.sample(model, 1, 0, burn_in=30, replicas=samples, order="fixed", seed=1)
    return model, (run.states > 0).astype(np.float32)


def prototypes(rows: int, n: int, count: int) -> np.ndarray:
    """0/1 rows, each a random prototype with 5% noise."""
    random = np.random.default_rng(0)
    chosen = (random.random((count, n)) < 0.5)[random.integers(count, size=rows)]
    return (chosen ^ (random.random(chosen.shape) < 0.05)).astype(np.float32)


def prices(days: int, columns: int) -> pd.DataFrame:
    levels = 100 * np.exp(0.01 * rng().standard_t(4, (days, columns)).cumsum(axis=0))
    dates = pd.date_range("1900-01-01", periods=days, name="date")
    return pd.DataFrame(levels, dates, [f"price{k}" for k in range(columns)])


def edge_file(model: sn.Ising) -> Path:
    bonds, path = sparse.triu(model.J, format="coo"), scratch("edges.csv")
    table = pd.DataFrame({"source": bonds.row, "target": bonds.col, "weight": bonds.data})
    table.to_csv(path, index=False)
    return path


def saved(array: np.ndarray) -> Path:
    np.save(path := scratch("array.npy"), array)
    return path
