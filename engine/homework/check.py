"""Holds a student's method against the book's rule, on the very episodes that it played."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from engine.homework.behaviour import LONG_RUN, Conduct, soft_conduct, starts_conduct
from engine.homework.own_run import OwnRun
from engine.homework.process import Fault, TooSlow
from engine.homework.proving import EPISODES, proving_setup
from engine.homework.replay import Replay
from engine.homework.rules import DOES, STYLES, Averaged, Ending, Mistake, Rule, mistaken_rules
from engine.homework.working import Difference, difference_of
from engine.learning.setup import Setup
from engine.support import words

CHECKED = ("soft", "exploring-starts")
MOST_MISTAKES = 3
UNCHANGED = (
    "Q never changes. Write into the array that learn() is given, as in Q[state, action] = …"
)


class Grade(StrEnum):
    RIGHT = "right"
    DIFFERS = "differs"
    SCORED = "scored"
    FAILED = "failed"
    OPEN = "open"  # Nothing is wrong so far, in a run that is not over.


@dataclass(frozen=True)
class Verdict:
    grade: Grade
    text: str
    mistakes: tuple[Mistake, ...] = ()
    working: str = ""  # Both sums, or the student's lines that failed.
    difference: Difference | None = None  # If it lies in the user's own world.

    @classmethod
    def of_fault(cls, fault: Fault) -> "Verdict":
        return cls(Grade.FAILED, fault.sentence, working=fault.lines)


NOT_BEGUN = Verdict(Grade.OPEN, "Press Space to run it, or save the file in your editor.")


class Evidence:
    """What the episodes of one run show, as far as it has got."""

    def __init__(self, run: OwnRun) -> None:
        self.has_ended = run.has_ended and run.fault is None  # Read first: the run may be going on.
        self.setup, self.record = run.setup, run.record()
        self.is_whole = self.has_ended and self.record.episodes == run.episodes
        self._aims_soft = run.code.stands_in_for == "soft"

    def replay(self, rule: Rule, traced: int = -1, notes_greedy: bool = False) -> Replay:
        return Replay(self.setup.task, self.record, self.is_whole, rule, traced, notes_greedy)

    @cached_property
    def styles(self) -> list[Rule]:
        if (self.record.stops != self.setup.task.mdp.end).any():
            return STYLES
        return [style for style in STYLES if style.ending == Ending.STANDS]

    @cached_property
    def book(self) -> Replay:
        """The book's rule in a style that fits, or else in the one that is right for longest."""
        tried = []
        for style in self.styles:
            if not (replay := self.replay(style)).differs_at:
                return replay
            tried.append(replay)
        # Other timings fail later only because they look later.
        return max((each for each in tried if not each.rule.timing), key=lambda r: r.differs_at)

    @property
    def never_changes(self) -> bool:
        return not self.record.changes[1:].any()

    @cached_property
    def explanations(self) -> list[Rule]:
        """The rules with the fewest mistakes that give their numbers exactly, in one style."""
        for mistakes in range(1, MOST_MISTAKES + 1):
            for style in self.styles if mistakes < MOST_MISTAKES else [self.book.rule]:
                rules = map(self._with_alpha, mistaken_rules(style, mistakes))
                if found := [rule for rule in rules if not self.replay(rule).differs_at]:
                    return found
        return []

    @cached_property
    def unrefuted(self) -> set[Mistake]:
        """The mistakes that would have given the same numbers as the book's rule."""
        rules = map(self._with_alpha, mistaken_rules(self.book.rule, 1))
        return {rule.mistakes[0] for rule in rules if not self.replay(rule).differs_at}

    @cached_property
    def conduct(self) -> Conduct:
        if not self.record.episodes:
            return Conduct(Mistake.NEVER_EXPLORES, "It takes no step.")
        task, greedy = self.setup.task, self.replay(self.book.rule, -1, True).sheet.greedy_actions
        if self._aims_soft:
            return soft_conduct(task, self.record, greedy, self.setup.settings.epsilon)
        return starts_conduct(task, self.record, greedy)

    def _with_alpha(self, rule: Rule) -> Rule:
        """A constant step is read off the first update that it makes."""
        if rule.averaged != Averaged.CONSTANT or not (still := self.replay(rule)).differs_at:
            return rule
        pair = still.first_pair
        updates = self.replay(rule, pair).updates()
        updates = updates[updates["episode"] == still.differs_at]
        before, after = still.sheet.ours[pair], still.sheet.theirs[pair]

        def short_by(alpha: float) -> float:
            q = before
            for G in updates["G"].tolist():
                q += alpha * (G - q)
            return float(abs(after - q))

        guesses = [n / 100 for n in range(1, 100)]  # For a pair that is updated several times.
        if len(updates) == 1 and updates["G"][0] != before:
            guesses = [float((after - before) / (updates["G"][0] - before))]
        alpha = min(guesses, key=short_by)
        return rule._replace(alpha=alpha) if 0 < alpha < 1 else rule

    def differs(self, explanation: Rule | None) -> Verdict:
        book = self.book if explanation is None else self.replay(explanation.corrected())
        difference = difference_of(book, explanation)
        mistakes = tuple(explanation.mistakes) if explanation else ()
        why = " ".join(f"It {DOES[mistake]}." for mistake in mistakes)
        text = f"{why} {difference.sentence}"
        if not mistakes:
            text = f"{difference.sentence} No known mistake explains it."
        return Verdict(Grade.DIFFERS, text, mistakes, str(difference), difference)


