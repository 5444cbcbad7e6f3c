"""Asking for memory before it is needed. It changes no result, but speeds up a large world."""

import numpy as np

from engine.agent.random_bits import one_of, peek
from engine.agent.tables import Tables
from engine.support.arrays import Index
from engine.support.compiled import piece
from engine.support.processor import prefetch

PAIRS_IN_CACHE = 16_000  # About as many as fit a processor core's own cache.


@piece
def fetch_for_step(tables: Tables, s: Index, a: Index) -> None:
    """What the update of this step will read, and where the step after it can lead."""
    if tables.q.size <= PAIRS_IN_CACHE:
        return
    prefetch(tables.q, s, a)
    prefetch(tables.pairs, s, a)
    prefetch(tables.bar, s)
    next_node = tables.sampler.next_node
    for heading in range(0, next_node.shape[1], 2):  # Those in between lead to much the same place.
        prefetch(next_node, np.uint64(next_node[s, heading]))


@piece
def fetch_next_start(tables: Tables) -> None:
    """The update draws nothing, so after a walk it is known where a random start would be."""
    if tables.q.size <= PAIRS_IN_CACHE:
        return
    s, sampler = one_of(peek(tables.tally), len(tables.q)), tables.sampler
    prefetch(sampler.start_share, s)
    prefetch(sampler.next_node, s)
    prefetch(sampler.reward_row, s)
    prefetch(tables.sole, s)
    prefetch(tables.greedy, s)
    prefetch(tables.q, s)
    prefetch(tables.pairs, s)
    prefetch(tables.pairs, s, np.uint64(tables.q.shape[1] // 2))
