"""What the rest of the app needs to know about a method, and the one loop that runs them all."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from engine.agent.agent import Agent
from engine.agent.tables import Rules
from engine.methods.aims import Aim
from engine.methods.lines import Line
from engine.support.compiled import kernel, piece

# Groups of settings, for `Method.uses`.
MONTE_CARLO = frozenset({"visits", "at_limit"})
POLICY_ITERATION = frozenset({"averaging", "initial_q", "improve_every"})
EXPLORING = frozenset({"epsilon", "exploration", "decay"})

# What the book does, for `Method.textbook`.
PLAIN_EPISODES: dict[str, object] = {"averaging": "plain", "at_limit": "zero"}
CONSTANT_ALPHA: dict[str, object] = {"averaging": "constant", "alpha": 0.5}
FROM_THE_START: dict[str, object] = {"starts": "start"}


@dataclass(frozen=True)
class OwnCode:
    """A student's file, as it was when it was picked or last saved."""

    path: Path
    source: bytes = field(repr=False)
    stands_in_for: str


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    summary: str  # Follows a few words on where its episodes begin.
    episode: Callable[[Agent], None]  # The algorithm: one episode, and what is learned from it.
    aims_at: Aim
    uses: frozenset[str]  # The settings that it has, beyond those that every method has.
    defaults: Mapping[str, object] = field(default_factory=dict)  # If not the declared ones.
    textbook: Mapping[str, object] = field(default_factory=dict)  # The defaults under Textbook.
    weighs_returns: bool = False  # By importance sampling.
    updates_while_walking: bool = False
    among_tried: bool = False  # Whether an untried action is barred from being greedy.
    unlike_book: str = ""  # What even the textbook settings leave different.
    lines: Callable[[Rules, int], Sequence[Line]] | None = None  # Pseudocode, given the step limit.
    own: OwnCode | None = None  # It runs in place of `episode`, in a process of its own.

    @cached_property
    def learn(self) -> Callable[[Agent, int, int], None]:
        """Compiled: runs episodes until their count, or that of the steps, reaches a number."""
        episode = piece(self.episode)

        def learn(agent: Agent, last_episode: int, last_step: int) -> None:
            tally = agent.tally[0]
            while tally.episodes < last_episode and tally.steps < last_step:
                agent.open_episode()
                # Each branch is compiled by itself. In all but the last, the compiler knows the
                # number of actions and can drop what the usual rules never need.
                if agent.has_usual_rules(4):  # noqa: SIM114
                    episode(agent.with_usual_rules())
                elif agent.has_usual_rules(8):  # noqa: SIM114
                    episode(agent.with_usual_rules())
                elif agent.has_usual_rules(9):
                    episode(agent.with_usual_rules())
                else:
                    episode(agent)
                agent.close_episode()

        # numba tells compiled functions apart by these names.
        learn.__module__, learn.__qualname__ = self.episode.__module__, f"learn_{self.name}"
        return kernel(learn)
