"""SciPy's `milp`, made to keep a deadline and to yield to Ctrl-C."""

import threading
import time
from concurrent.futures import Future, wait
from typing import Any

import numpy as np

from spinnet._threads import stop_if_asked
from spinnet.models.validation import Matrix

OPTIMAL, OUT_OF_TIME, INFEASIBLE = 0, 1, 2  # milp's statuses
_GRACE = 0.3  # seconds past the deadline, in which to hand over what it has


def minimize(
    costs: np.ndarray, constraints: list[tuple[Matrix, ...]], deadline: float, *, whole: bool
) -> Any:
    """Minimise costs·x over 0 ≤ x ≤ 1, with constraints (A, low, high) on Ax.

    HiGHS cannot be interrupted, and at times overruns its limit by many seconds. So it runs on a
    thread of its own, which is left to end by itself if nobody can wait for it.
    """
    from scipy.optimize import LinearConstraint, OptimizeResult, milp

    rows, answer = [LinearConstraint(*parts) for parts in constraints], Future[Any]()
    options = {"time_limit": deadline - time.monotonic(), "mip_rel_gap": 0}

    def work() -> None:
        try:
            answer.set_result(
                milp(costs, integrality=whole, bounds=(0, 1), constraints=rows, options=options)
            )
        except Exception as error:
            answer.set_exception(error)

    if options["time_limit"] > 0:
        threading.Thread(target=work, daemon=True).start()
        while time.monotonic() < deadline + _GRACE:
            if wait([answer], 0.05).done:
                return answer.result()
            stop_if_asked()
    return OptimizeResult(status=OUT_OF_TIME, x=None)
