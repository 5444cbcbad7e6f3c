"""Holds a run's frames up to the exact answer, on a thread that never makes the learner wait."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from engine.exact.solver import Abandoned
from engine.judging.assessment import Assessment, diagnosed, glance
from engine.judging.measures import aim_of, measure
from engine.learning.frame import Frame
from engine.live.history import History

REST = 4  # It rests this many times as long as it worked, to leave the cores to the learner.
SHORTEST_REST, LONGEST_REST = 0.05, 1.5
SHORTEST_SHIFT = 0.02


class AssessedHistory(History):
    assessment: Assessment | None = None  # Of the newest frame that the analyst has got to.


class Analyst:
    def __init__(self, on_error: Callable[[Exception], None]) -> None:
        self._on_error = on_error
        self._work: tuple[Frame, AssessedHistory] | None = None
        self._solving: Frame | None = None
        self._new_frame = threading.Event()
        self._urgent = threading.Event()
        self._closed = False
        self.thread = threading.Thread(target=self._serve, name="analyst", daemon=True)
        self.thread.start()

    def offer(self, frame: Frame, history: AssessedHistory, urgent: bool) -> None:
        self._work = frame, history
        self._new_frame.set()
        if urgent:
            self._urgent.set()

    def close(self) -> None:
        self._closed = True
        for frame in (self._solving, self._work[0] if self._work else None):
            if frame is not None:
                frame.setup.solver.abandoned = True
        self._new_frame.set()
        self._urgent.set()

    def _serve(self) -> None:
        while self._new_frame.wait() and not self._closed:
            self._new_frame.clear()
            self._urgent.clear()
            began = time.thread_time()
            try:
                with suppress(Abandoned):
                    self._work_a_shift()
            except Exception as error:
                self._on_error(error)
            worked = time.thread_time() - began
            self._urgent.wait(min(max(REST * worked, SHORTEST_REST), LONGEST_REST))

    def _work_a_shift(self) -> None:
        assert self._work is not None
        frame, history = self._work
        self._solving = frame
        known = history.assessment
        if known is None or known.frame is not frame:
            # After an edit of a large task, the answer is shown first, and then the new measure.
            if frame.task.is_large and known is not None and known.frame.task is not frame.task:
                history.assessment = Assessment(frame, aim_of(frame), known.measure, (), None)
                history.assessment = glanced = glance(frame)
            else:
                glanced = glance(frame)
            history.assessment = diagnosed(glanced, history.halfway(frame.episodes))
        deadline = time.perf_counter() + SHORTEST_SHIFT
        for point in reversed(history.points):
            earlier = point.frame
            if earlier is None or point.measure is not None:
                continue
            with suppress(Abandoned):
                aim = aim_of(earlier)
                point.aim, point.measure = aim, measure(earlier, aim)
                history.revision += 1
                if point.frame is None:  # Thinned out in the meantime.
                    point.aim = None
                if time.perf_counter() > deadline:
                    self._new_frame.set()
                    return
