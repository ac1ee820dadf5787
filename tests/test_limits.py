"""What cannot fit is refused before it is allocated, with the size that was asked for."""

import sys

import numpy as np
import pytest
from scipy import sparse

import spinnet as sn
from spinnet import _memory
from spinnet.boltzmann import RBM, DeepBeliefNetwork
from spinnet.neural import MLP, STDP, HebbianNetwork, NoveltyFilter, Perceptron, ThresholdNetwork

ROOM = 10**8  # bytes that the process is told it has left
N = 10**12
ROWS = sn.random_patterns(20, 30, seed=0)
LONG = np.ones((10**4, 2))
ENDLESS = np.broadcast_to(np.int8(1), (N, 30))  # as a file that is mapped into memory
COLUMN = np.ones((10**4, 1))


def rbm(hidden=25, rows=ROWS):
    return RBM(hidden, epochs=0, seed=0).fit(rows)


def wide(**options):
    return sn.Hopfield(np.ones(10**4), **options)


def few_bonds(n):
    return sparse.coo_array(([1, 1], ([0, 1], [1, 0])), shape=(n, n))


REFUSED = {
    "patterns": (lambda: sn.random_patterns(N, 3), "1,000,000,000,000 patterns"),
    "one long pattern": (lambda: sn.random_patterns(1, 2e7, activity=0.1), "20,000,000 spins"),
    "a count past int64": (lambda: sn.random_patterns(10**400, 3), f"not {10**400:,}"),
    "a far node": (lambda: sn.Ising.from_edges([0], [N], [1]), "1,000,000,000,001 spins"),
    "a node past int64": (lambda: sn.Ising.from_edges([0], [10**30], [1]), f"{10**30:,}"),
    "a float past int64": (lambda: sn.Ising.from_edges([0], [2.0**70], [1]), f"{2**70 + 1:,}"),
    "a sparse shape": (lambda: sn.Ising(few_bonds(N)), "1,000,000,000,000 spins"),
    "a graph's shape": (lambda: sn.graphs.Graph(few_bonds(N)), "1,000,000,000,000 nodes"),
    "J": (lambda: wide().J, "10,000 spins"),
    "storkey": (lambda: wide(rule="storkey"), "10,000 spins"),
    "the perceptron rule": (lambda: wide(rule="perceptron"), "10,000 spins"),
    "SK": (lambda: sn.sherrington_kirkpatrick(N), "1,000,000,000,000 spins"),
    "axes": (lambda: sn.graphs.lattice((1,) * 70), "70 axes"),
    "waves": (lambda: sn.observables.lattice_waves((N, N)), str((N, N))),
    "history": (lambda: sn.sample(wide(), 1, 100, replicas=100, record="history"), "100 records"),
    "rungs": (lambda: sn.tune_ladder(wide(), 1, 2, N), "1,000,000,000,000 rungs"),
    "threads": (lambda: sn.ground_state(wide(), threads=N), "1,000,000,000,000"),
    "ln Z, chains": (lambda: sn.log_partition(wide(), replicas=N), "1,000,000,000,000 replicas"),
    "ln Z, sweeps": (lambda: sn.log_partition(sn.Hopfield(ROWS), sweeps=N), "1,000,000,000,000"),
    "fragments": (lambda: sn.complete(wide(), ENDLESS), str(ENDLESS.shape)),
    "a full graph": (lambda: sn.graphs.Graph(np.ones((2000, 2000), bool)), "2,000,000 edges"),
    "an axis": (lambda: sn.scan(dict, {"a": range(10**30)}), f"{10**30:,} values"),
    "samples": (lambda: sn.studies.edwards_anderson(samples=N), "1,000,000,000,000 samples"),
    "dim, glass": (lambda: sn.studies.edwards_anderson(dim=N), "1,000,000,000,000 axes"),
    "dim, magnet": (lambda: sn.studies.ferromagnet(dim=N), "1,000,000,000,000 axes"),
    "starts": (lambda: sn.basins.volume(sn.Hopfield(ROWS), ENDLESS), str(ENDLESS.shape)),
    "rows to fit": (lambda: sn.maxent.fit(ENDLESS), str(ENDLESS.shape)),
    "rows to learn": (lambda: RBM().fit(ENDLESS), str(ENDLESS.shape)),
    "a stream": (lambda: NoveltyFilter().scores(ENDLESS), str(ENDLESS.shape)),
    "a series": (lambda: sn.estimate(ENDLESS), str(ENDLESS.shape)),
    "a batch": (lambda: RBM(batch_size=N).fit(ROWS), "1,000,000,000,000"),
    "a schedule": (lambda: rbm().log_partition(sweeps=N), "1,000,000,000,000 sweeps"),
    "chains": (lambda: rbm().log_partition(replicas=N), "1,000,000,000,000 chains"),
    "fill": (lambda: rbm().fill(ROWS, replicas=N), "replicas=1,000,000,000,000"),
    "draws": (
        lambda: DeepBeliefNetwork((2, 2), epochs=0).fit(ROWS).score_samples(ROWS, draws=N),
        "draws=1,000,000,000,000",
    ),
    "to_ising": (lambda: rbm(10**4).to_ising(), "10,030 spins"),
    "transform": (lambda: rbm(10**4, LONG[:1]).transform(LONG), "(10000, 10000)"),
    "classes": (lambda: Perceptron().fit(LONG, np.arange(10**4)), "10,000 classes"),
    "a wide batch": (lambda: MLP(10**4, batch_size=N).fit(LONG, LONG), "10,000 rows"),
    "outputs": (lambda: HebbianNetwork(10**4).fit(LONG), "(10000, 10000)"),
    "a gate": (lambda: ThresholdNetwork.gate("xor", 10**4), "10,000 inputs"),
    "trains": (lambda: STDP(1).change(COLUMN, COLUMN), "(10000, 10000)"),
    "a grid": (lambda: sn.theory.hopfield.overlap(COLUMN, COLUMN.T), "(10000, 10000)"),
    "a torus": (lambda: sn.theory.ising.energy(2, N), "1,000,000,000,000"),
}


