"""Tries an installed program, or a bundle's archive, as a new user would.

On Linux it needs a display and xdotool, as under xvfb-run, and works the real window.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from driving import work_the_window
from PySide6.QtGui import QGuiApplication
from trial import Trial, check

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from engine.files.reading import PRESETS, preset  # noqa: E402
from engine.methods import METHODS  # noqa: E402
from engine.tasks.world import Kind  # noqa: E402

FAILURE = ROOT / "build" / "failure.png"
# Its right-hand cell is a trap, for which the solver has a kernel of its own.
WORLD = 'slip = 0.2\nmap = """\nS...##\n.#..#.\n...G##\n"""\n'
# Put before a student's method. The app itself imports few of these.
IMPORTS = """
import bz2, cProfile, decimal, doctest, fractions, graphlib, lzma, pdb, sqlite3, ssl, statistics
import concurrent.futures, timeit, unittest.mock, xml.etree.ElementTree, zoneinfo
import numpy.fft, numpy.lib.stride_tricks, numpy.ma, numpy.polynomial, numpy.testing, numpy.typing
import gymnasium.wrappers
gymnasium.make("FrozenLake-v1").reset()
sqlite3.connect(":memory:").close()
"""


def try_the_window(trial: Trial) -> None:
    app = trial.open_window("little.toml")
    try:
        if sys.platform == "linux":
            work_the_window(trial, app)
        else:
            time.sleep(15)
            check("the window stays open", app.poll() is None)
    except SystemExit:
        if sys.platform == "linux":
            FAILURE.parent.mkdir(exist_ok=True)
            QGuiApplication.primaryScreen().grabWindow(0).save(str(FAILURE))
            print(f"The screen is in {FAILURE}. The log says: {trial.log()}")
        raise
    finally:
        app.kill()
        app.wait()
    check(f"its log is empty {trial.log()}", not trial.log())


def try_every_method(trial: Trial) -> None:
    """Against this checkout, whose kernels are compiled for this very system and processor."""
    other_kinds = (name for name in PRESETS if preset(name).world.kind is not Kind.GRID)
    runs: list[tuple[str, ...]] = [("lake", "--method", name) for name in METHODS]
    runs += [("cliff", "--exploration", "softmax"), *((name,) for name in other_kinds)]
    for run in runs:
        line = ("train", *run, "--episodes", "2000", "--seed", "7")
        own = subprocess.check_output([sys.executable, ROOT / "main.py", *line, "--json"])
        same = trial.result(*line)["q"] == json.loads(own)["q"]
        check(f"{' '.join(run)} gives the same Q as the checkout", same)


def try_a_students_method(trial: Trial) -> None:
    example = (ROOT / "assets" / "methods" / "first_visit.py").read_text(encoding="utf-8")
    (trial.home / "Zoë.py").write_text(IMPORTS + example, encoding="utf-8")
    (trial.home / "slip.py").write_text("def learn(*given):\n    1 / 0\n")
    marking = ("check", "cliff", "Zoë.py", "slip.py", "--seconds", "120", "--episodes", "50")
    marks = {Path(each["file"]).name: each for each in trial.result(*marking)["results"]}
    right, failed = marks["Zoë.py"], marks["slip.py"]
    check(f"a student's method is marked: {right['text']}", right["verdict"] == "right")
    check("a student's fault names its line", "Line 2: ZeroDivisionError" in failed["text"])
    if trial.windowed != trial.program:
        trial.output(*marking, "--csv", "marks.csv", windowed=True)
        table = (trial.home / "marks.csv").read_text(encoding="utf-8")
        check("the windowed program runs it too", ",right," in table)
    trial.output("export", "cliff", "cliff_env.py")
    check("a world is exported", "gymnasium" in (trial.home / "cliff_env.py").read_text("utf-8"))


def try_a_damaged_bundle(trial: Trial) -> None:
    """This also shows that compiling would not have gone unseen."""
    kernel = next(trial.place.rglob("*.sweeps._sweep-*.kernel"))
    kernel.chmod(0o644)
    kernel.write_bytes(kernel.read_bytes()[:-99])
    check("it solves with a damaged kernel", trial.result("solve", "cliff")["start_value"] == -13)
    check("it compiled that one alone", list(trial.compiled()) == [kernel.name])


def try_out(trial: Trial) -> None:
    (trial.home / "little.toml").write_text(WORLD)
    (trial.home / "little.toml").chmod(0o666)  # The app may be run as another user.
    if trial.is_bundle:  # The very first launch is the one that matters.
        try_the_window(trial)
    check("it knows its version", trial.output("--version").startswith("Gridworld Lab "))
    training = ("train", "cliff", "--method", "exploring-starts")
    check("it learns the cliff", trial.result(*training)["start_value"] == -13)
    if trial.is_bundle:
        try_every_method(trial)
        try_a_students_method(trial)
        check(f"it has compiled nothing {list(trial.compiled())}", not trial.compiled())
        try_a_damaged_bundle(trial)
    else:
        kernels = trial.compiled()
        trial.result(*training)
        check("it compiles only once", kernels and trial.compiled() == kernels)
        try_the_window(trial)
        try_a_students_method(trial)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--wine-runtime", type=Path, help="run under Wine, with this ucrtbase.dll")
    options = parser.parse_args()
    if sys.platform == "linux":
        QGuiApplication(["smoke", "-platform", "xcb"])  # For pictures of the screen.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        try_out(Trial(options.path.resolve(), Path(scratch), options.wine_runtime))


if __name__ == "__main__":
    main()
