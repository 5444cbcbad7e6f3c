"""One learner on one task, with its own seeded generator.

However the episodes are sliced or recorded, the same seed gives the same Q, bit for bit.
"""

from dataclasses import dataclass, fields, replace

import numpy as np

from engine.agent.agent import Agent
from engine.agent.improving import make_greedy_everywhere
from engine.agent.tables import Starts
from engine.agent.walking import move_by_hand
from engine.learning.carrying import Knowledge, carry
from engine.learning.frame import Episode, EpisodeKind, Frame, Learned, Tally
from engine.learning.intervals import FEWEST_RETURNS
from engine.learning.settings import SETTINGS, Settings
from engine.learning.setup import Setup
from engine.support.arrays import Floats

NO_LIMIT = 2**62
PAIRS_ALL_WATCHED = 1024  # Up to this many pairs, every pair's recent returns are kept.
COUNT_AFTER_EDIT = 40  # Lets "Favour recent" forget an old world within a few hundred returns.
CHANGES_KEPT = 100


@dataclass(frozen=True, eq=False)
class _BeforeEdits:
    """The run as its last episode left it, for as long as only edits have followed."""

    setup: Setup
    agent: Agent
    changes: tuple[str, ...]
    set_aside: tuple[Knowledge, ...]


class Run:
    has_ended = False  # Unlike a student's code, it can always go on.

    def __init__(self, setup: Setup, watched: bool = False) -> None:
        """`watched` keeps recent returns, for people to look at."""
        self.setup = setup
        self._watched = watched
        self._changes: tuple[str, ...] = ()
        self._driving: Episode | None = None
        self._random_before_driving = 0
        self._before_edits: _BeforeEdits | None = None
        self._set_aside: tuple[Knowledge, ...] = ()  # Of states that edits have taken away.
        self.agent = self._new_agent()

    @property
    def episodes(self) -> int:
        return int(self.agent.tally["episodes"][0])

    @property
    def steps(self) -> int:
        return int(self.agent.tally["steps"][0])

    def advance(self, to_episode: int, most_steps: int = NO_LIMIT) -> None:
        """Learn up to an episode, or until the episode in which the steps run out is over."""
        self.stop_driving()
        self._learn(self.agent, to_episode, self.steps + most_steps)

    def compile(self) -> None:
        """Get the kernel ready, so that the first episodes are not the slow ones."""
        self.advance(0)

    def record_episode(self, first_pair: tuple[int, int] | None = None) -> Episode:
        """Learn from one more episode, and keep its record."""
        self.stop_driving()
        agent, before, kind = self.agent, self.frame(), EpisodeKind.OWN
        if first_pair is not None:
            state, action = map(int, first_pair)
            agent = agent.with_rules(
                starts=Starts.GIVEN_PAIR.value, given_state=state, given_action=action
            )
            kind = EpisodeKind.GIVEN
            self._note_change("an episode from a chosen pair")
        return self._learn_on_record(agent, before, kind)

    def drive(self, action: int | None) -> Episode:
        """Take one step by hand, or with None only stand at a start. Learns when it ends."""
        agent = self.agent
        if self._driving is None:
            self._random_before_driving = agent.tally["random"][0]
            move_by_hand(agent, -1, 0, 0)
            self._driving = self._episode(self.frame(), 0, EpisodeKind.DRIVING)
        if action is None:
            return self._driving
        before, length = self._driving.before, len(self._driving) + 1
        last = move_by_hand(agent, length - 1, self._driving.last, action)
        if last != self.setup.task.mdp.end and length < agent.step_limit:
            self._driving = self._episode(before, length, EpisodeKind.DRIVING)
            return self._driving
        self._driving = None
        self._note_change("an episode driven by hand")
        return self._learn_on_record(
            agent.with_rules(driven_steps=length), before, EpisodeKind.DRIVEN
        )

    def stop_driving(self) -> None:
        """An abandoned drive leaves no trace, so the run still repeats."""
        if self._driving is not None:
            self._driving = None
            self.agent.tally["random"] = self._random_before_driving

    def frame(self) -> Frame:
        agent, softmax = self.agent, self.setup.settings.softmax
        return Frame(
            self.setup,
            self.tally(),
            agent.q.copy(),
            agent.n + agent.forgotten,
            agent.greedy.copy(),
            agent.preference.copy() if softmax else None,
            self._standard_error(),
            self._changes,
        )

    def tally(self) -> Tally:
        record = self.agent.tally[0]
        return Tally(*(record[field.name].item() for field in fields(Tally)))

    def watch(self, state: int) -> None:
        """In a large task, keep recent returns for this state from now on."""
        agent = self.agent
        if len(agent.recent) < self.setup.task.states and state != agent.rules.watch_from:
            self.agent = agent.with_rules(watch_from=int(state))
            agent.recent[:] = np.nan

    def recent_returns(self, state: int) -> Floats:
        """[action, slot] for a watched state, in no order. Unused slots hold NaN."""
        returns: Floats = self.agent.recent[state - self.agent.rules.watch_from].copy()
        return returns

    def change_settings(self, settings: Settings) -> list[str]:
        """Take on new values of the live settings. Returns those that alter the learning."""
        old, self.setup = self.setup.settings, self.setup.with_settings(settings)
        changed = [
            SETTINGS[name].describe(value)
            for name, value in settings.in_use().items()
            if value != getattr(old, name) and name != "episodes"
        ]
        if not changed:
            return []
        self.stop_driving()
        self._before_edits = None
        rules = self.setup.rules._replace(watch_from=self.agent.rules.watch_from)
        self.agent = self.agent._replace(rules=rules).with_step_limit(self.setup.step_limit)
        if self.setup.evaluates:  # Weighted and unweighted averages cannot be mixed.
            self._shorten_memory()
        if self.episodes:
            self._note_change(", ".join(changed))
        return changed

    def change_world(self, setup: Setup) -> None:
        """Carry on in an edited world. Undoing the edit at once leaves the run as it was."""
        self.stop_driving()
        self._before_edits = old = self._before_edits or _BeforeEdits(
            self.setup, self.agent, self._changes, self._set_aside
        )
        self.setup, self._changes = setup, old.changes
        if setup.task.world.same_rules(old.setup.task.world):
            self.agent, self._set_aside = old.agent, old.set_aside
            return
        self.agent = agent = self._new_agent()
        if not old.agent.tally["episodes"][0]:
            return
        known = (*old.set_aside, Knowledge.of(old.setup.task, old.agent))
        self._set_aside = carry(known, setup.task, agent)
        agent.tally[:] = old.agent.tally
        agent.tally["waiting"] = agent.tally["round"] = 0
        self._shorten_memory()
        if not setup.evaluates:
            make_greedy_everywhere(agent, setup.settings.learner.among_tried)
        self._note_change("the world edited")

    def _shorten_memory(self) -> None:
        """Old returns describe something else now. Only the textbook's control keeps them all."""
        agent = self.agent
        if self.setup.evaluates or self.setup.settings.averaging == "recent":
            kept = np.minimum(agent.n, 0 if self.setup.evaluates else COUNT_AFTER_EDIT)
            agent.forgotten[:] += agent.n - kept
            agent.n[:] = kept
            agent.scatter[:] = 0
            agent.recent[:] = np.nan

    def _learn(self, agent: Agent, to_episode: int, to_step: int = NO_LIMIT) -> None:
        if to_episode > self.episodes:
            self._before_edits = None
        self.setup.settings.learner.learn(agent, to_episode, to_step)

    def _learn_on_record(self, agent: Agent, before: Frame, kind: EpisodeKind) -> Episode:
        # Only a round that clears the averages changes what is forgotten.
        forgotten = agent.forgotten.copy() if agent.rules.clear else agent.forgotten
        self._learn(agent.with_rules(record=True), self.episodes + 1)
        episode = self._episode(before, int(agent.tally["length"][0]), kind)
        pairs = episode.steps["state"], episode.steps["action"]
        counts = before.visits[pairs] - forgotten[pairs]
        learned = Learned(counts, agent.greedy.copy(), int(agent.tally["round"][0]))
        return replace(episode, learned=learned)

    def _new_agent(self) -> Agent:
        if not self._watched:
            return self.setup.new_agent()
        task = self.setup.task
        is_small = task.states * task.actions <= PAIRS_ALL_WATCHED
        return self.setup.new_agent(watched_states=task.states if is_small else 1)

    def _episode(self, before: Frame, length: int, kind: EpisodeKind) -> Episode:
        steps, notes = self.agent.steps, self.agent.notes
        last = int(steps["state"][length])
        return Episode(before, steps[:length].copy(), notes[:length].copy(), last, kind)

    def _note_change(self, change: str) -> None:
        note = f"{change} after episode {self.episodes:,}"
        if note not in self._changes[-1:]:
            self._changes = (*self._changes, note)[-CHANGES_KEPT:]

    def _standard_error(self) -> Floats | None:
        """Of each mean, if its returns are independent samples of one fixed policy.

        It is infinite where there are too few of them for an interval to be trusted.
        """
        setup, agent = self.setup, self.agent
        settings = setup.settings
        if not setup.evaluates or settings.epsilon or settings.visits == "every":
            return None
        if agent.tally["cut_offs"][0]:
            return None
        if agent.n.max() < FEWEST_RETURNS:  # Spares the solver until it could matter.
            return np.full(agent.q.shape, np.inf)
        needed = setup.returns_for_interval
        with np.errstate(divide="ignore", invalid="ignore"):
            spread = np.sqrt(agent.scatter / (agent.n * (agent.n - 1.0)))
        return np.where(agent.n >= np.maximum(needed, 1), np.where(needed, spread, 0), np.inf)
