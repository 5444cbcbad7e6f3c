"""A world and settings together, and what follows from the two."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Flags
from engine.exact import graph
from engine.exact.solver import Solution, Solver
from engine.methods.policy import as_sets, softened
from engine.methods.tables import Rules
from engine.model import Model, build_model
from engine.settings import MAX_STEPS, SETTINGS, Settings
from engine.world import World

USUAL_STEP_LIMIT = 300
NEGLIGIBLE_DISCOUNT = 1e-6
RECENCY = {"recent": 8.0, "plain": 1.0, "constant": 0.0}


@dataclass(frozen=True, eq=False)
class Setup:
    solver: Solver
    settings: Settings

    @classmethod
    def of(cls, world: World, settings: Settings) -> "Setup":
        return cls(Solver(build_model(world)), settings)

    @property
    def model(self) -> Model:
        return self.solver.model

    @property
    def evaluates(self) -> bool:
        return self.settings.learner.aim == "target"

    @cached_property
    def target(self) -> Flags:
        """The policy to evaluate, as the actions among which it chooses evenly."""
        if self.settings.target == "optimal":
            return self.solver.best().greedy
        if self.settings.target == "drawn":
            return self.model.drawn_policy()
        return np.ones((self.model.states, self.model.actions), bool)

    @cached_property
    def target_solution(self) -> Solution:
        return self.solver.evaluate(softened(as_sets(self.target), self.model.actions, 0))

    @cached_property
    def step_limit(self) -> int:
        if self.settings.max_steps:
            return self.settings.max_steps
        model, gamma = self.model, self.model.dynamics.gamma
        horizon = MAX_STEPS
        if gamma < 1:
            steps = math.log(NEGLIGIBLE_DISCOUNT) / math.log(max(gamma, 0.5))
            horizon = min(math.ceil(steps), MAX_STEPS)
        # A plain average never forgets a poor estimate of a cut-off tail, so let episodes finish.
        if self.evaluates and self._behaviour_always_ends():
            return MAX_STEPS
        if self.evaluates and gamma < 1:
            return horizon
        limit = USUAL_STEP_LIMIT
        if self.settings.starts == "start":  # Room to stumble on a distant exit.
            limit = min(max(limit, 2 * model.states), MAX_STEPS)
        limit = round(limit * self.settings.learner.episode_scale)
        return limit if model.world.has_exit else min(limit, horizon)

    def _behaviour_always_ends(self) -> bool:
        taken = None if self.settings.epsilon else self.target
        return bool(np.isfinite(graph.moves_to_end(self.model, taken)).all())

    @cached_property
    def rules(self) -> Rules:
        settings = self.settings

        def code(name: str) -> int:
            return list(SETTINGS[name].choices).index(getattr(settings, name))

        return Rules(
            epsilon=float(settings.epsilon),
            softmax=settings.softmax,
            temperature=float(settings.temperature),
            decay=float(settings.decay),
            visits=code("visits"),
            starts=code("starts"),
            recency=RECENCY[settings.averaging],
            alpha=float(settings.alpha),
            max_steps=self.step_limit,
            at_limit=code("at_limit"),
            weighted=settings.weighting == "weighted",
            improve_every=settings.improve_every,
            clear=settings.estimates == "clear",
        )
