"""Dense couplings in a fixed order, where adding rows of J to the fields is nearly all the work.

Within a block of spins only the block's own fields are kept up to date. The others then catch up a
tile at a time, so that each piece of J is fetched once for all of the chains.
"""

from typing import NamedTuple

import numpy as np

from spinnet.kernels.compiler import inlined
from spinnet.kernels.flock import Tallies, Turn
from spinnet.kernels.lanes import WIDTH, convert, read, write
from spinnet.kernels.matrix_stores import DenseStore
from spinnet.kernels.noise import Noise, draw_thresholds, stream_of
from spinnet.kernels.records import magnetization
from spinnet.kernels.store import copy, energy
from spinnet.kernels.sweep import is_raised, rule_at, set_limits, update

TILE = 2 * WIDTH


class DenseFlock(NamedTuple):
    spins: np.ndarray  # (chains, n)
    fields: np.ndarray  # (chains, padded n)
    bias: np.ndarray
    rows: np.ndarray  # (n, over padded n)
    sites: np.ndarray  # the free spins, each counted from the start of its block
    bounds: np.ndarray  # where each block starts in `sites`
    near_spins: np.ndarray  # (TILE,): scratch for a block
    near_fields: np.ndarray
    moved: np.ndarray  # (chains, TILE + 1): where the row of each spin that changed begins
    changes: np.ndarray  # (chains, TILE + 1)
    counts: np.ndarray  # (chains,)
    noise: Noise
    slack: float
    whole: bool

    def admit(self, states: np.ndarray) -> None:
        for start in range(0, states.shape[1], TILE):
            for chain in range(len(states)):
                _note_changes(self, chain, start, states[chain, start:][:TILE])
            _catch_up(self, len(states))

    def advance(self, turn: Turn, tallies: Tallies, stop: np.ndarray) -> None:
        chains, noise = len(tallies.scales), self.noise
        for block in range(len(self.bounds) - 1):
            if is_raised(stop):
                return
            start, sites = block * TILE, self.sites[self.bounds[block] : self.bounds[block + 1]]
            near = DenseStore(
                self.near_spins, self.near_fields, self.bias[start:], self.rows[start:, start:]
            )
            for chain in range(chains):
                rule = rule_at(tallies.scales[chain], self.slack, self.whole, turn.metropolis, 0.0)
                stream, position = (
                    stream_of(turn.key, turn.first + chain),
                    turn.position + self.bounds[block],
                )
                draw_thresholds(stream, position, TILE, turn.metropolis, noise)
                set_limits(rule, noise, TILE)
                spins = self.spins[chain, start:][:TILE]
                copy(spins, near.spins)
                for half in range(0, TILE, WIDTH):
                    write(near.fields, half, read(self.fields[chain], start + half))
                update(near, rule, sites, noise, 0)
                _note_changes(self, chain, start, near.spins[: len(spins)])
            _catch_up(self, chains)
        for chain in range(chains * turn.measured):
            whole = DenseStore(self.spins[chain], self.fields[chain], self.bias, self.rows)
            tallies.energies[chain] = energy(whole)
            tallies.magnetizations[chain] = magnetization(whole.spins)


@inlined
def _note_changes(flock: DenseFlock, chain: int, start: int, new: np.ndarray) -> None:
    spins, moved, changes = flock.spins[chain, start:], flock.moved[chain], flock.changes[chain]
    count = np.uint64(0)
    for k in range(len(new)):
        change = new[k] - spins[k]
        moved[count], changes[count], spins[k] = (start + k) * flock.rows.shape[1], change, new[k]
        count += np.uint64(change != 0)
    flock.counts[chain] = count


@inlined
def _catch_up(flock: DenseFlock, chains: int) -> None:
    fields, rows = flock.fields, flock.rows
    for start in range(0, fields.shape[1], TILE):
        for chain in range(np.uint64(chains)):
            moved, changes = flock.moved[chain], flock.changes[chain]
            place = np.int64(chain) * fields.shape[1] + start
            left, right = read(fields, place), read(fields, place + WIDTH)
            for k in range(flock.counts[chain]):
                left += convert(read(rows, moved[k] + start), fields) * changes[k]
                right += convert(read(rows, moved[k] + start + WIDTH), fields) * changes[k]
            write(fields, place, left)
            write(fields, place + WIDTH, right)
