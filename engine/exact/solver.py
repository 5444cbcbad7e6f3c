"""The value of any policy, and the best policy, for one task.

At γ = 1 a policy may never end. Its *gain* is then its long-run reward per step, and its *bias*
what it earns beyond that. The value is the limit as γ → 1: −∞ or +∞ by the sign of the gain,
and the bias where the gain is 0. Below γ = 1 the gain is always 0.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.exact import elimination, excursions, graph
from engine.exact.sweeps import CLEARLY_BETTER, MOST_CARE, Backups, Sweeper, WholeSweeper
from engine.support.arrays import Flags, Floats, Ints
from engine.tasks.action_sets import softened
from engine.tasks.mdp import MDP
from engine.tasks.task import Task
from engine.tasks.world import Action

TIE = 1e-9
CLOSE_CALL = 1e-10  # A hundred times what the way to an answer can change.
SOLUTIONS_KEPT = 4


class Abandoned(Exception):
    """Nobody wants this task's answer any more."""


@dataclass(frozen=True, eq=False)
class Solution:
    values: Floats  # [state]
    q: Floats  # [state, action]
    greedy: Flags  # [state, action]: all actions tied for the best Q.
    start_value: float
    has_close_call: bool  # Whether some action is only just tied, or only just not.


@dataclass(frozen=True, eq=False)
class _Hint:
    """The answer for another version of the task. It must not keep that version alive."""

    coordinates: Ints
    actions: tuple[Action, ...]
    choice: Ints  # [state], or −1 where it says nothing.
    values: Floats  # [state]


