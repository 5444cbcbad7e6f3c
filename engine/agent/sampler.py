"""Draws the outcomes of an MDP: the only place where a learner meets the chances."""

from typing import NamedTuple

import numpy as np

from engine.agent.random_bits import LOW_HALF, ONE, draw, happens, one_of
from engine.support.arrays import Floats, Index, Ints, Records
from engine.support.compiled import verb
from engine.tasks.mdp import MDP

# A hub draws one of its ways evenly, and keeps it by chance or else takes its alias (Walker, 1977).
WAY = np.dtype([("keep", "f8"), ("reward", "f8"), ("node", "u4"), ("alias", "u4")], align=True)
START_HUB = 0


class Sampler(NamedTuple):
    heading: Ints  # [outcome, action]
    first_chance: float
    thresholds: Ints  # Share half a draw among the other outcomes.
    next_node: Ints
    reward_row: Ints  # [state]
    rewards: Floats  # [row, heading]
    hub_bounds: Ints
    ways: Records  # WAY
    start_share: Floats  # [state]: its chance of being the start, against that of the likeliest.

    @verb
    def draw_start(self, tally: Records) -> Index:
        return self._leave_hub(tally, START_HUB)[1]

    @verb
    def draw_step(self, tally: Records, s: Index, a: Index) -> tuple[Index, float, Index]:
        """Returns the heading, the reward, and the next state or the end."""
        heading = a
        if len(self.heading) > 1:
            bits, outcome = draw(tally), np.uint64(1)
            for n in range(len(self.thresholds)):
                outcome += np.uint64((bits & LOW_HALF) >= self.thresholds[n])
            # A branch here would be mispredicted at every slip.
            outcome *= np.uint64(not happens(bits, self.first_chance))
            heading = np.uint64(self.heading[outcome, a])
        reward = self.rewards[self.reward_row[s], heading]
        node = np.uint64(self.next_node[s, heading])
        end = len(self.next_node)
        if node > np.uint64(end):
            added, following = self._leave_hub(tally, np.int64(node) - end - 1)
            return heading, reward + added, following
        return heading, reward, node

    @verb
    def _leave_hub(self, tally: Records, hub: int | np.int64) -> tuple[float, Index]:
        first, bits = self.hub_bounds[np.uint64(hub)], draw(tally)
        drawn = first + one_of(bits, self.hub_bounds[np.uint64(hub + 1)] - first)
        alias = np.uint64(self.ways[drawn].alias)
        way = self.ways[drawn if happens(bits, self.ways[drawn].keep) else alias]
        return way.reward, np.uint64(way.node)


def sampler_of(mdp: MDP) -> Sampler:
    others = mdp.chance[1:]
    # Where none is needed there is one that no draw reaches, so that every grid has exactly one.
    shares = np.cumsum(others)[:-1] / others.sum() if len(others) > 1 else np.ones(1)
    start_share = np.zeros(mdp.states)
    start_share[mdp.starts] = mdp.start_chances / mdp.start_chances.max()
    return Sampler(
        mdp.heading,
        float(mdp.chance[0]),
        (shares * ONE).astype(np.uint64),
        mdp.next_node,
        *_shared_rows(mdp.reward),
        mdp.hub_bounds,
        _ways(mdp),
        start_share,
    )


def _shared_rows(reward: Floats) -> tuple[Ints, Floats]:
    """Neighbours that pay alike share a row, so a large world's rewards stay in the cache."""
    is_new = np.append(True, (reward[1:] != reward[:-1]).any(axis=1))
    return (np.cumsum(is_new) - 1).astype(np.uint32), reward[is_new]


def _ways(mdp: MDP) -> Records:
    """Each way that is less likely than the even share is topped up from a likelier one."""
    ways = np.zeros(len(mdp.hub_node), WAY)
    ways["node"], ways["reward"] = mdp.hub_node, mdp.hub_reward
    ways["keep"], ways["alias"] = 1, np.arange(len(ways))
    for hub in range(mdp.start_hub, mdp.nodes):
        span = mdp.ways_out_of(hub)
        chances = mdp.hub_chance[span.start : span.stop]
        if chances.min() == chances.max():
            continue
        share = dict(zip(span, (chances * len(span)).tolist(), strict=True))
        short = [way for way in span if share[way] < 1]
        ample = [way for way in span if share[way] >= 1]
        while short and ample:
            way, alias = short.pop(), ample[-1]
            ways["keep"][way], ways["alias"][way] = share[way], alias
            share[alias] -= 1 - share[way]
            if share[alias] < 1:
                short.append(ample.pop())
    return ways
