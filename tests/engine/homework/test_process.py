"""Whatever a student's file does, the app gets a plain message and no process is left."""

import subprocess
import sys

import numpy as np
import psutil
import pytest

from engine.files.reading import preset
from engine.homework.check import Grade
from engine.homework.messages import Report
from engine.homework.own_method import EXAMPLES, offer_method
from engine.homework.own_run import OwnRun
from engine.homework.record import Record
from engine.judging.assessment import assess
from engine.learning.settings import resolve
from engine.learning.setup import Setup
from engine.support.folders import ROOT
from engine.tasks.kinds import build_task
from engine.tasks.world import World
from tests.homework import BACKWARD, FORWARD, MISTAKEN, RIGHT, edited, marker_for, method, written

FAULTS = {
    "def learn(:\n": "Line 1: SyntaxError",
    "def train(): pass": "no function learn(",
    "def learn(env): pass": "six arguments",
    method("exit()"): "Line 2: It calls exit()",
    method("input('?')"): "Line 2: It calls input()",
    method("import os; os._exit(0)"): "abruptly",
    method("env.reset()\nenv.step(4)"): "Line 3: The action 4 is out of range",
    method("env.reset()\nwhile True: env.step(0)"): "truncated",
    method("env.reset()\nenv.step(0)\nQ[36, 1] = float('nan')"): "After episode 1, Q holds NaN",
    method("rows = []\nwhile True: rows.append(b'x' * 10**7)"): "out of memory",
    method("import no_such_package"): "Only NumPy, Gymnasium and the standard library",
}


@pytest.mark.parametrize(("source", "message"), FAULTS.items(), ids=FAULTS.values())
def test_a_fault_gets_a_plain_message(tmp_path, source, message):
    verdict = marker_for("cliff", megabytes=400).mark(written(tmp_path, source)).verdict
    assert verdict.grade is Grade.FAILED
    assert message in verdict.text


@pytest.mark.parametrize("loop", ["while True: pass", "import time; time.sleep(600)"])
def test_a_hang_is_stopped_and_placed(tmp_path, loop):
    file = written(tmp_path, method(f"print('before')\n{loop}"))
    mark = marker_for("cliff", seconds=1).mark(file)
    assert mark.verdict.text.endswith("Is there an endless loop? It was at line 3.")
    assert mark.printed == "before"


def test_a_hang_after_some_episodes_is_not_taken_for_slowness(tmp_path):
    source = edited(BACKWARD, "G = 0\n", "G = 0\n        while k == 20: pass\n")
    verdict = marker_for("lake", seconds=1).mark(written(tmp_path, source)).verdict
    assert "Is there an endless loop?" in verdict.text


@pytest.mark.parametrize(
    ("source", "grade", "mistakes"),
    [
        (BACKWARD, Grade.FAILED, ()),
        (RIGHT["copies into Q at the end"], Grade.FAILED, ()),
        (MISTAKEN["every-visit"][0], Grade.DIFFERS, ("every-visit",)),
    ],
    ids=["right", "right, but only at the end", "mistaken"],
)
def test_a_slow_method_is_judged_by_what_it_played(tmp_path, source, grade, mistakes):
    slow = edited(source, "G = 0\n", "G = 0\n        sum(range(10**5))\n")
    mark = marker_for("cliff", seconds=1, episodes=10**6).mark(written(tmp_path, slow))
    assert (mark.verdict.grade, mark.verdict.mistakes) == (grade, mistakes)
    assert f"too slow to finish in 1 s. It played {mark.episodes:,} of" in mark.verdict.text
    assert np.isnan(mark.start_value)


def test_a_traceback_has_only_the_students_frames(tmp_path):
    source = "def pick(rng):\n    return rng.choice([])\n" + method("pick(rng)")
    verdict = marker_for("cliff").mark(written(tmp_path, source)).verdict
    assert verdict.text.startswith("Line 2: ValueError")
    lines = ["mine.py, line 4", "    pick(rng)", "mine.py, line 2", "    return rng.choice([])"]
    assert verdict.working.splitlines() == lines


