"""Dense couplings in a fixed order, where adding rows of J to the fields is nearly all the work.

Within a block of spins only the block's own fields are kept up to date, and one comparison of them
all finds the next spin that flips. The other fields then catch up a tile at a time, so that each
piece of J is fetched once for all of the chains.
"""

from typing import NamedTuple

import numpy as np

from spinnet.kernels.bits import lowest_bit, popcount
from spinnet.kernels.compiler import inlined
from spinnet.kernels.flock import Tallies, Turn
from spinnet.kernels.lanes import WIDTH, Lanes, absolute, as_bits, convert, read, write
from spinnet.kernels.matrix_stores import DenseStore
from spinnet.kernels.noise import Noise, draw_thresholds, stream_of
from spinnet.kernels.records import magnetization
from spinnet.kernels.store import copy, energy
from spinnet.kernels.sweep import Rule, accepts, is_raised, limit_of, rule_at
from spinnet.kernels.vectors import hidden

TILE = 2 * WIDTH
Tile = tuple[Lanes, Lanes]
STRONGEST_FIELD = 1e30  # the comparison is in float32
_MARGIN = 2.0**-20  # covers the rounding of float32, so that `accepts` has the last word


class DenseFlock(NamedTuple):
    spins: np.ndarray  # (chains, padded n); 0 in the padding
    fields: np.ndarray  # (chains, over padded n)
    bias: np.ndarray  # (padded n,)
    rough_bias: np.ndarray  # in float32
    rows: np.ndarray  # (n, over padded n)
    free: np.ndarray  # (blocks,): a bit for each spin that may move
    skipped: np.ndarray  # (blocks,): the free spins before each block
    near: np.ndarray  # (TILE,) scratch, in the dtype of the fields
    edges: np.ndarray  # (TILE,) float32 scratch
    moved: np.ndarray  # (chains, TILE + 1): where the row of each spin that changed begins
    changes: np.ndarray  # (chains, TILE + 1)
    counts: np.ndarray  # (chains,)
    noise: Noise
    slack: float
    whole: bool

    def admit(self, states: np.ndarray) -> None:
        for start in range(0, states.shape[1], TILE):
            for chain in range(len(states)):
                count, new = np.uint64(0), states[chain, start:][:TILE]
                for k in range(len(new)):
                    count += np.uint64(_note_change(self, chain, count, start + k, new[k]) != 0)
                self.counts[chain] = count
            _catch_up(self, len(states))

    def advance(self, turn: Turn, tallies: Tallies, stop: np.ndarray) -> None:
        chains, n = len(tallies.scales), len(self.rows)
        for block in range(len(self.free)):
            if is_raised(stop):
                return
            for chain in range(chains):
                rule = rule_at(tallies.scales[chain], self.slack, self.whole, turn.metropolis, 0.0)
                stream = stream_of(turn.key, turn.first + chain)
                position = turn.position + self.skipped[block]
                draw_thresholds(stream, position, TILE, turn.metropolis, self.noise)
                _spread(self.noise.thresholds, self.free[block])
                _set_edges(self, rule, chain, block * TILE)
                _update_block(self, rule, chain, block)
            _catch_up(self, chains)
        for chain in range(chains * turn.measured):
            whole = DenseStore(self.spins[chain, :n], self.fields[chain], self.bias, self.rows)
            tallies.energies[chain] = energy(whole)
            tallies.magnetizations[chain] = magnetization(whole.spins)

    def fetch(self, chain: int, out: np.ndarray) -> None:
        copy(self.spins[chain, : len(out)], out)


@inlined
def _spread(thresholds: np.ndarray, free: int) -> None:
    """Give the kth threshold to the kth free spin, as the general flock does."""
    if free & (free + 1):
        source = popcount(free)
        for k in range(TILE - 1, -1, -1):
            source -= (free >> k) & 1
            thresholds[k] = thresholds[source]


@inlined
def _set_edges(flock: DenseFlock, rule: Rule, chain: int, start: int) -> None:
    """An up spin can flip only if its field is below its edge, and a down spin if it is above."""
    for k in range(0, TILE, WIDTH):
        limit = read(flock.noise.thresholds, k) * rule.scale + rule.slack
        bias = read(flock.rough_bias, start + k)
        limit += (absolute(limit) + absolute(bias) + 1) * _MARGIN
        write(flock.edges, k, convert(read(flock.spins[chain], start + k), limit) * limit - bias)


@inlined
def _update_block(flock: DenseFlock, rule: Rule, chain: int, block: int) -> None:
    start, count, free = block * TILE, np.uint64(0), flock.free[block]
    spins, fields = flock.spins[chain, start:], flock.fields[chain, start:]
    near = read(fields, 0), read(fields, WIDTH)
    down = as_bits(read(spins, 0) < 0) | as_bits(read(spins, WIDTH) < 0) << WIDTH
    likely = (_below(near, flock.edges) ^ down) & free
    while likely:
        k = lowest_bit(likely)
        likely &= likely - 1
        write(flock.near, 0, near[0])
        write(flock.near, WIDTH, near[1])
        spin, field = spins[k], flock.near[k] + flock.bias[np.uint64(start + k)]
        threshold = flock.noise.thresholds[k]
        if accepts(rule, spin, field, limit_of(rule, threshold), threshold):
            change = _note_change(flock, chain, count, start + k, -spin)
            near = _add_row(near, flock.rows, (start + k) * flock.rows.shape[1] + start, change)
            count += np.uint64(1)
        # A flip seldom changes which spin is next, so as a branch this keeps nothing waiting.
        now = (_below(near, flock.edges) ^ down) & free & -2 << k
        if (now ^ likely) & (likely ^ (likely - 1)):
            likely = hidden(now)
    flock.counts[chain] = count


@inlined
def _below(tile: Tile, edges: np.ndarray) -> int:
    left, right = convert(tile[0], edges), convert(tile[1], edges)
    return as_bits(left < read(edges, 0)) | as_bits(right < read(edges, WIDTH)) << WIDTH


@inlined
def _note_change(flock: DenseFlock, chain: int, count: np.uint64, i: int, spin: int) -> int:
    place = np.uint64(chain), np.uint64(i)
    change, flock.spins[place] = spin - flock.spins[place], spin
    flock.moved[place[0], count], flock.changes[place[0], count] = i * flock.rows.shape[1], change
    return change


@inlined
def _catch_up(flock: DenseFlock, chains: int) -> None:
    fields = flock.fields
    for start in range(0, flock.spins.shape[1], TILE):
        for chain in range(np.uint64(chains)):
            if flock.counts[chain]:
                moved, changes = flock.moved[chain], flock.changes[chain]
                place = np.int64(chain) * fields.shape[1] + start
                tile = read(fields, place), read(fields, place + WIDTH)
                for k in range(flock.counts[chain]):
                    tile = _add_row(tile, flock.rows, moved[hidden(k)] + start, changes[k])
                write(fields, place, tile[0])
                write(fields, place + WIDTH, tile[1])


@inlined
def _add_row(tile: Tile, rows: np.ndarray, place: int, change: int) -> Tile:
    left, right = convert(read(rows, place), tile[0]), convert(read(rows, place + WIDTH), tile[0])
    return tile[0] + left * change, tile[1] + right * change
