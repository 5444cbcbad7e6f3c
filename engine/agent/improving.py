"""Making the policy greedy on Q.

Late in a run, few updates change a greedy action. So each state keeps a *bar* between its best Q
and its second best, and is looked at again only when an update crosses that bar.
"""

import numpy as np

from engine.agent.walking import Walker
from engine.support.arrays import Index
from engine.support.compiled import kernel, piece, verb
from engine.tasks.action_sets import SOLE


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


class Improver(Walker):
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
            self._improve_state(s, among_tried)
            if self.rules.clear:
                for a in range(self.q.shape[1]):
                    self.forgotten[s, a] += self.pairs[s, a].n
                    self.pairs[s, a].n = 0
        tally.round = 0
        tally.waiting = 0

    @verb
    def _improve_state(self, s: Index, among_tried: bool) -> None:
        best, second, greedy = self._rank(s, among_tried)
        self._set_greedy(s, greedy, best)
        self.bar[s] = _bar_between(best, second)

    @verb
    def make_greedy(self, s: Index) -> None:
        """π(s) ← argmax Q(s, ·) at once, in a method that never calls `improve`."""
        best, _, greedy = self._rank(s, False)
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


@kernel
def make_greedy_everywhere(agent: Improver, among_tried: bool) -> None:
    for s in range(len(agent.q)):
        agent._improve_state(np.uint64(s), among_tried)
