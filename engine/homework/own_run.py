"""A run of a student's method, which a session or an experiment drives like any other."""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from engine.agent.records import NOTE, Verdict
from engine.homework.messages import Job, Message, Report
from engine.homework.process import GARBLED, Fault, Limits, Printed, Process
from engine.homework.record import Record
from engine.homework.tables import table_of
from engine.learning.frame import Episode, Frame, Learned, Tally
from engine.learning.run import NO_LIMIT, Run
from engine.learning.setup import Setup
from engine.methods.method import OwnCode
from engine.support.arrays import Floats, Records
from engine.tasks.action_sets import as_sets

MOST_RECORDED = 4_000_000  # Steps and changes of Q. The check reads no further.
LARGEST_Q = 16_000_000


class OwnRun:
    """The method's process waits at a reset whenever it has played what it was asked for."""

    def __init__(
        self, setup: Setup, code: OwnCode | None = None, process: Process | None = None
    ) -> None:
        """Without a `process`, it starts one beside its file when first needed, and ends it."""
        code = code or setup.settings.learner.own
        assert code is not None
        self.setup, self.code = setup, code
        self.interrupted: Callable[[], bool] = bool  # Ends a wait early.
        self.fault: Fault | None = None
        self.has_ended = False
        self.printed = process.printed if process else Printed()
        self._process, self._owns_process = process, process is None
        self._has_job = False
        self._asked_at: float | None = None  # While the method is playing.
        self._tally, self._readings = Tally(), 0
        self._q = np.zeros((setup.task.states, setup.task.actions))
        self._visits = np.zeros(self._q.shape, np.int64)
        self._start_share = np.zeros(setup.task.states)
        chances = setup.task.mdp.start_chances
        self._start_share[setup.task.starts] = chances / chances.max()
        self._last_steps: tuple[Records, int] | None = None
        self._recorded: list[Record] = []
        self._room = MOST_RECORDED

    @property
    def episodes(self) -> int:
        return self._tally.episodes

    @property
    def steps(self) -> int:
        return self._tally.steps

    @property
    def seconds_waited(self) -> float:
        asked_at = self._asked_at
        return 0 if asked_at is None or self.has_ended else time.monotonic() - asked_at

    def tally(self) -> Tally:
        return self._tally

    def fits(self, setup: Setup) -> bool:
        """Its code was given its world and settings once, so any change needs a new run."""
        return setup.solver is self.setup.solver and setup.settings == self.setup.settings

    def record(self) -> Record:
        """Any thread may ask."""
        return Record.joined(self._recorded[:])

    def compile(self) -> None:
        """Start the process, and let the method get as far as its first step."""
        while not self._readings and self._wait(0):
            pass

    def advance(self, to_episode: int, most_steps: int = NO_LIMIT) -> None:
        """With `most_steps`, it returns after one short spell of learning."""
        self.compile()
        while self.episodes < to_episode and self._wait(to_episode) and most_steps == NO_LIMIT:
            pass

    def finish(self) -> None:
        """Learn to the end. Raises the fault, if there is one."""
        self.advance(NO_LIMIT)
        if self.fault is not None:
            raise Fault(self.fault.sentence, self.fault.lines)

    def raise_fault(self) -> None:
        if self.fault is not None:
            name = self.setup.settings.learner.title
            raise Fault(f"{name}: {self.fault.sentence}", self.fault.lines)

    def record_episode(self) -> Episode | None:
        """One more episode, unless the method has ended."""
        self.compile()
        before = self.frame()
        self.advance(before.episodes + 1)
        if self._last_steps is None or self.episodes != before.episodes + 1:
            return None
        steps, last = self._last_steps
        pairs = steps["state"], steps["action"]
        notes = np.zeros(len(steps), NOTE)
        notes["verdict"] = Verdict.NOT_FIRST
        firsts = np.unique(np.ravel_multi_index(pairs, self._q.shape), return_index=True)[1]
        notes["verdict"][firsts] = Verdict.UPDATED
        notes["greedy"], notes["W"] = before.greedy_sets[steps["state"]], 1
        notes["before"], notes["after"] = before.q[pairs], self._q[pairs]
        notes["target"] = notes["rate"] = np.nan  # Only its own code knows.
        G, returns = 0.0, []
        for reward in steps["reward"][::-1].tolist():
            returns.append(G := self.setup.task.mdp.gamma * G + reward)
        notes["G"] = returns[::-1]
        learned = Learned(before.visits[pairs], self.frame().greedy_sets, round=0)
        return Episode(before, steps, notes, last, learned=learned)

    def frame(self) -> Frame:
        setup, q = self.setup, self._q.copy()
        greedy = as_sets(setup.target if setup.evaluates else q == q.max(axis=1, keepdims=True))
        return Frame(setup, self._tally, q, self._visits.copy(), greedy, None, None)

    def watch(self, state: int) -> None:
        """Its returns are its own business."""

    def recent_returns(self, state: int) -> Floats:
        return np.full((self.setup.task.actions, 1), np.nan)

    def close(self) -> None:
        if self._process is not None and self._owns_process:
            self._process.close()
        self.has_ended = True

    def _wait(self, to_episode: int) -> bool:
        """Take in one report. Returns False if none is to come, or the wait was interrupted."""
        try:
            while not self.has_ended:
                process = self._process or self._start()
                if process.is_ready and self._asked_at is None:
                    process.send(to_episode if self._has_job else self._job())
                    self._has_job, self._asked_at = True, time.monotonic()
                if message := process.receive():
                    self._asked_at = None
                    self._take_in(*message)
                    return True
                if self.interrupted():
                    break
        except Fault as fault:
            self.fault = type(fault)(fault.sentence, fault.lines)  # A copy holds on to no frames.
            self.close()
        return False

    def _start(self) -> Process:
        self._process = Process(self.code.path.parent, Limits())
        self.printed = self._process.printed
        return self._process

    def _job(self) -> Job:
        task, settings = self.setup.task, self.setup.settings
        if (entries := np.prod(task.layout.table_shape) * task.actions) > LARGEST_Q:
            raise Fault(f"Q would have {entries:,} entries here. The limit is {LARGEST_Q:,}.")
        table, path = table_of(task, self.setup.step_limit), str(self.code.path)
        return Job(
            path, self.code.source, table, settings.episodes, settings.epsilon, settings.seed
        )

    def _take_in(self, kind: Message, data: bytes) -> None:
        try:
            record, steps = Record.of(Report.unpack(data), self.setup.task.mdp)
        except ValueError:
            raise Fault(GARBLED) from None
        episodes, readings = self.episodes + record.episodes, self._readings + len(record.changes)
        # A method that stops early may reset once more, so that two readings follow one episode.
        spare = (1, 2) if kind == Message.FINISHED else (1,)
        is_new = record.episodes or not self._readings or kind == Message.FINISHED
        if (
            readings - episodes not in spare
            or episodes > self.setup.settings.episodes
            or not is_new
        ):
            raise Fault(GARBLED)
        self._check_values(record)
        self._readings = readings
        self._q.flat[record.changed] = record.values  # Where a pair repeats, the last value stays.
        if record.episodes:
            self._count(record)
            self._last_steps = steps[-record.lengths[-1] :], int(record.stops[-1])
        if self._room > 0:
            self._room -= len(record.pairs) + len(record.changed)
            self._recorded.append(record)
        if kind == Message.FINISHED:
            self.close()

    def _check_values(self, record: Record) -> None:
        if not len(faulty := np.flatnonzero(~(abs(record.values) < 1e300))):
            return
        task, value = self.setup.task, record.values[faulty[0]]
        episode = self._readings + np.searchsorted(np.cumsum(record.changes), faulty[0], "right")
        state, action = divmod(int(record.changed[faulty[0]]), task.actions)
        raise Fault(
            f"{f'After episode {episode:,}' if episode else 'Before the first episode'}, Q holds "
            f"{'NaN' if np.isnan(value) else 'an infinite value'} for {task.state_name(state)}, "
            f"{task.action_labels[action].name}. Is something divided by a count of 0?"
        )

    def _count(self, record: Record) -> None:
        mdp, tally = self.setup.task.mdp, self._tally
        firsts = np.cumsum(record.lengths) - record.lengths
        episode = np.repeat(np.arange(record.episodes), record.lengths)
        t = np.arange(len(episode)) - firsts[episode]
        earned = np.add.reduceat(record.rewards * mdp.gamma**t, firsts)
        share = self._start_share[record.pairs[firsts] // mdp.actions]
        visits = np.sort(episode * self._q.size + record.pairs)
        first_visits = visits[np.diff(visits, prepend=-1) > 0]
        np.add.at(self._visits.reshape(-1), first_visits % self._q.size, 1)
        self._tally = replace(
            tally,
            episodes=tally.episodes + record.episodes,
            steps=tally.steps + len(t),
            cut_offs=tally.cut_offs + int((record.stops != mdp.end).sum()),
            from_start=tally.from_start + float(share.sum()),
            returns_from_start=tally.returns_from_start + float(share @ earned),
        )


AnyRun = Run | OwnRun


def new_run(setup: Setup, watched: bool = False) -> AnyRun:
    return OwnRun(setup) if setup.settings.learner.own else Run(setup, watched)
