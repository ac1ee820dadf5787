"""Studies on all cores against one."""

from functools import partial

import spinnet as sn
from timing import best_times

STUDIES = {
    "phase_diagram": partial(sn.studies.phase_diagram, samples=1, seed=1),
    "capacity": partial(sn.studies.capacity, samples=4, seed=1),
}

for name, study in STUDIES.items():
    one, every = best_times(partial(study, threads=1), study, rounds=2)
    print(f"{name}: {one:.2f} s on one core, {every:.2f} s on all, ratio {one / every:.2f}")