def test_a_file_as_people_save_it_runs_in_a_lean_process(tmp_path):
    extras = (
        "import os, sys\nos.write(1, b'raw\\n')\n"
        "print('ε', {'numba', 'PySide6', 'scipy'} & set(sys.modules))\n"
        "if __name__ == '__main__':\n    input()\n"
    )
    file = tmp_path / "Zoë O'Neil (1).PY"
    file.write_bytes((BACKWARD + extras).replace("\n", "\r\n").encode("utf-8-sig"))
    written(tmp_path, "raise SystemExit", "random.py")  # A classmate's.
    mark = marker_for("jumps", episodes=50).mark(str(file))
    assert mark.verdict.grade is Grade.RIGHT
    assert mark.printed == "raw\nε set()"


def test_a_flood_of_prints_is_cut_to_its_end(tmp_path):
    source = method("for n in range(3000): print('\\x1b[2J', 'x' * 500, n)")
    printed = marker_for("cliff").mark(written(tmp_path, source)).printed
    assert printed.endswith("x 2999")
    assert len(printed) <= 2000
    assert "\x1b" not in printed


def own_run(file, world="lake", stands_in_for="soft", **choices):
    settings = resolve({"method": offer_method(str(file), stands_in_for).name, **choices})
    return OwnRun(Setup.of(preset(world).world, settings))


def test_the_same_seed_gives_the_same_q_however_it_is_paused(tmp_path):
    file = written(tmp_path, FORWARD)
    whole, paused, other = (own_run(file, "jumps", episodes=30, seed=s) for s in (2**40, 2**40, 1))
    paused.advance(7)
    episode = paused.record_episode()
    assert (episode.number, paused.episodes) == (8, 8)
    assert np.array_equal(episode.frame_after(len(episode)).q, paused.frame().q)
    for run in (whole, paused, other):
        run.finish()
    assert np.array_equal(whole.frame().q, paused.frame().q)
    assert not np.array_equal(whole.frame().q, other.frame().q)


def test_the_app_sees_what_the_method_saw(tmp_path):
    counting = "G = 0\n", "G = 0; print(len(rewards), sum(rewards), int(truncated))\n"
    run = own_run(written(tmp_path, edited(BACKWARD, *counting)), "blackjack", episodes=300)
    run.finish()
    steps, earned, cut_offs = np.loadtxt(str(run.printed).splitlines()).sum(axis=0)
    tally = run.tally()
    assert (tally.steps, tally.cut_offs) == (steps, cut_offs)
    assert run.record().rewards.sum() == earned


@pytest.mark.parametrize("example", ["expected_sarsa", "n_step_sarsa"])
def test_the_examples_learn_the_cliff(example):
    run = own_run(EXAMPLES / f"{example}.py", "cliff", "sarsa")
    run.finish()
    measure = assess(run.frame()).measure
    assert measure.start_value > 1.25 * measure.best  # Both are negative. A constant α stays noisy.


def test_only_possible_episodes_are_believed():
    mdp = build_task(World(("S.G",))).mdp
    empty, one = np.zeros(0), np.ones(1)
    impossible = [
        Report(one, [10**9], [0], empty, empty),
        Report([2], [1, 17], [0], empty, empty),  # It bumps at S, and then is somewhere else.
        Report(one, one, one, [99], one),
        Report([5], one, [0], empty, empty),
    ]
    for data in [*(report.pack() for report in impossible), b"", b"\xff" * 64]:
        with pytest.raises(ValueError):
            Record.of(Report.unpack(data), mdp)


def test_no_process_outlives_an_app_that_is_killed(tmp_path):
    """The method holds the interpreter in one endless call, and has started a process itself."""
    source = method(f"""
        import itertools, pathlib, subprocess, sys
        subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        pathlib.Path({str(tmp_path / "begun")!r}).touch()
        sum(itertools.repeat(0))
    """)
    command = [sys.executable, ROOT / "main.py", "train", "cliff", "--method"]
    app = psutil.Popen([*command, written(tmp_path, source)])
    while not (tmp_path / "begun").exists():
        with pytest.raises((subprocess.TimeoutExpired, psutil.TimeoutExpired)):
            app.wait(0.05)
    family = app.children(recursive=True)
    assert len(family) >= 2
    app.kill()
    app.wait()
    for _ in range(600):
        if not (alive := [p for p in psutil.wait_procs(family, 0.05)[1] if p.status() != "zombie"]):
            break
    assert not alive
