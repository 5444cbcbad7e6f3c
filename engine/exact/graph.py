"""What can be reached from where, whatever the chances."""

from typing import Any

import numpy as np

from engine.arrays import Flags, Floats, Ints
from engine.model import Model


def headings(model: Model, taken: Flags | None) -> Flags:
    """[state, heading]: where the actions in `taken` can veer to. None takes every action."""
    possible = np.full(model.rest.shape, taken is None)
    if taken is not None:
        for outcome in model.dynamics.heading:
            possible[:, outcome] |= taken
    return possible


def edges(model: Model, taken: Flags | None = None) -> tuple[Ints, Ints]:
    """The source and target node of each move that the actions in `taken` can make."""
    world, possible = model.dynamics, headings(model, taken)
    hubs = np.repeat(np.arange(model.states + 1, model.nodes), np.diff(world.hub_bounds))
    sources = np.concatenate([np.nonzero(possible)[0], hubs])
    targets = np.concatenate([world.next_node[possible], world.hub_states])
    return sources.astype(np.int32), targets.astype(np.int32)


def _distances(model: Model, sources: Ints, targets: Ints, origin: Any) -> Floats:
    # SciPy is slow to import, and the window opens without it.
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    graph = csr_array((np.ones(len(sources)), (sources, targets)), (model.nodes, model.nodes))
    found: Floats = dijkstra(graph, indices=origin, unweighted=True, min_only=True)
    return found


def moves_to_end(model: Model, taken: Flags | None = None) -> Floats:
    """For each node, the fewest moves that could end the episode. Infinite if none can."""
    sources, targets = edges(model, taken)
    return _distances(model, targets, sources, model.states)


def reached_from_start(model: Model, taken: Flags | None = None) -> Flags:
    return np.isfinite(_distances(model, *edges(model, taken), model.starts))[: model.states]


def trapped(model: Model, taken: Flags | None = None) -> Flags:
    """The states that an episode from the start can fall into and never end from."""
    stuck = np.isinf(moves_to_end(model, taken))[: model.states]
    return stuck & reached_from_start(model, taken) if stuck.any() else stuck


def dissection_order(model: Model) -> Ints:
    """An order of the nodes in which eliminating them creates few new edges.

    This is nested dissection. The grid is halved again and again, and the states that connect
    two halves come after both. A cell's Morton code lists its halves, so the highest bit in which
    two codes differ names the cut between them.
    """
    rows, columns = model.cells.T
    code = np.zeros(model.states, np.int64)
    for bit in range(8):
        code |= (rows >> bit & 1) << (2 * bit + 1) | (columns >> bit & 1) << (2 * bit)
    sources, targets = edges(model)
    inner = (sources < model.states) & (targets < model.states)
    sources, targets = sources[inner], targets[inner]
    # A jump's one target serves for all its sources. Other moves pick one side of the cut.
    popular = np.bincount(targets, minlength=model.states) > 4 * model.actions
    takes_target = popular[targets] | (code[targets] > code[sources])
    cut = np.zeros(model.states, np.int32)
    highest_bit = np.frexp(code[sources] ^ code[targets])[1]
    np.maximum.at(cut, np.where(takes_target, targets, sources), highest_bit)
    states = np.lexsort((cut, code | ((1 << cut) - 1)))
    return np.concatenate([states, np.arange(model.states + 1, model.nodes), [model.states]])
