"""Recall from a fragment."""

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import check_choice, check_numbers, require_room
from spinnet._seeds import Seed, generator
from spinnet._spins import as_spins, check_states, signs
from spinnet._threads import Monitor, run_tasks
from spinnet.dynamics.clamping import check_mask
from spinnet.dynamics.relaxation import ENDLESS, relax
from spinnet.kernels.spreading import spread
from spinnet.models.ising import check_pairwise
from spinnet.models.model import Model, check_model

METHODS = ("clamp", "b-matrix")


def complete(
    model: Model,
    fragment: ArrayLike,
    known: ArrayLike | None = None,
    *,
    method: str = "clamp",
    order: ArrayLike | None = None,
    seed: Seed = None,
    threads: int | None = None,
) -> np.ndarray:
    """Whole states (..., n) that agree with a fragment.

    Parameters
    ----------
    fragment : array (..., k) or (..., n)
        The k known spins; or whole states, whose unknown entries are ignored.
    known : boolean array (n,), optional
        Which spins are known; by default the first k.
    method : {"clamp", "b-matrix"}
        "clamp" starts the other spins along the field of the fragment, and relaxes them at T = 0.
        "b-matrix" is Kak's single pass, s_i = sgn(Σ_{j before i} J_ij s_j + h_i), with sgn(0) = +1.
    order : array of spin numbers, optional
        The order in which "b-matrix" reaches the unknown spins; by default, by index.
    """
    check_model(model)
    in_turn = check_choice(method, "method", METHODS) == "b-matrix"
    if in_turn:
        check_pairwise(model, "the B-matrix")
    elif order is not None:
        raise ValueError('order is used only by method="b-matrix"')
    states, mask = _with_gaps(check_states(fragment, "fragment"), known, model.n)
    rows, unknown, engine = states.reshape(-1, model.n), _unknown_sites(mask, order), model.engine

    def task(items: slice, monitor: Monitor) -> None:
        space = engine.borrow()
        spread(space.store, engine.slack, rows[items], unknown, in_turn, space.noise.sites, monitor)
        engine.give_back(space)

    run_tasks(task, len(rows), threads, label="complete", seconds=len(rows) * engine.sweep_seconds)
    if in_turn:
        return states.astype(np.float32)
    rng, tied = generator(seed, "complete"), states == 0
    states[tied] = signs(rng.random(np.count_nonzero(tied)) < 0.5)
    return relax(model, states, clamp=mask, max_sweeps=ENDLESS, seed=rng, threads=threads).states


def _with_gaps(fragment: np.ndarray, known: ArrayLike | None, n: int) -> tuple[np.ndarray, ...]:
    """States that are 0 where they are unknown, and the mask of the known spins."""
    length = fragment.shape[-1]
    if known is None and length >= n:
        raise ValueError(f"the fragment has {length} spins of {n}; say which are known with known=")
    mask = np.arange(n) < length if known is None else check_mask(known, "known", n)
    if not mask.any():
        raise ValueError("known has no True entry, so there is no fragment to recall from")
    if length not in (n, mask.sum()):
        raise ValueError(f"the fragment has {length} spins, but {mask.sum()} of {n} are known")
    require_room(fragment, 6 * n / length, "fragment")
    states = np.zeros((*fragment.shape[:-1], n), np.int8)
    states[..., mask] = as_spins(fragment[..., mask] if length == n else fragment, "fragment")
    return states, mask


def _unknown_sites(known: np.ndarray, order: ArrayLike | None) -> np.ndarray:
    sites = unknown = np.flatnonzero(~known)
    if order is not None:
        listed = check_numbers(order, "order").ravel()
        sites = listed[~np.isin(listed, np.flatnonzero(known))]
        if not np.array_equal(np.sort(sites), unknown):
            raise ValueError("order must list each unknown spin once, counting from 0")
    return sites.astype(np.uint32)
