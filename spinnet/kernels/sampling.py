"""Markov chains at a temperature, with their records."""

from typing import NamedTuple

import numpy as np

from spinnet._threads import Monitor
from spinnet.kernels.bits import dot_products, pack
from spinnet.kernels.compiler import inlined, kernel
from spinnet.kernels.noise import draw_sites, draw_spins, draw_thresholds, stream_of
from spinnet.kernels.store import Store, adapt, copy, energy, load
from spinnet.kernels.sweep import BLOCK, Noise, Rule, is_raised, look_up, set_limits, update


class Chains(NamedTuple):
    key: int
    position: int  # the draws that each replica has used before this call
    burn_in: int
    sweeps: int
    every: int
    random_start: bool
    random_order: bool
    metropolis: bool


class Records(NamedTuple):
    """Arrays (replicas, records, ...) of totals. One that is not wanted has an empty last axis."""

    energy: np.ndarray
    magnetization: np.ndarray
    overlaps: np.ndarray
    history: np.ndarray
    reference: np.ndarray  # packed columns


@kernel
def run_chains(
    store: Store,
    rule: Rule,
    chains: Chains,
    states: np.ndarray,
    first: int,
    last: int,
    free: np.ndarray,
    records: Records,
    noise: Noise,
    words: np.ndarray,
    monitor: Monitor,
) -> None:
    """Run replicas `first` to `last` − 1 of `states` in place."""
    n, total, sites = states.shape[1], chains.burn_in + chains.sweeps, noise.sites
    for replica in range(first, last):
        stream = stream_of(chains.key, replica)
        if chains.random_start:
            draw_spins(stream, states[replica])
        load(store, states[replica], sites)
        # Blocks of noise run on from sweep to sweep, so that small models fill the vectors too.
        position, end = chains.position, chains.position + total * len(free)
        used = drawn = 0
        record, next_record = 0, chains.burn_in + chains.every
        for sweep in range(1, total + 1):
            flips = attempts = 0
            while attempts < len(free):
                if used == drawn:
                    if is_raised(monitor.stop):
                        return
                    used, drawn = 0, min(BLOCK, end - position)
                    draw_thresholds(stream, position, chains.metropolis, noise.thresholds[:drawn])
                    set_limits(rule, noise, drawn)
                    if chains.random_order:
                        draw_sites(stream, position, len(free), sites[:drawn])
                        look_up(free, n, sites[:drawn])
                    position += drawn
                count = min(drawn - used, len(free) - attempts)
                order = sites[used:] if chains.random_order else free[attempts:]
                flips += update(store, rule, order[:count], noise, used)
                used += count
                attempts += count
            adapt(store, flips, (last - replica) * total - sweep)
            if sweep == next_record:
                _record(store, records, replica, record, words)
                record += 1
                next_record += chains.every
            monitor.done[0] += 1
        copy(store.spins, states[replica])


@inlined
def _record(store: Store, records: Records, replica: int, record: int, words: np.ndarray) -> None:
    spins = store.spins
    records.energy[replica, record] = energy(store)
    total = np.int32(0)
    for i in range(len(spins)):
        total = np.int32(total + spins[i])
    records.magnetization[replica, record] = total
    if records.overlaps.shape[2]:
        pack(spins, words)
        dot_products(records.reference, words, len(spins), records.overlaps[replica, record])
    if records.history.shape[2]:
        copy(spins, records.history[replica, record])