@pytest.mark.parametrize(("call", "size"), REFUSED.values(), ids=REFUSED)
def test_the_refusal_gives_the_size(call, size, monkeypatch):
    monkeypatch.setattr(_memory, "_limits", lambda: [4 * ROOM] * 3)
    monkeypatch.setattr(_memory, "_held", lambda: [0, 3 * ROOM, 0])
    with pytest.raises((MemoryError, ValueError), match=r"that it may use|limit|at most") as error:
        call()
    assert size in str(error.value)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_what_the_process_holds_counts_against_its_limit(monkeypatch):
    limit = _memory._held()[0] + 2 * ROOM
    monkeypatch.setattr(_memory, "cgroup_limit", lambda: limit)
    _memory.require_memory(1.5 * ROOM, "this", "")
    held = np.ones(ROOM, np.int8)
    with pytest.raises(MemoryError, match=r"0\.15 GB"):
        _memory.require_memory(1.5 * held.size, "this", "")


@pytest.mark.parametrize(
    ("listing", "mount", "leaf", "unlimited"),
    [
        ("0::/slurm/job_7/step_0/task_0", "", "memory.max", "max"),
        ("5:cpu:/\n4:memory:/slurm/job_7/step_0/task_0", "memory", "memory.limit_in_bytes", 2**63),
    ],
)
def test_a_jobs_limit_is_found_above_its_task(tmp_path, listing, mount, leaf, unlimited):
    groups = tmp_path / "sys/fs/cgroup" / mount / "slurm"
    limits = {"": 900, "job_7": 500, "job_7/step_0/task_0": unlimited, "job_8": 100}
    files = {groups / name / leaf: limit for name, limit in limits.items()}
    for path, text in (files | {tmp_path / "proc/self/cgroup": listing}).items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{text}\n")
    assert _memory.cgroup_limit(tmp_path) == 500
