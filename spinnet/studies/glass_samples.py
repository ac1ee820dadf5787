"""Thermal averages of Edwards-Anderson samples, in bins of time that double in length.

Both kinds of batch hold two replicas of each sample on a ladder of temperatures.
"""

from typing import Protocol

import numpy as np

from spinnet._memory import aligned_zeros, require_memory
from spinnet._threads import Monitor, run_tasks
from spinnet.dynamics import Tempering, temper
from spinnet.graphs import lattice
from spinnet.kernels import multispin
from spinnet.kernels.lane_noise import SEED_LENGTH
from spinnet.kernels.lanes import WIDTH
from spinnet.kernels.multispin import SAMPLES, SHARING
from spinnet.kernels.noise import new_noise
from spinnet.models import spin_glass
from spinnet.observables import lattice_waves

QUANTITIES = ("energy_per_spin", "q2", "q4", "qk2", "link_overlap")
LEAST_SWEEPS = 8
_LONGEST_PERIOD = 8
_MOST_RECORDS = 4096


class Batch(Protocol):
    def advance(self, sweeps: int, period: int) -> np.ndarray:
        """The means of QUANTITIES, measured after each `period`: (5, K, samples)."""

    def snapshot(self) -> np.ndarray: ...

    def overlaps(self, earlier: np.ndarray) -> np.ndarray:
        """Of each replica with itself in a snapshot: (2, K, samples)."""


def average(batch: Batch, sweeps: int) -> dict[str, np.ndarray]:
    """Its "bins" (samples, 3, 5, K) end at a quarter, a half and the whole of the sweeps.

    "q2_in_time" (samples, K) is q² between the beginning and the end of the last.
    """
    period, bins = min(_LONGEST_PERIOD, sweeps // 8), []
    for length in np.diff([0, sweeps // 8, sweeps // 4, sweeps // 2, sweeps]).tolist():
        earlier = batch.snapshot()
        bins.append(batch.advance(length, period))
    return {
        "bins": np.moveaxis(np.array(bins[1:]), -1, 0),
        "q2_in_time": (batch.overlaps(earlier) ** 2).mean(axis=0).T,
    }


class OneSample:
    def __init__(
        self, L: int, dim: int, bonds: str, T: np.ndarray, rng: np.random.Generator
    ) -> None:
        self.model = spin_glass(lattice((L,) * dim), bonds=bonds, seed=rng)
        self.waves, self.run = lattice_waves((L,) * dim), temper(self.model, T, 0, seed=rng)

    def advance(self, sweeps: int, period: int) -> np.ndarray:
        run: Tempering = temper(
            self.model, self.run.T, sweeps, start=self.run, update="metropolis", waves=self.waves,
            record="link_overlap", every=max(period, sweeps // _MOST_RECORDS),
        )  # fmt: skip
        assert run.q is not None and run.q_waves is not None and run.link_overlap is not None
        self.run, qk2 = run, 2 * (run.q_waves**2).mean(axis=-1)
        series = run.energy / self.model.n, run.q**2, run.q**4, qk2, run.link_overlap
        return np.array([values.mean(axis=(0, 2)) for values in series])[..., None]

    def snapshot(self) -> np.ndarray:
        return self.run.states

    def overlaps(self, earlier: np.ndarray) -> np.ndarray:
        return (self.run.states * earlier).mean(axis=-1).T[..., None]


class ManySamples:
    """Samples with ±1 bonds, one in each bit. Consecutive ones lie in different lanes."""

    ORDER = np.arange(SAMPLES).reshape(WIDTH, SHARING).T.ravel()

    def __init__(self, L: int, dim: int, T: np.ndarray, rng: np.random.Generator) -> None:
        n = L**dim
        sites = np.arange(n).reshape((L,) * dim)
        ahead, behind = (
            np.stack([np.roll(sites, step, d).ravel() for d in range(dim)], 1) for step in (-1, 1)
        )
        bond_ends = np.c_[np.tile(sites.reshape(n, 1), dim), behind]
        spins, bonds = (
            aligned_zeros(shape, np.uint16)
            for shape in [(2, len(T), n * WIDTH), (n * dim * WIDTH,)]
        )
        for bits in bonds, spins:
            bits[:] = rng.integers(0, 2**SHARING, bits.shape, np.uint16)
        # With luck k, a flip may cost 4(k − 1). One that costs nothing must not be certain, or
        # the fixed order would not be ergodic.
        chances = np.exp(-4 * np.arange(dim + 1) / T[:, None])
        chances[:, 0] = (1 + chances[:, 1]) / 2
        luck = np.c_[np.ones((len(T), multispin.HIGHEST_DIMENSION - dim)), chances]
        self.glass = multispin.Glass(
            spins,
            bonds,
            far_spins=(np.c_[ahead, behind] * WIDTH).astype(np.uint32),
            far_bonds=((bond_ends * dim + np.arange(2 * dim) % dim) * WIDTH).astype(np.uint32),
            planes=np.array([np.moveaxis(sites, d, 0).reshape(L, -1) * WIDTH for d in range(dim)]),
            betas=1 / T,
            luck=(np.rint(luck * 2**31) - 1).astype(np.int32),
            waves=lattice_waves([L]),
        )
        self.key, self.clock = int(rng.integers(1 << 63)), 0

    @staticmethod
    def check_size(L: int, dim: int, rungs: int) -> None:
        size = L**dim * SAMPLES / 8 * (8 * rungs + 2 * dim)
        require_memory(size, f"{SAMPLES} samples of side {L} at {rungs} temperatures", "use less")

    def advance(self, sweeps: int, period: int) -> np.ndarray:
        rungs, digits = len(self.glass.betas), aligned_zeros((32 * WIDTH,), np.uint16)
        totals = np.zeros((len(QUANTITIES), rungs, SAMPLES))
        scratch = multispin.Scratch(
            digits, digits.view(np.uint64), aligned_zeros((SAMPLES,), np.int32),
            np.empty((2, rungs, SAMPLES), np.int32), np.empty((3, SAMPLES)), new_noise(SEED_LENGTH),
        )  # fmt: skip

        def task(_: slice, monitor: Monitor) -> None:
            multispin.temper_glasses(
                self.glass, self.key, self.clock, sweeps, period, totals, scratch, monitor
            )

        run_tasks(task, 1, 1, label="temper", units=sweeps)
        self.clock += sweeps
        return totals[..., self.ORDER] / (sweeps // period)

    def snapshot(self) -> np.ndarray:
        return self.glass.spins.copy()

    def overlaps(self, earlier: np.ndarray) -> np.ndarray:
        changed = (self.glass.spins ^ earlier).reshape(2, len(self.glass.betas), -1, WIDTH)
        shares = [((changed >> bit) & 1).mean(axis=2) for bit in range(SHARING)]
        return 1 - 2 * np.concatenate(shares, axis=-1)
