"""Carries what was learned across an edit of the world, also for states that go and come back."""

from dataclasses import dataclass

import numpy as np

from engine.agent.agent import Agent
from engine.support.arrays import Ints, Records
from engine.tasks.action_sets import as_sets
from engine.tasks.task import Task
from engine.tasks.world import Action

CARRIED = ("q", "n", "forgotten", "weight")
MOST_PAIRS_SET_ASIDE = 600_000


@dataclass(frozen=True, eq=False)
class Knowledge:
    """Rows of an agent's tables, named in a way that outlasts an edit."""

    coordinates: Ints
    actions: tuple[Action, ...]
    tables: dict[str, Records]

    @classmethod
    def of(cls, task: Task, agent: Agent) -> "Knowledge":
        tables = {name: getattr(agent, name) for name in CARRIED}
        return cls(task.layout.coordinates, task.action_labels, tables)

    @property
    def pairs(self) -> int:
        return len(self.coordinates) * len(self.actions)

    def write_into(self, task: Task, agent: Agent) -> None:
        states = task.layout.states_at(self.coordinates)
        shared = [action for action in self.actions if action in task.action_labels]
        was = np.array([self.actions.index(action) for action in shared], int)
        now = np.array([task.action_labels.index(action) for action in shared], int)
        source, target = np.ix_(np.flatnonzero(states >= 0), was), np.ix_(states[states >= 0], now)
        for name, table in self.tables.items():
            getattr(agent, name)[target] = table[source]

    def missing_from(self, task: Task) -> "Knowledge":
        """The rows that hold something which this task has no place for."""
        missing = task.layout.states_at(self.coordinates) < 0
        if not set(self.actions) <= set(task.action_labels):
            missing[:] = True
        missing &= (self.tables["n"] + self.tables["forgotten"]).any(axis=1)
        tables = {name: table[missing] for name, table in self.tables.items()}
        return Knowledge(self.coordinates[missing], self.actions, tables)


def carry(known: tuple[Knowledge, ...], task: Task, agent: Agent) -> tuple[Knowledge, ...]:
    """Fill in an agent, from the oldest knowledge to the newest. Returns what found no place."""
    for knowledge in known:
        knowledge.write_into(task, agent)
    agent.tried[:] = as_sets(agent.n + agent.forgotten > 0)
    set_aside = [left for knowledge in known if (left := knowledge.missing_from(task)).pairs]
    while sum(knowledge.pairs for knowledge in set_aside) > MOST_PAIRS_SET_ASIDE:
        del set_aside[0]
    return tuple(set_aside)
