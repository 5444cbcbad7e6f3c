"""Choosing actions, and improving the policy."""

import math

import numpy as np

from engine.agent.random_bits import draw, happens, one_of
from engine.agent.tables import Tables
from engine.support.arrays import Floats, Index
from engine.support.compiled import kernel, piece, verb
from engine.tasks.action_sets import MEMBER, SHARES, SIZE, SOLE, TIED


def softmax(preference: Floats, temperature: float) -> Floats:
    odds = np.exp(preference / temperature)
    chances: Floats = odds / odds.sum(axis=-1, keepdims=True)
    return chances


def decayed(level: float, decay: float, episodes: int) -> float:
    """ε or the temperature after some episodes: half after `decay`, a third after twice that."""
    return level / (1 + episodes / decay) if decay else level


@piece
def _larger(x: float, y: float) -> float:
    """One instruction, where max() also looks for NaN."""
    return x if x > y else y


@piece
def _smaller(x: float, y: float) -> float:
    return x if x < y else y


@piece
def _bar_between(best: float, second: float) -> float:
    middle = (best + second) / 2
    bar = middle if middle < best else second  # Neighbouring numbers have none between them.
    return bar if bar < best else -np.inf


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
    def improve(self, among_tried: bool = False) -> None:
        """π(s) ← argmax Q(s, ·) wherever Q has changed, once a round of episodes is over."""
        tally = self.tally[0]
        tally.round += 1
        if tally.round < self.rules.improve_every:
            return
        for place in range(tally.waiting):
            s = np.uint64(self.waiting[place])
            self.is_waiting[s] = 0
            best, second, greedy = self._rank(s, among_tried)
            self._set_greedy(s, greedy, best)
            self.bar[s] = _bar_between(best, second)
            if self.rules.clear:
                for a in range(self.q.shape[1]):
                    self.forgotten[s, a] += self.pairs[s, a].n
                    self.pairs[s, a].n = 0
        tally.round = 0
        tally.waiting = 0

    @verb
    def make_greedy(self, s: Index, among_tried: bool = False) -> None:
        """π(s) ← argmax Q(s, ·)"""
        best, _, greedy = self._rank(s, among_tried)
        self._set_greedy(s, greedy, best)

    @verb
    def make_greedy_after(self, s: Index, updated: Index) -> None:
        """The same, for a method whose very next update may wait for this max Q."""
        # The processor can rank the other actions while it is still working out the update.
        q, self.q[s, updated] = self.q[s, updated], -np.inf
        rival, _, rivals = self._rank(s, False)
        self.q[s, updated] = q
        greedy = rivals * (rival >= q) | (q >= rival) << np.int64(updated)
        self._set_greedy(s, greedy, _larger(rival, q))

    @verb
    def _set_greedy(self, s: Index, actions: int, best: float) -> None:
        greedy = np.uint64(actions)
        self.greedy[s], self.sole[s], self.best[s] = greedy, SOLE[greedy], best
        if self.rules.softmax:
            for a in range(self.q.shape[1]):
                self.preference[s, a] = self.q[s, a] - best

    @verb
    def _rank(self, s: Index, among_tried: bool) -> tuple[float, float, int]:
        """The highest Q, the second (which may equal it), and the actions that have the highest."""
        actions = self.q.shape[1]
        best, second, tied = -np.inf, -np.inf, 0
        for a in range(actions):
            bid = self._bid(s, a, among_tried)
            best, second = _larger(best, bid), _larger(_smaller(best, bid), second)
        for a in range(actions):
            tied |= (self._bid(s, a, among_tried) == best) << a
        return best, second, tied

    @verb
    def _bid(self, s: Index, a: int, among_tried: bool) -> float:
        """Q(s, a), or −∞ for an action that may not be greedy."""
        competes = not among_tried or self.tried[s] >> a & 1
        return self.q[s, a] if competes else -np.inf

    @verb
    def _mark_changed(self, s: Index, a: Index, before: float, after: float) -> None:
        """Put a state on the list for the next improvement, once, unless that would do nothing."""
        if self.pairs[s, a].n > 1 and not (self.rules.softmax or self.rules.clear):
            has_kept_its_side = (after > self.bar[s]) == (self.sole[s] == a)
            if has_kept_its_side or after == before:
                return
        self.tried[s] |= 1 << np.int64(a)
        tally = self.tally[0]
        self.waiting[tally.waiting] = s
        tally.waiting += np.uint64(self.is_waiting[s] == 0)
        self.is_waiting[s] = 1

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
    def _draw_action(self, s: Index, epsilon: float) -> np.uint64:
        actions = self.q.shape[1]
        if self.rules.softmax:
            chosen, total = 0, 0.0
            for a in range(actions):
                odds = math.exp(self.preference[s, a] / epsilon)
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
                odds = math.exp(self.preference[s, a] / epsilon)
            else:
                odds = (1 - epsilon) * self.pi(s, np.uint64(a)) + epsilon / actions
            total += odds
            value += odds * self.q[s, a]
        return value / total


@kernel
def make_greedy_everywhere(agent: Chooser, among_tried: bool) -> None:
    for s in range(len(agent.q)):
        agent.make_greedy(np.uint64(s), among_tried)
