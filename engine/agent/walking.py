"""Generating episodes, and keeping their record."""

import numpy as np

from engine.agent.choosing import Chooser, decayed
from engine.agent.fetching import fetch_for_step, fetch_next_start
from engine.agent.random_bits import draw, happens, one_of
from engine.agent.records import Verdict
from engine.agent.tables import AtLimit, Starts, Visits
from engine.support.arrays import Index
from engine.support.compiled import kernel, piece, verb

SKEWED_GREEDY_SHARE = 0.1
ELSEWHERE_EVERY = 10  # With Starts.MOSTLY_START.


def begins_at_start(starts: int, earlier_episodes: int) -> bool:
    if starts == Starts.MOSTLY_START:
        return (earlier_episodes + 1) % ELSEWHERE_EVERY != 0
    return starts == Starts.START


_begins_at_start, _decayed = piece(begins_at_start), piece(decayed)


class Walker(Chooser):
    @verb
    def generate_episode(self, epsilon: float) -> int:
        """Follow the policy, softened by ε, to the end or the step limit. Returns the length T."""
        S = self.start()
        A = self.choose(0, S, epsilon)
        T, earned, discount = 0, 0.0, 1.0  # Faster here than in the tally, where `take` has them.
        while True:
            fetch_for_step(self, S, A)
            R, S = self._act(T, S, A)
            T, earned, discount = T + 1, earned + discount * R, discount * self.gamma
            if self.is_terminal(S) or self.step_limit == T:
                break
            A = self.choose(T, S, epsilon)
        self.tally[0].length, self.tally[0].earned = T, earned
        fetch_next_start(self)
        self._judge_visits(T, cut_off=not self.is_terminal(S))
        return T

    @verb
    def start(self) -> Index:
        """S₀, from where the `starts` setting says."""
        rules, tally = self.rules, self.tally[0]
        tally.stamp += 1
        tally.earned, tally.discount = 0.0, 1.0
        if rules.driven_steps:
            return np.uint64(self.steps[0].state)
        if _begins_at_start(rules.starts, tally.episodes):
            s, tally.start_share = self.sampler.draw_start(self.tally), 1.0
        elif rules.starts == Starts.GIVEN_PAIR:
            s, tally.start_share = np.uint64(rules.given_state), 0.0
        else:
            s = one_of(draw(self.tally), len(self.q))
            tally.start_share = self.sampler.start_share[s]
        self.steps[0].state = s
        return s

    @verb
    def choose(self, t: int, s: Index, epsilon: float) -> Index:
        """Aₜ, from the policy softened by ε. Exploring starts draw A₀ in their own way."""
        rules, actions = self.rules, self.q.shape[1]
        if rules.record:
            note = self.notes[t]
            note.greedy, note.verdict = self.greedy[s], Verdict.LEFT_TARGET.value
            note.G, note.W = np.nan, 0.0
            if t < rules.driven_steps:
                return np.uint64(self.steps[t].action)
        if t == 0 and rules.starts >= Starts.ANY_PAIR:
            if rules.starts == Starts.ANY_PAIR:
                return one_of(draw(self.tally), actions)
            if rules.starts == Starts.GIVEN_PAIR:
                return np.uint64(rules.given_action)
            if rules.starts == Starts.SKEWED:
                greedy, bits = self._draw_greedy(s), draw(self.tally)
                other = one_of(bits, actions - 1)
                other += np.uint64(other >= greedy)
                return greedy if happens(bits, SKEWED_GREEDY_SHARE) or actions == 1 else other
        return self._draw_action(s, epsilon)

    @verb
    def take(self, t: int, s: Index, a: Index) -> tuple[float, Index]:
        """Take action a in state s, as step t. Returns Rₜ₊₁ and Sₜ₊₁."""
        reward, following = self._act(t, s, a)
        tally = self.tally[0]
        tally.length = t + 1
        tally.earned += tally.discount * reward
        tally.discount *= self.gamma
        return reward, following

    @verb
    def _act(self, t: int, s: Index, a: Index) -> tuple[float, Index]:
        step, after = self.steps[np.uint64(t)], self.steps[np.uint64(t + 1)]
        if self.rules.driven_steps:
            return step.reward, np.uint64(after.state)
        heading, reward, following = self.sampler.draw_step(self.tally, s, a)
        step.action, step.heading, step.reward, after.state = a, heading, reward, following
        return reward, following

    @verb
    def is_terminal(self, s: Index) -> bool:
        return bool(s == np.uint64(len(self.q)))

    @verb
    def step(self, t: int) -> tuple[Index, Index, float]:
        """Sₜ, Aₜ, Rₜ₊₁"""
        step = self.steps[np.uint64(t)]
        return np.uint64(step.state), np.uint64(step.action), step.reward

    @verb
    def visit_counts(self, t: int) -> bool:
        """Whether Sₜ, Aₜ does not appear earlier, or whatever else the `visits` setting asks."""
        return bool(self.steps[np.uint64(t)].verdict == Verdict.UPDATED.value)

    @verb
    def open_episode(self) -> None:
        rules, tally = self.rules, self.tally[0]
        tally.exploration = _decayed(rules.exploration, rules.decay, tally.episodes)

    @verb
    def close_episode(self) -> None:
        tally = self.tally[0]
        tally.episodes += 1
        tally.steps += tally.length
        tally.cut_offs += not self.is_terminal(np.uint64(self.steps[tally.length].state))
        tally.from_start += tally.start_share
        tally.returns_from_start += tally.start_share * tally.earned

    @verb
    def _judge_visits(self, T: int, cut_off: bool) -> None:
        """Say which steps count. A pass of its own is faster than doing so while walking."""
        rules, stamp = self.rules, self.tally[0].stamp
        dropped = cut_off and rules.at_limit == AtLimit.DROP
        if rules.visits == Visits.FIRST and not dropped:
            for t in range(T):
                s, a, _ = self.step(t)
                pair = self.pairs[s, a]
                verdict = Verdict.NOT_FIRST if pair.last_met == stamp else Verdict.UPDATED
                self.steps[np.uint64(t)].verdict, pair.last_met = verdict.value, stamp
            return
        for t in range(T):
            skipped = t > 0 and rules.visits == Visits.INITIAL
            verdict = Verdict.NOT_INITIAL if skipped else Verdict.UPDATED
            self.steps[t].verdict = (Verdict.DROPPED if dropped else verdict).value


@kernel
def move_by_hand(agent: Walker, t: int, s: int, a: int) -> Index:
    """Take step t, or with t = −1 only stand at a start. Returns where the agent is then."""
    if t < 0:
        return agent.start()
    return agent.take(t, np.uint64(s), np.uint64(a))[1]
