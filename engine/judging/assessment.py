"""All that there is to say about one moment of a run."""

from dataclasses import dataclass, replace

from engine.exact.solver import Solution
from engine.judging.case import Case
from engine.judging.diagnosis import diagnose
from engine.judging.findings import Finding
from engine.judging.measures import Measure, aim_of, measure
from engine.judging.remarks import remark
from engine.learning.frame import Frame, Tally


@dataclass(frozen=True, eq=False)
class Assessment:
    frame: Frame
    aim: Solution
    measure: Measure
    findings: tuple[Finding, ...]
    remark: Finding | None


def assess(frame: Frame, earlier: Tally | None = None) -> Assessment:
    """`earlier` is a tally from which on to judge what happens lately."""
    return diagnosed(glance(frame), earlier)


def glance(frame: Frame) -> Assessment:
    """The exact answer and the measures, without the wait for a diagnosis."""
    aim = aim_of(frame)
    return Assessment(frame, aim, measure(frame, aim), (), None)


def diagnosed(glanced: Assessment, earlier: Tally | None) -> Assessment:
    case = Case(glanced.frame, glanced.aim, glanced.measure, earlier)
    return replace(glanced, findings=tuple(diagnose(case)), remark=remark(case))
