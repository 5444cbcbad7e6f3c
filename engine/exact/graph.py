"""What can be reached from where, whatever the chances."""

from typing import Any

import numpy as np

from engine.support.arrays import Flags, Floats, Ints
from engine.support.compiled import kernel
from engine.tasks.mdp import MDP


def headings(mdp: MDP, taken: Flags | None) -> Flags:
    """[state, heading]: where the actions in `taken` can veer to. None takes every action."""
    possible = np.full(mdp.next_node.shape, taken is None)
    if taken is not None:
        for outcome in mdp.heading:
            possible[:, outcome] |= taken
    return possible


def edges(mdp: MDP, taken: Flags | None = None) -> tuple[Ints, Ints]:
    """The source and target node of each move that the actions in `taken` can make."""
    possible = headings(mdp, taken)
    sources = np.concatenate([np.nonzero(possible)[0], mdp.hub_of_way()])
    targets = np.concatenate([mdp.next_node[possible], mdp.hub_node])
    return sources.astype(np.int32), targets.astype(np.int32)


def _matrix(mdp: MDP, sources: Ints, targets: Ints) -> Any:
    from scipy.sparse import csr_array  # SciPy is slow to import, and the window opens without it.

    return csr_array((np.ones(len(sources)), (sources, targets)), (mdp.nodes, mdp.nodes))


def ways_in(mdp: MDP) -> tuple[Ints, Ints]:
    """Bounds and sources: node n is reached from sources[bounds[n] : bounds[n + 1]]."""
    sources, targets = edges(mdp)
    backwards = _matrix(mdp, targets, sources)
    return backwards.indptr.astype(np.uint32), backwards.indices.astype(np.uint32)


def _distances(mdp: MDP, sources: Ints, targets: Ints, origin: Ints) -> Floats:
    from scipy.sparse.csgraph import dijkstra

    graph = _matrix(mdp, sources, targets)
    found: Floats = dijkstra(graph, indices=origin, unweighted=True, min_only=True)
    return found


def moves_to_end(mdp: MDP, taken: Flags | None = None) -> Floats:
    """For each node, the fewest moves that could end the episode. Infinite if none can."""
    sources, targets = edges(mdp, taken)
    return _distances(mdp, targets, sources, np.array([mdp.end]))


def reached_from(mdp: MDP, states: Ints, taken: Flags | None = None) -> Flags:
    return np.isfinite(_distances(mdp, *edges(mdp, taken), states))[: mdp.states]


def reached_from_start(mdp: MDP, taken: Flags | None = None) -> Flags:
    return reached_from(mdp, mdp.starts, taken)


def trapped(mdp: MDP, taken: Flags | None = None) -> Flags:
    """The states that an episode from the start can fall into and never end from."""
    stuck = np.isinf(moves_to_end(mdp, taken))[: mdp.states]
    return stuck & reached_from_start(mdp, taken) if stuck.any() else stuck


def may_never_end(mdp: MDP, taken: Flags) -> Flags:
    """The nodes from which an episode has some chance of going on for ever."""
    stuck = np.isinf(moves_to_end(mdp, taken))
    if not stuck.any():
        return stuck
    sources, targets = edges(mdp, taken)
    return np.isfinite(_distances(mdp, targets, sources, np.flatnonzero(stuck)))


def sure_to_end(mdp: MDP, soft: bool) -> tuple[Flags, Floats]:
    """The actions after which an episode can still be sure to end, and `moves_to_end` by those.

    A `soft` policy takes every action now and then, so one risky action spoils its state.
    """
    safe = np.ones((mdp.states, mdp.actions), bool)
    while True:
        moves = moves_to_end(mdp, safe)
        lost = np.isinf(moves)
        if not lost.any() or not _drop_risky(mdp, safe, lost, soft):
            return safe, moves


@kernel
def _drop_risky(mdp: MDP, safe: Flags, lost: Flags, soft: bool) -> bool:
    """Drop the actions that can lead to a lost node. A state left with none is lost too."""
    states, actions = safe.shape
    passes, changed = 0, True
    while changed:
        passes, changed = passes + 1, False
        for hub in range(len(mdp.hub_bounds) - 1):
            for s in mdp.hub_node[mdp.hub_bounds[hub] : mdp.hub_bounds[hub + 1]]:
                lost[states + 1 + hub] |= lost[s]
        for place in range(states):
            s, kept = place if passes % 2 else states - 1 - place, 0
            for a in range(actions):
                risky = lost[s]
                for outcome in range(len(mdp.chance)):
                    risky |= lost[mdp.next_node[s, mdp.heading[outcome, a]]]
                changed |= safe[s, a] and risky
                safe[s, a] &= not risky
                kept += safe[s, a]
            lost[s] |= kept < (actions if soft else 1)
    return passes > 1
