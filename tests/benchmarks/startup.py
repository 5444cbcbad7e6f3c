"""From launch to a window on screen, and to a moving agent on a first launch. Needs xdotool.

Name a bundle's program to time that too.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from statistics import median

from PySide6.QtGui import QGuiApplication

from engine.support.folders import ROOT
from tests.benchmarks.common import heading, row

BARE = """
import pyqtgraph
from PySide6.QtWidgets import QApplication
app = QApplication([])
plot = pyqtgraph.PlotWidget()
plot.setWindowTitle("A bare Gridworld Lab")
plot.show()
app.exec()
"""
GRID = (300, 130, 580, 400)  # Where it is on a screen of 1280 × 720.
CHANGES_IN_A_MOVE = 4  # Fewer could be the grid's first drawing.


def xdotool(*arguments):
    return subprocess.run(["xdotool", *arguments], capture_output=True, text=True).stdout.strip()


@contextmanager
def shown(line, **variables):
    app = subprocess.Popen(line, env=os.environ | variables)
    while not (window := xdotool("search", "--onlyvisible", "--name", "Gridworld Lab")):
        time.sleep(0.005)
    yield window
    app.kill()
    app.wait()
    time.sleep(0.3)


def until_shown(line):
    began = time.perf_counter()
    with shown(line):
        return time.perf_counter() - began


def until_moving(line):
    """As a new user who presses Space at once."""
    began = time.perf_counter()
    with tempfile.TemporaryDirectory() as home, shown(line, GRIDWORLD_LAB_HOME=home) as window:
        xdotool("windowfocus", "--sync", window, "key", "space")
        changes, last = [], None
        while len(changes) < CHANGES_IN_A_MOVE:
            picture = QGuiApplication.primaryScreen().grabWindow(0, *GRID).toImage()
            changes = [] if picture == last else [*changes, time.perf_counter()]
            last = picture
            time.sleep(0.03)
        return changes[0] - began


def main():
    QGuiApplication(["startup", "-platform", "xcb"])
    if QGuiApplication.primaryScreen().size().toTuple() != (1280, 720):
        sys.exit("This needs a screen of 1280 × 720, to know where the grid is.")
    ours = {
        "The checkout": [sys.executable, ROOT / "main.py"],
        **({"The bundle": sys.argv[1:]} if sys.argv[1:] else {}),
    }
    programs = {"A bare window": [sys.executable, "-c", BARE], **ours}
    rounds = [[until_shown(line) for line in programs.values()] for _ in range(9)]
    times = [median(each) for each in zip(*rounds, strict=True)]
    moving = {name: median(until_moving(line) for _ in range(3)) for name, line in ours.items()}
    heading("Program", "Window on screen", "Ratio", "The agent moves, on a first launch")
    for name, seconds in zip(programs, times, strict=True):
        first = f"{moving[name]:.2f} s" if name in moving else ""
        row(name, f"{seconds:.2f} s", f"{seconds / times[0]:.2f}", first)
