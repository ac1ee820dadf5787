"""Boltzmann learning: move the parameters until the model's moments are the data's.

Each round draws a sample, judges the parameters by it, and then steps. No sample judges a step that
it helped to choose. Half of the chains persist and half start anew at random, so a valley that only
some of them reach shows up as noise, and keeps the fit from passing.
"""

import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from spinnet._printing import abridged
from spinnet.maxent.chains import GROUPS, draw, quickest_update
from spinnet.maxent.features import Features
from spinnet.maxent.schedule import Limits, Schedule
from spinnet.maxent.states import States
from spinnet.maxent.steps import Newton, Phase, Position, Stepper


class Curve(NamedTuple):
    """The course of a fit, with one entry for each round. The last is that of the result."""

    residual: np.ndarray  # z, which includes the noise
    noise: np.ndarray  # the z that a perfect fit would show on a sample of this size
    sweeps: np.ndarray

    def __repr__(self) -> str:
        return abridged(self)


def learn(
    features: Features,
    data_phase: Callable[[np.ndarray], Phase],
    samples: float,
    theta: np.ndarray,
    l2: float,
    rng: np.random.Generator,
    threads: int | None,
    limits: Limits,
    stepper: Stepper | None = None,
) -> tuple[np.ndarray, Curve]:
    """Learn from `theta` on, by default with Newton's steps.

    `data_phase(theta)` gives the moments to match. They depend on theta if some units are hidden.
    """
    prior = l2 * features.prior / samples
    stepper, schedule = stepper or Newton(features, prior, samples), Schedule(samples, limits)
    deadline = time.monotonic() + limits.time_limit

    def look(theta: np.ndarray, before: Position | None) -> Position:
        data, sweeps = data_phase(theta), schedule.sweeps
        sample = draw(
            features.model(theta), features.means, sweeps, rng, threads,
            start=None if before is None else before.ends[: GROUPS // 2],
            most_records=schedule.most_records, keep=stepper.states_wanted(sweeps),
            update=quickest_update(data.means[features.singles]),
            label="fitting" if before is None else f"fitting, z = {before.residual:.3g}",
        )  # fmt: skip
        gap = data.means - sample.means
        gradient = gap - prior * theta
        z = (features.z(x, data.means, samples) for x in (gap, gradient, sample.deviations))
        model = Phase(sample.means, States.pooled(sample.kept))
        return Position(theta, gradient, data, model, sample.ends, sweeps, *z)

    here = there = look(theta, None)
    ceiling = features.ceiling(here.data.means, samples, l2)
    curve, seconds_per_sweep = [here.entry], 0.0
    while len(curve) < limits.max_rounds:
        if there is here and not schedule.goes_on(here, stepper.settled):
            break
        started = time.monotonic()
        if started + seconds_per_sweep * schedule.sweeps > deadline:
            break
        there = look(np.minimum(here.theta + stepper.step(here), ceiling), here)
        curve.append(there.entry)
        here = there if stepper.accepts(here, there) else here
        seconds_per_sweep = (time.monotonic() - started) / there.sweeps
    if there is not here:
        curve.append(here.entry)
    return here.theta, Curve(*np.array(curve).T)
