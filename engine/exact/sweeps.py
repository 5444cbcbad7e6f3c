"""Value iteration, used to carry an improvement across the states between exact evaluations.

Only the first sweep has to be thorough: if it switches no action, the policy is the best. The
others just save evaluations, so they pass over the states near which little has changed.
"""

from collections.abc import Iterator
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from engine.exact import graph
from engine.support.arrays import Flags, Floats, Index, Ints
from engine.support.compiled import kernel, piece
from engine.tasks.mdp import MDP

CLEARLY_BETTER = 1e-12  # Relative to the numbers that were added up.
WORTH_PASSING_ON = 1e-4  # A value's relative change, with the least care.
MOST_CARE = 10
SWEEPS_IN_A_ROUND = 30  # Whole sweeps' worth of work: about what an evaluation costs.
MOST_WHOLE_SWEEPS = 200
FEW_STATES = 500  # Below this, the calls cost more than the states.


class Backups(NamedTuple):
    """What to back up. The sweeps change `values` and `choice`."""

    payoff: Floats  # [state, action]
    allowed: Flags  # [state, action]
    softness: float  # ε
    values: Floats  # [node]
    choice: Ints  # [state]


class _News(NamedTuple):
    """Who has to hear that a value has moved."""

    bounds: Ints  # Node n is reached from sources[bounds[n] : bounds[n + 1]].
    sources: Ints
    passed_on: Floats  # [node]: its value when they were last told.
    is_stale: Flags  # [node]
    tolerance: float


class Sweeper:
    def __init__(self, mdp: MDP, moves_to_end: Floats) -> None:
        self._mdp, self._ways_in = mdp, graph.ways_in(mdp)
        # Outward from the exits, which suits mazes; then through the states and back.
        outward, down = np.argsort(moves_to_end[: mdp.states], kind="stable"), np.arange(mdp.states)
        self._orders = [order.astype(np.uint32) for order in (outward, down, down[::-1])]

    def switches(self, backups: Backups, care: int) -> Iterator[int]:
        """Sweep until an evaluation is the better buy. Yields how many actions each switched.

        With more `care`, from 0 to MOST_CARE, finer changes are passed on, and for longer.
        """
        states = max(self._mdp.states, FEW_STATES)
        news, spent, last_switch = self._news(backups, WORTH_PASSING_ON * 0.1**care), 0.0, 0.0
        for order in cycle(self._orders):
            switched, backed_up = _sweep(self._mdp, backups, news, order)
            yield switched
            spent += backed_up / states + 1 / 40  # Even passing over them takes a little.
            last_switch = spent if switched else last_switch
            is_idle = not backed_up or spent - last_switch > SWEEPS_IN_A_ROUND / 3
            if is_idle or spent > SWEEPS_IN_A_ROUND * (1 + care / 2):
                return

    def _news(self, backups: Backups, tolerance: float) -> _News:
        everyone = np.ones(self._mdp.nodes, bool)
        return _News(*self._ways_in, backups.values.copy(), everyone, tolerance)


class WholeSweeper(Sweeper):
    """Passes over no state. Saved runs depend on its every step: see `Solver.optimal_actions`."""

    def switches(self, backups: Backups, care: int) -> Iterator[int]:
        quiet = 0
        for order in islice(cycle(self._orders), MOST_WHOLE_SWEEPS):
            switched, _ = _sweep(self._mdp, backups, self._news(backups, np.inf), order)
            yield switched
            quiet = 0 if switched else quiet + 1
            if quiet == len(self._orders):
                return


@kernel
def _sweep(mdp: MDP, backups: Backups, news: _News, order: Ints) -> tuple[int, int]:
    """Back up each stale state in place, switching to any clearly better action."""
    states, actions = backups.payoff.shape
    values, choice, epsilon = backups.values, backups.choice, backups.softness
    switched = backed_up = 0
    for s in order:
        if not news.is_stale[s]:
            continue
        news.is_stale[s] = False
        backed_up += 1
        total, best, best_action, current = 0.0, -1e308, choice[s], 0.0
        for a in range(actions):
            q = _q_and_size(mdp, backups, s, a)[0]
            total += q
            current = q if a == choice[s] else current
            is_best = backups.allowed[s, a] & (q > best)
            best, best_action = (q if is_best else best), (a if is_best else best_action)
        if best > current:
            margin = CLEARLY_BETTER * _q_and_size(mdp, backups, s, best_action)[1] + 1e-290
            if best > current + margin:
                choice[s], current = best_action, best
                switched += 1
        values[s] = (1 - epsilon) * current + epsilon * total / actions
        _pass_on(news, np.uint64(s), values[s])
    for hub in range(len(mdp.hub_bounds) - 1):
        total = 0.0
        for way in range(mdp.hub_bounds[hub], mdp.hub_bounds[hub + 1]):
            total += mdp.hub_chance[way] * values[mdp.hub_node[way]]
        values[states + 1 + hub] = total
        _pass_on(news, np.uint64(states + 1 + hub), total)
    return switched, backed_up


@piece
def _q_and_size(mdp: MDP, backups: Backups, s: Index, a: Index) -> tuple[float, float]:
    """Q(s, a), and the sum of the sizes of its terms."""
    q, size = backups.payoff[s, a], abs(backups.payoff[s, a])
    for outcome in range(len(mdp.chance)):
        node = mdp.next_node[s, mdp.heading[outcome, a]]
        ahead = mdp.gamma * mdp.chance[outcome] * backups.values[node]
        q, size = q + ahead, size + abs(ahead)
    return q, size


@piece
def _pass_on(news: _News, node: np.uint64, value: float) -> None:
    if abs(value - news.passed_on[node]) > news.tolerance * abs(value):
        news.passed_on[node] = value
        for way in range(news.bounds[node], news.bounds[node + np.uint64(1)]):
            news.is_stale[news.sources[way]] = True
