"""Store some patterns, and recall them from cues."""

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from spinnet._checks import check_count, check_temperature
from spinnet._seeds import Seed, generator, resolve_seed
from spinnet._spins import as_spins, check_rows
from spinnet.dynamics import relax, sample
from spinnet.models import Hopfield
from spinnet.models.learning import RuleLike
from spinnet.patterns import corrupt

_HEBB_MARGIN = 0.5  # a lone pattern has 1; with less than half of it the basins are too narrow


def recall(
    patterns: ArrayLike,
    cues: ArrayLike | None = None,
    *,
    noise: float | None = None,
    T: float = 0.0,
    sweeps: int = 100,
    rule: RuleLike = "auto",
    seed: Seed = None,
    threads: int | None = None,
) -> xr.Dataset:
    """Store `patterns` (p, n), and run the network from `cues` (k, n), or from noisy copies.

    `noise` is the fraction of each cue's spins to flip: by default 0.15 for copies, and none for
    cues that you give. At T = 0 a run ends at a fixed point; above it, after `sweeps` sweeps.
    `rule="auto"` is Hebb's if that holds every pattern with a wide margin, and otherwise the
    pseudo-inverse, which correlated patterns such as pictures need.

    Returns
    -------
    xarray.Dataset
        "stored" (pattern, spin), and "held" (pattern): whether it is a strict energy minimum.
        "start" and "recalled" (cue, spin). "target" (cue): the pattern that was copied, or for your
        own cues the one nearest to the recalled state; "start_overlap" and "recalled_overlap" are
        with it. "energy_per_spin" (sweep, cue). The rule that was used is in `attrs`.
    """
    T, sweeps, seed = check_temperature(T), check_count(sweeps, "sweeps", 1), resolve_seed(seed)
    net = Hopfield(patterns, rule="hebb" if rule == "auto" else rule, warn=False)
    margins = net.stabilities().min(axis=1)
    if rule == "auto" and margins.min() < _HEBB_MARGIN:
        net = Hopfield(patterns, rule="pseudo-inverse", warn=False)
        margins = net.stabilities().min(axis=1)

    rng = generator(seed, "recall")
    if noise is None:
        noise = 0.15 if cues is None else 0.0
    clean = net.patterns if cues is None else as_spins(check_rows(cues, "cues", net.n), "cues")
    start = corrupt(clean.reshape(-1, net.n), noise, seed=rng)
    if T == 0:
        recalled, energies = _descend(net, start, rng, threads)
    else:
        run = sample(net, T, sweeps, start=start, seed=rng, threads=threads)
        recalled, energies = run.states, np.vstack([net.energy(start), run.energy])

    overlaps, each = net.overlaps(recalled), np.arange(len(start))
    target = each if cues is None else np.abs(overlaps).argmax(axis=1)
    return xr.Dataset(
        {
            "stored": (("pattern", "spin"), net.patterns),
            "held": ("pattern", margins > 0),
            "start": (("cue", "spin"), start),
            "recalled": (("cue", "spin"), recalled),
            "target": ("cue", target),
            "start_overlap": ("cue", net.overlaps(start)[each, target]),
            "recalled_overlap": ("cue", overlaps[each, target]),
            "energy_per_spin": (("sweep", "cue"), energies / net.n),
        },
        {"pattern": np.arange(net.p), "cue": each, "sweep": np.arange(len(energies))},
        {
            "study": "recall",
            "rule": net.rule,
            "noise": float(noise),
            "temperature": T,
            "seed": seed,
        },
    )


def _descend(
    net: Hopfield, states: np.ndarray, rng: np.random.Generator, threads: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """Relax a sweep at a time, to see the energy fall."""
    energies, moving, states = [net.energy(states)], np.ones(len(states), bool), states.copy()
    while moving.any():
        step = relax(net, states[moving], order="random", max_sweeps=1, seed=rng, threads=threads)
        states[moving] = step.states
        energies.append(energies[-1].copy())
        energies[-1][moving] = net.energy(step.states)
        moving[moving] = ~step.converged
    return states, np.array(energies)
