"""A task and settings together, and what follows from the two."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from engine.agent.agent import Agent
from engine.agent.sampler import Sampler, sampler_of
from engine.agent.tables import AtLimit, Rules, Starts, Visits, Weighting
from engine.exact import graph
from engine.exact.solver import Solution, Solver
from engine.learning.intervals import returns_needed
from engine.learning.settings import MAX_STEPS, Settings
from engine.support.arrays import Flags, Floats
from engine.tasks.action_sets import as_sets, softened
from engine.tasks.kinds import build_task
from engine.tasks.task import Task
from engine.tasks.world import World

USUAL_STEP_LIMIT = 300
SHORT_STEP_LIMIT = 50
SHORTEST_STEP_LIMIT = 20  # Where each step adds noise: a slip, or a factor of the weight.
NEGLIGIBLE_DISCOUNT = 1e-6


@dataclass(frozen=True, eq=False)
class Setup:
    solver: Solver
    settings: Settings
    # A set-up that differs only in its seed. It works out the slow things once for both.
    _like: "Setup | None" = field(default=None, repr=False)

    @classmethod
    def of(cls, subject: World | Task, settings: Settings) -> "Setup":
        return cls(Solver(subject if isinstance(subject, Task) else build_task(subject)), settings)

    def with_world(self, world: World) -> "Setup":
        return Setup(Solver(build_task(world), earlier=self.solver), self.settings)

    def with_settings(self, settings: Settings) -> "Setup":
        return Setup(self.solver, settings)

    def with_seed(self, seed: int) -> "Setup":
        return Setup(self.solver, replace(self.settings, seed=seed), self._like or self)

    @property
    def task(self) -> Task:
        return self.solver.task

    @property
    def evaluates(self) -> bool:
        return self.settings.aim.is_given

    @cached_property
    def target(self) -> Flags:
        """The policy to evaluate, as the actions among which it chooses evenly."""
        if self.settings.target == "optimal":
            return self.solver.optimal_actions
        if self.settings.target == "drawn":
            return self.task.drawn_policy()
        return np.ones((self.task.states, self.task.actions), bool)

    @cached_property
    def target_solution(self) -> Solution:
        if self._like is not None:
            return self._like.target_solution
        return self.solver.evaluate(softened(as_sets(self.target), self.task.actions, 0))

    @cached_property
    def returns_for_interval(self) -> Floats:
        """[state, action]: how many of the target's returns make a 95% interval trustworthy."""
        if self._like is not None:
            return self._like.returns_for_interval
        return returns_needed(self.solver, self.target, self.target_solution.q)

    @property
    def short_episodes(self) -> bool:
        """They are less noisy, and lose nothing if they start anywhere and tails are estimated."""
        settings = self.settings
        free_to_choose = not settings.max_steps and not self.evaluates
        return free_to_choose and settings.starts_anywhere and settings.at_limit == "estimate"

    @cached_property
    def step_limit(self) -> int:
        if self._like is not None:
            return self._like.step_limit
        if self.settings.max_steps:
            return self.settings.max_steps
        task, gamma = self.task, self.task.mdp.gamma
        horizon = MAX_STEPS
        if gamma < 1:
            steps = math.log(NEGLIGIBLE_DISCOUNT) / math.log(max(gamma, 0.5))
            horizon = min(math.ceil(steps), MAX_STEPS)
        # A plain average never forgets a poor estimate of a cut-off tail, so let episodes finish.
        if self.evaluates and self._behaviour_always_ends():
            return MAX_STEPS
        if self.evaluates and gamma < 1:
            return horizon
        if not self.short_episodes:
            limit = min(max(USUAL_STEP_LIMIT, task.wandering_steps), MAX_STEPS)
        elif self.settings.learner.weighs_returns or task.world.slip:
            limit = SHORTEST_STEP_LIMIT
        else:
            limit = max(SHORT_STEP_LIMIT, task.crossing_steps)
        return limit if task.has_exit else min(limit, horizon)

    def in_force(self) -> dict[str, Any]:
        """The settings in use, with the step limit that they come to."""
        return self.settings.in_use() | {"max_steps": self.step_limit}

    def _behaviour_always_ends(self) -> bool:
        taken = None if self.settings.epsilon else self.target
        return bool(np.isfinite(graph.moves_to_end(self.task.mdp, taken)).all())

    @cached_property
    def sampler(self) -> Sampler:
        return sampler_of(self.task.mdp) if self._like is None else self._like.sampler

    @property
    def rules(self) -> Rules:
        settings, task = self.settings, self.task
        recency = {"recent": float(settings.recency), "plain": 1.0, "constant": 0.0}
        return Rules(
            softmax=settings.softmax,
            exploration=float(settings.temperature if settings.softmax else settings.epsilon),
            decay=float(settings.decay),
            visits=Visits[_constant(settings.visits)].value,
            starts=Starts[_constant(settings.starts)].value,
            recency=recency[settings.averaging],
            alpha=float(settings.alpha),
            at_limit=AtLimit[_constant(settings.at_limit)].value,
            weighting=Weighting[_constant(settings.weighting)].value,
            improve_every=settings.improve_every,
            clear=settings.estimates == "clear",
            free_loops=task.mdp.gamma == 1 and not self.evaluates and task.has_free_moves,
        )

    def new_agent(self, watched_states: int = 0) -> Agent:
        settings, gamma = self.settings, self.task.mdp.gamma
        agent = Agent.new(
            self.sampler,
            self.rules,
            gamma,
            self.step_limit,
            settings.initial_q,
            settings.seed,
            watched_states,
        )
        if self.evaluates:
            agent.follow(as_sets(self.target))
        return agent


def _constant(choice: str) -> str:
    """any-pair → ANY_PAIR"""
    return choice.upper().replace("-", "_")
