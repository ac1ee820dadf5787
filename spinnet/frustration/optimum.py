"""The frustration index: the fewest bonds that any state leaves unsatisfied."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from spinnet._checks import check_amount, check_count
from spinnet._seeds import Seed, generator, resolve_seed, stream_key
from spinnet.dynamics import anneal, ground_state
from spinnet.frustration.bonds import signed_bonds
from spinnet.frustration.gauges import camps_of
from spinnet.frustration.proof import Proof
from spinnet.frustration.reduction import reduce
from spinnet.models import Ising

_PROOF_SHARE = 0.7  # of the time limit; the rest goes to a search, if the proof has not finished
_LEAST_TURN = 0.5  # seconds; thousands of small components could otherwise all run out of time
_ENUMERABLE = 28  # spins, which `ground_state` proves sooner than branching would
_GUESS_WORK = 2e7  # sweeps × bonds
_WIDEST_GAP = 20  # in bonds; branching has no hope of closing more, so the search gets its time


@dataclass(frozen=True, eq=False)
class Index:
    """The frustration index lies between `lower_bound` and `value`."""

    value: int  # the bonds that `state` leaves unsatisfied
    lower_bound: int
    state: np.ndarray  # (n,) of ±1
    unsatisfied: np.ndarray  # (value, 2), the spins of those bonds
    bonds: int  # how many the model has
    seed: int

    @property
    def proven(self) -> bool:
        """Whether `value` has met `lower_bound`."""
        return self.lower_bound == self.value

    @property
    def camps(self) -> tuple[np.ndarray, np.ndarray]:
        """The spins that are up in `state`, and those that are down."""
        return camps_of(self.state)

    def __repr__(self) -> str:
        verdict = "proven" if self.proven else f"lower_bound={self.lower_bound}"
        return f"Index(value={self.value}, bonds={self.bonds}, {verdict})"


def index(
    model: Ising, *, time_limit: float = 10.0, seed: Seed = None, threads: int | None = None
) -> Index:
    """The fewest unsatisfied bonds of any state. Their sizes and the fields are ignored.

    The problem is NP-hard. It returns as soon as it has a proof. Otherwise it returns after about
    `time_limit` seconds, with `proven` False, the best state found and a lower bound.
    """
    bonds = signed_bonds(model, "the frustration index")
    time_limit, seed = check_amount(time_limit, "time_limit"), resolve_seed(seed)
    threads = None if threads is None else check_count(threads, "threads", 1)
    key, rng = stream_key(seed, "frustration"), generator(seed, "frustrated cycles")

    core, expand = reduce(bonds, time.monotonic() + time_limit / 4)
    spins = core.orient()  # a balanced component is solved already
    parts = sorted(core.only(spins[core.i] == 0).components(), key=lambda part: len(part[1]))
    guess = _first_guess(core.model(), key, threads) if parts else spins
    proofs = [Proof(part, guess[members]) for members, part in parts]
    started = time.monotonic()  # only now, or compiling the kernels could use up the limit
    for proof, deadline in _in_turn(proofs, started + _PROOF_SHARE * time_limit):
        proof.cut(rng, deadline)
        if not proof.done and proof.bonds.n <= _ENUMERABLE:
            _search(proof, deadline, key, threads)
        elif 0 < proof.value - proof.bound <= (_WIDEST_GAP if deadline < np.inf else np.inf):
            proof.branch(deadline)
    for proof, deadline in _in_turn(proofs, started + time_limit):
        _search(proof, deadline, key, threads)

    for (members, _), proof in zip(parts, proofs, strict=True):
        spins[members] = proof.state
    state = (expand @ spins).astype(np.float32)
    state *= state[0]
    broken, gap = bonds.only(bonds.unsatisfied(state)), sum(p.value - p.bound for p in proofs)
    pairs = np.column_stack([broken.i, broken.j])
    return Index(len(broken), len(broken) - gap, state, pairs, len(bonds), seed)


def _first_guess(model: Ising, seed: int, threads: int | None) -> np.ndarray:
    """A short annealing. Its work is fixed, not its time, so that a seed fixes the state."""
    sweeps = int(np.clip(_GUESS_WORK / model.J.nnz, 32, 1000))
    found = anneal(model, sweeps, 32 if sweeps > 32 else 1, seed=seed, threads=threads)
    return found.states[found.energy.argmin()]


def _in_turn(proofs: list[Proof], deadline: float) -> Iterator[tuple[Proof, float]]:
    """The open proofs, each with an equal share of the time that the earlier ones have left."""
    waiting = [proof for proof in proofs if not proof.done]
    for k, proof in enumerate(waiting):
        if (now := time.monotonic()) < deadline:
            turn = max((deadline - now) / (len(waiting) - k), _LEAST_TURN)
            yield proof, min(now + turn, deadline)


def _search(proof: Proof, deadline: float, seed: int, threads: int | None) -> None:
    target = 2.0 * proof.bound - abs(proof.bonds.J).sum()  # the energy of a state at the bound
    seconds = max(deadline - time.monotonic(), 0)
    found = ground_state(
        proof.bonds.model(), time_limit=seconds, target=target, seed=seed, threads=threads
    )
    proof.offer(found.state)
    if found.proven:
        proof.raise_bound(proof.value)
