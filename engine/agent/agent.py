"""The agent that a method works with. This file adds the verbs that move its estimates."""

import numpy as np

from engine.agent.improving import Improver
from engine.agent.records import Verdict
from engine.agent.tables import RECENT_RETURNS, AtLimit, Rules, Weighting
from engine.support.arrays import Index
from engine.support.compiled import verb

GREEDY = 0.0  # The ε of a policy that does not explore.
# Products of many ratios overflow. At this size a sample has long since drowned out the others.
HUGE = 1e100


class Agent(Improver):
    @verb
    def has_usual_rules(self, actions: int) -> bool:
        rules, sampler = self.rules, self.sampler
        if rules.softmax or rules.clear or rules.record or rules.driven_steps:
            return False
        # Each size that the compiler knows saves a multiplication or a loop.
        return bool(
            rules.weighting == Weighting.WEIGHTED
            and self.q.shape[1] == actions
            and self.pairs.shape[1] == actions
            and sampler.heading.shape[1] == actions
            and sampler.next_node.shape[1] == actions
            and sampler.rewards.shape[1] == actions
            and len(sampler.thresholds) == 1
        )

    @verb
    def with_usual_rules(self) -> "Agent":
        """The same agent, with the rules that `has_usual_rules` tests spelled out as constants."""
        r = self.rules
        rules = Rules(
            False, r.exploration, r.decay, r.visits, r.starts, r.recency, r.alpha, r.at_limit,
            Weighting.WEIGHTED.value, r.improve_every, False, r.free_loops, False, 0, 0, 0,
            r.watch_from,
        )  # fmt: skip
        return Agent(self.sampler, rules, *self[2:])

    @verb
    def Q(self, s: Index, a: Index) -> float:
        """Q(s, a), which is 0 at the end."""
        return 0.0 if self.is_terminal(s) else self.q[s, a]

    @verb
    def max_Q(self, s: Index) -> float:
        """max Q(s, ·), for a method that makes the policy greedy after each update."""
        return 0.0 if self.is_terminal(s) else self.best[s]

    @verb
    def rest_of_return(self, T: int, epsilon: float) -> float:
        """What follows the last step: 0, or an estimate if the step limit cut the episode off.

        The estimate is of the policy softened by this ε.
        """
        last = np.uint64(self.steps[T].state)
        if self.is_terminal(last) or self.rules.at_limit != AtLimit.ESTIMATE:
            return 0.0
        estimate = self._expected_q(last, epsilon)
        if self.rules.free_loops and epsilon == 0:
            # A loop that costs nothing is worth 0, but would keep feeding any Q back to itself.
            # Shrinking the estimate a little, and less with each return, lets that Q fade.
            estimate *= 1 - 1 / np.sqrt(self.pairs[last, self._first_greedy(last)].n + 1)
        return estimate

    @verb
    def show(self, t: int, G: float, W: float = 1.0) -> None:
        """Note step t's return and weight, for the window to replay. It changes no estimate."""
        if self.rules.record:
            note = self.notes[t]
            note.verdict, note.G, note.W = self.steps[t].verdict, G, W
            self.tally[0].noted = t

    @verb
    def average_in(self, s: Index, a: Index, G: float) -> None:
        """Q(s, a) ← Q(s, a) + rate × (G − Q(s, a)), where the book's rate is 1 / n."""
        before, after = self._move(s, a, G, self._next_rate(s, a))
        self._mark_changed(s, a, before, after)

    @verb
    def average_with_variance(self, s: Index, a: Index, G: float) -> None:
        """Like `average_in`, for a fixed policy. It also keeps Welford's sum for the variance."""
        before, after = self._move(s, a, G, self._next_rate(s, a))
        self.pairs[s, a].scatter += (G - before) * (G - after)

    @verb
    def move_towards(self, t: int, s: Index, a: Index, target: float) -> None:
        """Q(s, a) ← Q(s, a) + α (target − Q(s, a)), as the update of step t."""
        if self.rules.record:
            self.steps[t].verdict = Verdict.UPDATED.value
        self.show(t, target)
        self._move(s, a, target, self._next_rate(s, a))

    @verb
    def weigh_in(self, s: Index, a: Index, G: float, W: float) -> None:
        """Take in a return with the importance-sampling weight W (Sutton and Barto, 5.5 to 5.8).

        Ordinary sampling averages W × G. Weighted sampling averages G and lets W set the rate:
        with plain averaging that is the book's W / C, since C = n × the mean weight.
        """
        rate = self._next_rate(s, a)
        if self.rules.weighting != Weighting.ORDINARY:
            pair = self.pairs[s, a]
            pair.weight = (1 - rate) * pair.weight + rate * W
            rate *= W / pair.weight
        else:
            G = min(max(W * G, -HUGE), HUGE)
        before, after = self._move(s, a, G, rate)
        self._mark_changed(s, a, before, after)
        tally = self.tally[0]
        tally.weighed += W > 0
        tally.weights += W
        tally.squared_weights += W * W

    @verb
    def times_ratio(self, W: float, s: Index, a: Index) -> float:
        """W × π(a|s) / b(a|s)"""
        self.tally[0].usable_steps += W > 0
        target = self.pi(s, a)
        return 0.0 if target == 0 else min(W * (target / self.b(s, a)), HUGE)

    @verb
    def rescaled(self, G: float, s: Index, a: Index) -> float:
        """G × π(a|s) / b(a|s), for a return of either sign."""
        self.tally[0].usable_steps += 1
        target = self.pi(s, a)
        return 0.0 if target == 0 else min(max(G * (target / self.b(s, a)), -HUGE), HUGE)

    @verb
    def _next_rate(self, s: Index, a: Index) -> float:
        """Count a return. The n-th has the rate c / (n + c − 1), which is 1 / n when c is 1."""
        pair, c = self.pairs[s, a], self.rules.recency
        pair.n += 1
        return self.rules.alpha if c == 0 else c / (pair.n + (c - 1))

    @verb
    def _move(self, s: Index, a: Index, target: float, rate: float) -> tuple[float, float]:
        """Returns Q(s, a) before and after."""
        before = self.q[s, a]
        after = before + rate * (target - before)
        self.q[s, a] = after
        watched = np.uint64(np.int64(s) - self.rules.watch_from)
        if watched < np.uint64(len(self.recent)):
            self.recent[watched, a, (self.pairs[s, a].n - 1) & (RECENT_RETURNS - 1)] = target
        if self.rules.record:
            note = self.notes[self.tally[0].noted]
            note.target, note.rate, note.before, note.after = target, rate, before, after
        return before, after