class Solver:
    def __init__(self, task: Task, earlier: "Solver | None" = None) -> None:
        """`earlier` is of the task before an edit. Its answers are where this one starts."""
        self.task, self.mdp = task, task.mdp
        self.abandoned = False  # Another thread may set this to cut a long solve short.
        self._best: dict[float, Solution] = {}
        self._room: int = max(100 * task.mdp.nodes, 0 if earlier is None else earlier._room)
        self._hints = {} if earlier is None else earlier._hints_for_next()

    def evaluate(self, policy: Floats) -> Solution:
        """The exact values of π(a|s), given as [state, action]."""
        return self._solution(*self._gain_and_bias(policy))

    def start_value(self, policy: Floats) -> float:
        gain, bias = self._gain_and_bias(policy, bias_beside_gain=False)
        starts = [self.mdp.start_hub]
        return float(_limit(gain[starts], bias[starts])[0])

    def total(self, policy: Floats, reward: Floats, gamma: float) -> Floats:
        """[node]: the expected sum of another reward for each state, at another discount.

        The policy must end for sure, or the discount be below 1.
        """
        return self._solve(policy, reward, self.mdp._replace(gamma=gamma))[1]

    def solved(self, epsilon: float) -> Solution | None:
        """The result of `best`, if it is at hand."""
        return self._best.get(epsilon)

    def best(self, epsilon: float = 0.0) -> Solution:
        """The best ε-soft policy's values. ε = 0 gives the optimum, and 1 the uniform policy."""
        if (solution := self.solved(epsilon)) is None:
            solution = self._policy_iteration(float(epsilon))
            newest = list(self._best.items())
            kept = [each for each in newest if each[0] == 0] + newest[-SOLUTIONS_KEPT:]
            self._best = dict([*kept, (epsilon, solution)])
        return solution

    @cached_property
    def optimal_actions(self) -> Flags:
        """The same in every release and after any edits, since a saved run may follow them.

        Close calls depend on the way to the answer, so they are always settled by the same way.
        """
        if not self.best().has_close_call:
            return self.best().greedy
        fresh = Solver(self.task)
        fresh._sweeper = WholeSweeper(self.mdp, self.moves_to_end)
        return fresh.best().greedy

    @cached_property
    def moves_to_end(self) -> Floats:
        return graph.moves_to_end(self.mdp)

    @cached_property
    def _order(self) -> tuple[Ints, Ints]:
        mdp = self.mdp
        hubs = np.arange(mdp.start_hub, mdp.nodes)
        # A hub with one way in is best taken out at once. The others connect many states.
        ways_in = np.bincount(mdp.next_node.ravel(), minlength=mdp.nodes)[hubs]
        states = self.task.elimination_order()
        order = np.concatenate([hubs[ways_in == 1], states, hubs[ways_in != 1], [mdp.end]])
        return order, np.argsort(order)

    @cached_property
    def _reward(self) -> Floats:
        return self.mdp.expect(self.mdp.mean_reward())

    def _ahead(self, by_node: Floats) -> Floats:
        """γ E[x(S′)] as [state, action]."""
        mdp = self.mdp
        if mdp.gamma == 0:
            return np.zeros_like(self._reward)
        with np.errstate(invalid="ignore", over="ignore"):
            return mdp.gamma * self.mdp.expect(by_node[mdp.next_node])

    def _solve(
        self, policy: Floats, reward: Floats, mdp: MDP | None = None
    ) -> tuple[Floats, Floats, int]:
        if self.task.is_tangled and self.task.is_large:
            return excursions.gain_and_bias(mdp or self.mdp, policy, reward)
        while True:
            chain = elimination.new_chain(*self._order, self._room)
            status = elimination.eliminate(mdp or self.mdp, policy, reward, chain)
            if status != elimination.OUT_OF_ROOM:
                found = chain.gathered[:, : elimination.TIME].T.take(chain.place_of, axis=1)
                return found[elimination.GAIN], found[elimination.REWARD], status
            self._room *= 4

    def _gain_and_bias(
        self, policy: Floats, reward: Floats | None = None, bias_beside_gain: bool = True
    ) -> tuple[Floats, Floats]:
        states = self.mdp.states
        if reward is None:
            reward = np.einsum("sa,sa->s", policy, self._reward)
        gain, bias, status = self._solve(policy, reward)
        if bias_beside_gain and gain.any():
            bias = self._solve(policy, reward - gain[:states])[1]
        if status == elimination.DONE_WITH_BALANCED_LOOP:
            # Rewards that cancel round a loop: count from their long-run mean, not from one cell.
            bias -= self._solve(policy, bias[:states])[0]
        return gain, bias

    def _solution(self, gain: Floats, bias: Floats) -> Solution:
        states = self.mdp.states
        values = _limit(gain, bias)
        q = _limit(self._ahead(gain), self._reward + self._ahead(bias))
        best = q.max(axis=1, keepdims=True)
        size = abs(self._reward) + self._ahead(abs(bias))
        is_finite = np.isfinite(q) & np.isfinite(best)
        least = best - np.where(is_finite, TIE * abs(best) + CLEARLY_BETTER * size, 0)
        with np.errstate(invalid="ignore"):
            is_close = bool((abs(q - least) < CLOSE_CALL * size).any())
        return Solution(values[:states], q, q >= least, float(values[self.mdp.start_hub]), is_close)

    def _policy_iteration(self, epsilon: float) -> Solution:
        sensible, choice = self._first_policy(epsilon)
        tried: set[int] = set()
        while True:
            self._check_wanted()
            policy = softened(1 << choice, self.mdp.actions, epsilon)
            gain, bias = self._gain_and_bias(policy)
            # Evaluating a tangled task costs so much that no sweep is too careful.
            care = MOST_CARE if self.task.is_tangled else min(len(tried), MOST_CARE)
            tried.add(hash(choice.tobytes()))
            if epsilon < 1:
                allowed = sensible & self._undecided(gain)[:, None]
                backups = Backups(self._reward, allowed, epsilon, bias, choice)
                self._improve(backups, policy, gain, care)
            # Comparing with every earlier policy also ends a cycle that rounding might cause.
            if hash(choice.tobytes()) in tried:
                return self._solution(gain, bias)

    def _first_policy(self, epsilon: float) -> tuple[Flags, Ints]:
        """The actions that are worth considering, and a good choice among them."""
        mdp = self.mdp
        sensible, moves = np.ones(self._reward.shape, bool), self.moves_to_end
        if mdp.gamma == 1 and not self.task.has_free_moves and np.isinf(moves).any():
            # Any risk of never ending is worth −∞, and there is no use in making it smaller.
            sensible, moves = graph.sure_to_end(mdp, soft=epsilon > 0)
        merit = mdp.expect(-np.minimum(moves, mdp.nodes)[mdp.next_node])
        for known in list(self._best.values())[-1:]:
            merit = np.where(np.isfinite(known.values)[:, None], known.q, merit)
        hint, values = self._hints.get(epsilon), None
        if hint is not None and hint.actions == self.task.action_labels:
            states = self.task.layout.states_at(hint.coordinates)
            told = (states >= 0) & (hint.choice >= 0)
            merit[states[told], hint.choice[told]] = np.inf
            values = np.zeros(mdp.nodes)
            values[states[told]] = hint.values[told]
        choice = np.where(sensible, merit, -np.inf).argmax(axis=1)
        # This often leaves one evaluation to do. Without a discount, old values can mislead.
        if values is not None and mdp.gamma < 1:
            values += mdp.hub_means(values[mdp.hub_node])
            backups = Backups(self._reward, sensible, epsilon, values, choice)
            self._sweep(backups, care=0, from_exact=False)
        return sensible, choice

    def _hints_for_next(self) -> dict[float, _Hint]:
        """Its own answers, or those that it was given if the next edit came too soon for any."""
        task = self.task
        return {
            epsilon: _Hint(
                task.layout.coordinates,
                task.action_labels,
                np.where(np.isfinite(known.values), known.q.argmax(axis=1), -1),
                known.values,
            )
            for epsilon, known in self._best.items()
        } or self._hints

    def _undecided(self, gain: Floats) -> Flags:
        """Nothing beats +∞, so such states matter only where other values depend on them."""
        others = gain[: self.mdp.states] <= 0
        if others.all() or not others.any():
            return others
        others |= self._ahead(np.minimum(gain, 0)).any(axis=1)  # Their Q weighs gain against loss.
        return graph.reached_from(self.mdp, np.flatnonzero(others))

    def _improve(self, backups: Backups, policy: Floats, gain: Floats, care: int) -> None:
        """Improve the gain, or else the bias (Puterman, Markov Decision Processes, 10.3)."""
        reward, allowed, epsilon, bias, choice = backups
        states, nothing = self.mdp.states, np.zeros_like(reward)

        def improves(payoff: Floats, values: Floats) -> bool:
            these = backups._replace(payoff=payoff, values=values.copy())
            return self._sweep(these, care)

        if gain.any():
            if improves(nothing, gain):
                return
            allowed &= self._as_good_as(choice, nothing, gain)
        payoff = reward - gain[:states, None]
        if improves(payoff, bias):
            return
        # A loop that costs nothing ties with a costly exit, since each leads to the same value.
        # Taking the loop for good is better, and shows as a gain when the reward is −bias.
        task = self.task
        if task.mdp.gamma == 1 and epsilon == 0 and task.has_free_moves and (bias < 0).any():
            allowed &= self._as_good_as(choice, payoff, bias)
            shortfall = -bias[:states] * (gain[:states] == 0)
            improves(nothing + shortfall[:, None], self._gain_and_bias(policy, shortfall)[1])

    def _as_good_as(self, choice: Ints, payoff: Floats, values: Floats) -> Flags:
        q = payoff + self._ahead(values)
        margin = CLEARLY_BETTER * (abs(payoff) + self._ahead(abs(values)))
        return q >= np.take_along_axis(q, choice[:, None], axis=1) - margin

    @cached_property
    def _sweeper(self) -> Sweeper:
        return Sweeper(self.mdp, self.moves_to_end)

    def _sweep(self, backups: Backups, care: int, from_exact: bool = True) -> bool:
        """Returns False if exact values switch no action, since then nothing would."""
        for done, switched in enumerate(self._sweeper.switches(backups, care)):
            self._check_wanted()
            if from_exact and not done and not switched:
                return False
        return True

    def _check_wanted(self) -> None:
        if self.abandoned:
            raise Abandoned


def _limit(gain: Floats, bias: Floats) -> Floats:
    """The value as γ → 1. A bias is NaN only after overflowing both ways."""
    overflowed = np.where(np.isnan(bias), -np.inf, bias)
    return np.where(gain == 0, overflowed, np.copysign(np.inf, gain)) + 0.0
