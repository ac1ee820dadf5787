"""What a run writes down about its states."""

from typing import NamedTuple

import numpy as np

from spinnet.kernels.bits import dot_products, pack
from spinnet.kernels.compiler import inlined, reduction
from spinnet.kernels.store import copy


class Records(NamedTuple):
    """Arrays (places, records, ...) of totals. One that is not wanted has an empty last axis."""

    energy: np.ndarray
    magnetization: np.ndarray
    overlaps: np.ndarray
    history: np.ndarray
    pairs: np.ndarray  # with q_i = s_i s'_i of two replicas: Σ q_i, Σ q_i q_j, then each Σ w_i q_i
    reference: np.ndarray  # packed columns
    links: np.ndarray  # (2, bonds): i and j
    waves: np.ndarray  # (k, n): w


class Scratch(NamedTuple):
    spins: np.ndarray
    words: np.ndarray
    partners: np.ndarray  # (K, n): the first of two replicas


@inlined
def record_chain(
    spins: np.ndarray, records: Records, place: int, record: int, scratch: Scratch
) -> None:
    if records.overlaps.shape[2]:
        pack(spins, scratch.words)
        dot_products(records.reference, scratch.words, len(spins), records.overlaps[place, record])
    if records.history.shape[2]:
        copy(spins, records.history[place, record])


@inlined
def record_pair(
    spins: np.ndarray, q: np.ndarray, records: Records, place: int, record: int
) -> None:
    """`q` comes as the other replica's spins."""
    out, links = records.pairs[place, record], 0
    for i in range(len(q)):
        q[i] *= spins[i]
    for bond in range(records.links.shape[1]):
        links += q[records.links[0, bond]] * q[records.links[1, bond]]
    out[0], out[1] = magnetization(q), links
    for k in range(len(records.waves)):
        out[2 + k] = _projection(q, records.waves[k])


@inlined
def magnetization(spins: np.ndarray) -> int:
    total = np.int32(0)
    for i in range(len(spins)):
        total = np.int32(total + spins[i])
    return int(total)


@reduction
def _projection(q: np.ndarray, wave: np.ndarray) -> float:
    total = np.float32(0)
    for i in range(len(q)):
        total += np.float32(q[i]) * wave[i]
    return float(total)
