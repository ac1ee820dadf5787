"""Plots, drawn down to their pixels. Each gets a result with k points along its axes."""

from functools import cache

import numpy as np
from matplotlib import pyplot

import spinnet as sn
from harness import Race, case, row
from inputs import glass, hopfield, planted, prices
from public import named
from spinnet import studies


@cache
def fit(k):
    return sn.maxent.fit(planted(k + 4, 2003)[1], seed=1)


@cache
def comparison(k):
    return sn.maxent.compare(fit(k), seed=1)


def camps(k):
    model = glass(7 * k, 3, "pm")
    return model, sn.frustration.index(model, time_limit=0.2, seed=1)


def loads(k):
    return np.linspace(0.02, 0.19, k)


def heats(k):
    return np.linspace(0.3, 2.9, k)


RESULTS = {
    "activity moments": lambda k: [comparison(k)],
    "couplings learning_curve fit_sheet": lambda k: [fit(k)],
    "heat_capacity": lambda k: [sn.maxent.heat_capacity(fit(3), heats(k))],
    "camps": camps,
    "ground_state": lambda k: [sn.ground_state(glass(7 * k, 5), time_limit=0.1, seed=1)],
    "basins": lambda k: [studies.basins(53, loads(k), 2, rule="hebb", starts=11, trials=5)],
    "profile": lambda k: [sn.basins.profile(hopfield(53, 3), np.linspace(0, 1, k), 12)],
    "capacity": lambda k: [studies.capacity(53, heats(k) / 4, 2, sweeps=11)],
    "damage": lambda k: [studies.damage("cut", loads(k), 53, samples=2, trials=5)],
    "modularity": lambda k: [studies.modularity(48, 3, 7, loads(k), (2, 3), 2, 11)],
    "overlap phase_diagram": lambda k: [
        studies.phase_diagram(53, loads(k), heats(k) / 2, 1, sweeps=11)
    ],
    "energy recall": lambda k: [studies.recall(sn.random_patterns(k, (3 * k) ** 2, seed=1))],
    "novelty": lambda k: [studies.novelty(prices(11 * k**2, 3))],
    "ferromagnet": lambda k: [studies.ferromagnet((3, 5), heats(k), 2, 53)],
    "edwards_anderson": lambda k: [studies.edwards_anderson((3, 4), heats(k), 8, 53)],
    "sherrington_kirkpatrick": lambda k: [
        studies.sherrington_kirkpatrick(11, heats(k), heats(k), 1, 23)
    ],
}
PLOTS = {f"plot.{name}": make for names, make in RESULTS.items() for name in names.split()}


@row(list(PLOTS), case(k=3), case(k=13))
def drawn(name, k):
    plot, arguments = named(name), PLOTS[name](k)

    def draw():
        figure = plot(*arguments).figure
        figure.canvas.draw()
        pyplot.close(figure)

    return Race(draw)
