"""Choosing actions by the policy."""

import math

import numpy as np

from engine.agent.random_bits import draw, happens, one_of
from engine.agent.tables import Tables
from engine.support.arrays import Floats, Index
from engine.support.compiled import verb
from engine.tasks.action_sets import MEMBER, SHARES, SIZE, TIED

UNDERFLOW = -746.0  # Below it exp() gives 0, but is slow to do so.


def softmax(preference: Floats, temperature: float) -> Floats:
    odds = np.exp(preference / temperature)
    chances: Floats = odds / odds.sum(axis=-1, keepdims=True)
    return chances


def decayed(level: float, decay: float, episodes: int) -> float:
    """ε or the temperature after some episodes: half after `decay`, a third after twice that."""
    return level / (1 + episodes / decay) if decay else level


class Chooser(Tables):
    @property
    @verb
    def epsilon(self) -> float:
        """How much this episode explores. With softmax, it is the temperature."""
        exploration: float = self.tally[0].exploration
        return exploration

    @verb
    def pi(self, s: Index, a: Index) -> float:
        """π(a|s) of the greedy policy, which splits evenly among ties."""
        if self.sole[s] != TIED:
            return 1.0 if self.sole[s] == a else 0.0
        chance: float = SHARES[self.greedy[s], a]
        return chance

    @verb
    def b(self, s: Index, a: Index) -> float:
        """b(a|s) of the behaviour, which is the greedy policy softened by ε."""
        greedy = self.pi(s, a)
        chance: float = greedy + self.epsilon * (1 / self.q.shape[1] - greedy)
        return chance

    @verb
    def _first_greedy(self, s: Index) -> np.uint64:
        if self.sole[s] != TIED:
            return np.uint64(self.sole[s])
        return np.uint64(MEMBER[self.greedy[s], 0])

    @verb
    def _draw_greedy(self, s: Index) -> np.uint64:
        if self.sole[s] != TIED:
            return np.uint64(self.sole[s])
        tied = self.greedy[s]
        return np.uint64(MEMBER[tied, one_of(draw(self.tally), SIZE[tied])])

    @verb
    def _odds(self, s: Index, a: int, temperature: float) -> float:
        """Softmax's odds on an action, against 1 for the best."""
        exponent = self.preference[s, a] / temperature
        if exponent < UNDERFLOW:
            return 0.0
        return 1.0 if exponent == 0 else math.exp(exponent)

    @verb
    def _draw_action(self, s: Index, epsilon: float) -> np.uint64:
        actions = self.q.shape[1]
        if self.rules.softmax:
            chosen, total = 0, 0.0
            for a in range(actions):
                odds = self._odds(s, a, epsilon)
                total += odds
                if odds > 0 and happens(draw(self.tally), odds / total):
                    chosen = a
            return np.uint64(chosen)
        bits = draw(self.tally)
        greedy = self._draw_greedy(s)
        return one_of(bits, actions) if happens(bits, epsilon) else greedy

    @verb
    def _expected_q(self, s: Index, epsilon: float) -> float:
        """Σ π(a|s) Q(s, a) for the policy that explores this much."""
        actions = self.q.shape[1]
        total, value = 0.0, 0.0
        for a in range(actions):
            if self.rules.softmax:
                odds = self._odds(s, a, epsilon)
            else:
                odds = (1 - epsilon) * self.pi(s, np.uint64(a)) + epsilon / actions
            total += odds
            value += odds * self.q[s, a]
        return value / total
