"""What a learner keeps: its settings, its tables, and the record of the current episode."""

from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np

from engine.agent.records import NOTE, PAIR, STEP, TALLY
from engine.agent.sampler import Sampler
from engine.support.arrays import Floats, Ints, Records, aligned_zeros
from engine.tasks.action_sets import SOLE, TIED

RECENT_RETURNS = 256


class Visits(IntEnum):
    FIRST = 0
    INITIAL = 1
    EVERY = 2


class Starts(IntEnum):
    START = 0
    MOSTLY_START = 1
    ANY_CELL = 2
    ANY_PAIR = 3  # From here on, they also decide the first action.
    SKEWED = 4
    GIVEN_PAIR = 5


class AtLimit(IntEnum):
    ESTIMATE = 0
    ZERO = 1
    DROP = 2


class Weighting(IntEnum):
    WEIGHTED = 0
    ORDINARY = 1
    PER_DECISION = 2
    DISCOUNTING_AWARE = 3


class Rules(NamedTuple):
    """The settings, as numbers that a kernel can read."""

    softmax: bool
    exploration: float  # ε, or the temperature for softmax, before any decay.
    decay: float
    visits: int  # Visits
    starts: int  # Starts
    recency: float  # c in the rate c / (n + c − 1); 0 for a constant rate.
    alpha: float
    at_limit: int  # AtLimit
    weighting: int  # Weighting
    improve_every: int
    clear: bool
    free_loops: bool  # Whether going round in circles can cost nothing.
    record: bool = False  # Whether to fill in the notes.
    driven_steps: int = 0  # The length of an episode that was walked by hand, to be learned from.
    given_state: int = 0
    given_action: int = 0
    watch_from: int = 0  # The first state whose returns `recent` keeps.


class Tables(NamedTuple):
    sampler: Sampler
    rules: Rules
    gamma: float
    step_limit: int
    q: Floats  # [state, action]
    pairs: Records  # [state, action]: PAIR
    forgotten: Ints  # [state, action]: returns taken in before the current average.
    tried: Ints  # [state]: the set of actions that have had a return.
    greedy: Ints  # [state]: the policy, as a set of actions.
    sole: Ints  # [state]: the only greedy action, or TIED. It saves the walk a look-up.
    best: Floats  # [state]: the greedy actions' Q at the last improvement.
    bar: Floats  # [state]: the sole greedy action's Q is above it, and no other. −∞ for a tie.
    preference: Floats  # Softmax: Q − max Q at the last improvement.
    waiting: Ints  # States whose Q has changed since the last improvement.
    is_waiting: Ints  # [state]
    recent: Floats  # [watched state, action, RECENT_RETURNS]
    steps: Records  # The episode. After its last step comes the node where it stopped.
    notes: Records
    tally: Records  # One TALLY.

    @classmethod
    def new(
        cls,
        sampler: Sampler,
        rules: Rules,
        gamma: float,
        step_limit: int,
        initial_q: float = 0.0,
        seed: int = 0,
        watched_states: int = 0,
    ) -> Self:
        states, actions = shape = len(sampler.next_node), sampler.heading.shape[1]
        q, pairs = aligned_zeros(shape, float), aligned_zeros(shape, PAIR)
        q[:], pairs["weight"] = initial_q, 1
        tally = np.zeros(1, TALLY)
        tally["random"] = np.random.SeedSequence(seed).generate_state(1, np.uint64)
        return cls(
            sampler,
            rules,
            gamma,
            step_limit,
            q=q,
            pairs=pairs,
            forgotten=np.zeros(shape, np.int64),
            tried=np.zeros(states, np.uint16),
            greedy=np.full(states, 2**actions - 1, np.uint16),
            sole=np.full(states, TIED, np.uint8),
            best=np.full(states, float(initial_q)),
            bar=np.full(states, -np.inf),
            preference=np.zeros(shape),
            waiting=np.zeros(states + 1, np.uint32),
            is_waiting=np.zeros(states, np.uint8),
            recent=np.full((watched_states, actions, RECENT_RETURNS), np.nan),
            steps=np.zeros(step_limit + 1, STEP),
            notes=np.zeros(step_limit + 1, NOTE),
            tally=tally,
        )

    @property
    def n(self) -> Ints:
        return self.pairs["n"]

    @property
    def scatter(self) -> Floats:
        return self.pairs["scatter"]

    def with_rules(self, **changes: float) -> Self:
        """The same tables under other rules."""
        return self._replace(rules=self.rules._replace(**changes))  # type: ignore[arg-type]

    def with_step_limit(self, step_limit: int) -> Self:
        steps, notes = np.zeros(step_limit + 1, STEP), np.zeros(step_limit + 1, NOTE)
        return self._replace(step_limit=step_limit, steps=steps, notes=notes)

    def follow(self, action_sets: Ints) -> None:
        """Take a given policy as the greedy one."""
        self.greedy[:], self.sole[:] = action_sets, SOLE[action_sets]