Prover = Callable[[int], Evidence]  # Runs so many episodes on the test world.


def check(run: OwnRun, run_on: Callable[[Setup], OwnRun]) -> Verdict:
    """`run_on` makes a run of the same code on a test world, which only an ended run may need."""
    if isinstance(run.fault, TooSlow):
        return _of_slow(run, run.fault)
    if run.fault is not None:
        return Verdict.of_fault(run.fault)
    evidence, is_checked = Evidence(run), run.code.stands_in_for in CHECKED
    played = evidence.record.episodes
    if evidence.has_ended and run.setup.settings.episodes and evidence.never_changes:
        grade = Grade.DIFFERS if is_checked else Grade.SCORED
        if not played:
            text = "It plays no episode, so Q never changes. Call env.reset() and env.step()."
            return Verdict(grade, text, (Mistake.NEVER_UPDATES,))
        if evidence.book.differs_at:
            return Verdict(grade, UNCHANGED, (Mistake.NEVER_UPDATES,))
    if not is_checked:
        text = "Only ε-soft and exploring starts are held against the book's rule."
        return Verdict(Grade.SCORED, text)
    if not evidence.has_ended:
        return _so_far(evidence)

    def proven(episodes: int) -> Evidence:
        trial = run_on(proving_setup(run.setup, episodes))
        trial.finish()
        return Evidence(trial)

    try:
        return (
            _of_difference(evidence, proven)
            if evidence.book.differs_at
            else _of_match(evidence, proven)
        )
    except Fault as fault:
        text = (
            f"This world cannot show every mistake, and on a test world it failed. {fault.sentence}"
        )
        return Verdict(Grade.FAILED, text, working=fault.lines)


def _so_far(evidence: Evidence) -> Verdict:
    if evidence.book.differs_at:
        return evidence.differs(next(iter(evidence.explanations), None))
    if not evidence.record.episodes:
        return NOT_BEGUN
    episodes = words.count(evidence.record.episodes, "episode")
    if evidence.never_changes:
        return Verdict(Grade.OPEN, f"Q has not changed in {episodes}.")
    return Verdict(Grade.OPEN, f"No difference from the book's rule in {episodes} so far.")


def _of_slow(run: OwnRun, fault: TooSlow) -> Verdict:
    """A mistake can itself be what slows a method, and shows in the episodes that it did play."""
    asked = words.count(run.setup.settings.episodes, "episode")
    slow = f"{fault.sentence} It played {run.episodes:,} of {asked}."
    if run.code.stands_in_for in CHECKED and (verdict := _so_far(Evidence(run))).mistakes:
        return replace(verdict, text=f"{verdict.text} {slow}")
    return Verdict(Grade.FAILED, f"{slow} More --seconds or fewer --episodes would let it end.")


def _of_difference(evidence: Evidence, proven: Prover) -> Verdict:
    rules = evidence.explanations
    if len(rules) > 1:  # This world cannot tell them apart.
        try:
            named = [rule.mistakes for rule in proven(EPISODES).explanations]
        except Fault:
            named = []
        rules = [rule for rule in rules if rule.mistakes in named] or rules
    return evidence.differs(next(iter(rules), None))


def _of_match(evidence: Evidence, proven: Prover) -> Verdict:
    conduct, settings = evidence.conduct, evidence.setup.settings
    episodes = words.count(evidence.record.episodes, "episode")
    if conduct.mistake and conduct.is_certain:
        return Verdict(Grade.DIFFERS, conduct.text, (conduct.mistake,))
    matches = f"Q is what the book's rule gives, in all {episodes}"
    if not evidence.is_whole:
        matches = f"Q is what the book's rule gives, in the first {episodes}"
    elif evidence.record.episodes < settings.episodes:
        matches += f" that it played of the {settings.episodes:,} asked for"
    if not conduct.mistake and not evidence.unrefuted:
        return Verdict(Grade.RIGHT, f"{matches}, and it explores.")

    trial = proven(EPISODES)
    where = f"a small test world with γ = {trial.setup.task.mdp.gamma:g}"
    if trial.book.differs_at:
        verdict = trial.differs(next(iter(trial.explanations), None))
        if trial.never_changes:
            return Verdict(Grade.DIFFERS, UNCHANGED, (Mistake.NEVER_UPDATES,))
        text = f"These episodes hide it, but {where} shows a difference. {verdict.text}"
        return replace(verdict, text=text, difference=None)
    if fault := _misconduct(conduct, trial, proven):
        assert fault.mistake is not None
        return Verdict(Grade.DIFFERS, fault.text, (fault.mistake,))
    if evidence.unrefuted & trial.unrefuted:
        return Verdict(Grade.SCORED, f"{matches}, but they are too few to show every mistake.")
    text = f"{matches}. They could not show every mistake, so it was also tried on {where}."
    return Verdict(Grade.RIGHT, f"{text} It is right there too, and it explores.")


def _misconduct(conduct: Conduct, trial: Evidence, proven: Prover) -> Conduct | None:
    """What the test world makes certain, of what the user's own world may have hinted at."""
    found = trial.conduct
    if found.mistake is Mistake.NEVER_EXPLORES:
        is_confirmed = conduct.mistake in (Mistake.NEVER_EXPLORES, Mistake.ACTION_LEFT_OUT)
        return conduct if is_confirmed else None
    if found.mistake and not found.is_certain:
        found = proven(LONG_RUN).conduct
    return found if found.is_certain else None
