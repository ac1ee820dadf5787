"""The phases of the Sherrington-Kirkpatrick model."""

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from spinnet import models
from spinnet._checks import check_count, check_finite, check_numbers
from spinnet._seeds import Seed
from spinnet.dynamics import temper
from spinnet.dynamics.tempering import check_ladder
from spinnet.studies.axes import check_axis, non_negative_axis
from spinnet.studies.scanning import Executor, Folder, Scanner, Shard

MEANS = np.linspace(0, 2, 21)
TEMPERATURES = np.linspace(0.25, 2.125, 16)


def sherrington_kirkpatrick(
    n: int = 128,
    J0: ArrayLike = MEANS,
    T: ArrayLike = TEMPERATURES,
    samples: int = 8,
    sweeps: int = 1000,
    *,
    h: float = 0.0,
    seed: Seed = None,
    executor: Executor | None = None,
    store: Folder = None,
    shard: Shard = None,
    threads: int | None = None,
) -> xr.Dataset | None:
    """Temper two replicas along the ladder T, for couplings of mean J0/n and variance 1/n.

    The first half of the `sweeps` is discarded. All J0 share each sample's disorder.
    `executor`, `store` and `shard` are as in `scan`.

    Returns
    -------
    xarray.Dataset on (J0, temperature, sample)
        "magnetization" and "q": the means of |m| and |q|. "q2", "energy_per_spin", and "drift", the
        change of E/n between the last two quarters. On (J0, sample), "round_trips" of the ladder:
        with none, the coldest rungs have not equilibrated.
    """
    n, sweeps = check_count(n, "n", 1), check_count(sweeps, "sweeps", 4)
    ladder = check_ladder(non_negative_axis(T, "T"))
    grid = {"J0": check_finite(check_numbers(check_axis(J0, "J0"), "J0"), "J0")}

    def measure(rng: np.random.Generator, J0: float) -> dict[str, np.ndarray]:
        model = models.sherrington_kirkpatrick(n, J0=J0, h=h, seed=rng)
        run = temper(
            model, ladder, sweeps - sweeps // 2, burn_in=sweeps // 2, update="metropolis", seed=rng
        )
        assert run.q is not None
        energy = run.energy.mean(axis=2) / n
        early, late = np.array_split(energy, 2)
        return {
            "magnetization": np.abs(run.magnetization).mean(axis=(0, 2)),
            "q": np.abs(run.q).mean(axis=(0, 2)),
            "q2": (run.q**2).mean(axis=(0, 2)),
            "energy_per_spin": energy.mean(axis=0),
            "drift": late.mean(axis=0) - early.mean(axis=0),
            "round_trips": run.round_trips.sum(),
        }

    settings = {"study": "sherrington_kirkpatrick", "n": n, "sweeps": sweeps, "h": h}
    scan = Scanner(settings | {"T": ladder}, seed, executor, store, shard, threads)
    if (found := scan(measure, grid, samples, common="J0")) is None:
        return None
    result = found.map(
        lambda x: x.rename({f"{x.name}_0": "temperature"}) if x.ndim == 3 else x, keep_attrs=True
    )
    result = result.assign_coords(temperature=ladder).transpose("J0", "temperature", "sample")
    return result.assign_attrs(settings)
