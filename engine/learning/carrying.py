"""Carries what was learned across an edit of the world, also for states that go and come back."""

from dataclasses import dataclass

import numpy as np

from engine.agent.agent import Agent
from engine.support.arrays import Ints, Records
from engine.tasks.action_sets import as_sets
from engine.tasks.task import Task
from engine.tasks.world import Action

CARRIED = ("q", "pairs", "forgotten")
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
        source, target = np.flatnonzero(states >= 0), states[states >= 0]
        for name, table in self.tables.items():
            if self.actions == task.action_labels:  # Whole rows are copied far faster.
                _rows(getattr(agent, name))[target] = _rows(table).take(source)
            else:
                getattr(agent, name)[np.ix_(target, now)] = table[np.ix_(source, was)]

    def missing_from(self, task: Task) -> "Knowledge":
        """The rows that hold something which this task has no place for."""
        missing = task.layout.states_at(self.coordinates) < 0
        if not set(self.actions) <= set(task.action_labels):
            missing[:] = True
        rows = np.flatnonzero(missing)
        rows = rows[(self.tables["pairs"]["n"][rows] + self.tables["forgotten"][rows]).any(axis=1)]
        tables = {name: table[rows] for name, table in self.tables.items()}
        return Knowledge(self.coordinates[rows], self.actions, tables)


def _rows(table: Records) -> Records:
    """The same memory, with each row as one item."""
    return table.view(f"V{table.shape[1] * table.itemsize}")[:, 0]


def carry(known: tuple[Knowledge, ...], task: Task, agent: Agent) -> tuple[Knowledge, ...]:
    """Fill in an agent, from the oldest knowledge to the newest. Returns what found no place."""
    for knowledge in known:
        knowledge.write_into(task, agent)
    agent.tried[:] = as_sets(agent.n + agent.forgotten > 0)
    set_aside = [left for knowledge in known if (left := knowledge.missing_from(task)).pairs]
    while sum(knowledge.pairs for knowledge in set_aside) > MOST_PAIRS_SET_ASIDE:
        del set_aside[0]
    return tuple(set_aside)
