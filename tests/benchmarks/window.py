"""The real window at 1920 × 1080: its frames, its learning speed, its answers and its memory.

It needs a display. Name one of PARTS to run only that.
"""

import os
import sys
import tempfile
import time
from contextlib import contextmanager

import numpy as np
import psutil
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from engine.files.document import Document
from engine.files.reading import preset
from engine.support.folders import user_folder
from gui.app.launch import prepare_process
from gui.app.menus import menus_of
from gui.app.pictures import Picture, png_bytes
from gui.app.window import Window
from gui.grid.scene import VIEWS
from gui.state.open_world import OpenWorld
from tests.benchmarks.common import heading, row, seconds_of, sized_worlds, steps_a_second
from tests.gui.user import User, wait

FRAME_COLUMNS = ("Median", "95%", "Longest")
FOR_EVER = {"episodes": 10**12}


@contextmanager
def frames_of(window):
    """Yields a list, which ends up with the three figures of FRAME_COLUMNS."""
    ticks, figures = [], []
    link = window.findChild(QTimer, "clock").timeout.connect(
        lambda: ticks.append(time.perf_counter())
    )
    yield figures
    window.disconnect(link)
    figures += [f"{ms:.0f} ms" for ms in np.percentile(np.diff(ticks) * 1e3, [50, 95, 100])]


def load(user, world, **choices):
    user.workspace.close(*user.workspace.worlds)
    user.workspace.open(Document(world, choices))
    user.settle()
    user.player.set_speed(100)


def flat_out(user, seconds):
    """Returns the steps a second and the frame times."""
    user.player.run()
    wait(300)
    with frames_of(user.window) as frames:
        steps, began = user.player.frame.steps, time.perf_counter()
        wait(seconds * 1000)
        speed = (user.player.frame.steps - steps) / (time.perf_counter() - began)
    user.player.pause()
    user.settle()
    return speed, frames


def frames(user):
    heading("Flat out, ε-soft", "Of the text command's speed", *FRAME_COLUMNS)
    worlds = sized_worlds()
    for name, world in worlds.items():
        alone = steps_a_second(world, "soft", 5)
        load(user, world, **FOR_EVER)
        speed, times = flat_out(user, 5)
        row(name, f"{speed / alone:.0%}", *times)

    some = ("rooms, 20 × 20", "lake, 256 × 256")
    heading("Frames while showing", *(f"{name}: median, 95%, longest" for name in some))
    shown = {label: [user.board.views.buttons[view]] for view, (label, _) in VIEWS.items()}
    shown["Exact, Beside and Route"] = [user.board.exact, user.board.beside, user.board.route]
    shown |= {f"The {tab} tab": [user.learn.tabs.buttons[tab]] for tab in ("cell", "episode")}
    cells = {label: [] for label in shown}
    for name in some:
        load(user, worlds[name], method="exploring-starts", **FOR_EVER)
        user.learn.cell_tab.select((0, 0))
        for label, buttons in shown.items():
            for button in buttons:
                button.click()
            cells[label].append(", ".join(flat_out(user, 3)[1]))
            for button in (*buttons, user.board.views.buttons["values"]):
                button.click()
            user.learn.tabs.choose("plots")
    for label, figures in cells.items():
        row(label, *figures)

    heading("Other screens, running", *FRAME_COLUMNS)
    load(user, preset("cliff").world)
    for name in ("compare", "sampling"):
        screen = user.window.show_screen(name)
        wait(300)
        screen.run()
        with frames_of(user.window) as times:
            user.until(lambda screen=screen: not screen.running)
        row(Window.SCREENS[name][0], *times)
    user.window.show_screen("learn")


def until_solved(user):
    def solved():
        known = user.player.assessment
        return known and known.frame.task.world.same_rules(user.workspace.world)

    return seconds_of(lambda: user.until(solved))


def strokes(user):
    """On other worlds than the rest, and with a pause after each, as when somebody draws."""
    places = {"start": (2, 1), "middle": (128, 127), "side": (200, 30), "goal": (250, 249)}
    heading("Milliseconds to the exact answer", "Method", *(f"By the {at}" for at in places))
    for name in ("lake, 256 × 256", "stormy, 256 × 256"):
        for method in ("exploring-starts", "soft"):
            times = []
            for seed in (101, 102, 103):
                load(user, sized_worlds(seed)[name], method=method, **FOR_EVER)
                flat_out(user, 1)
                for line, column in places.values():
                    user.draw("pit", (line, column), (line, column + 2))
                    times.append(until_solved(user) * 1e3)
                    user.settle()
                    wait(1500)
            by_place = np.reshape(times, (-1, len(places))).T
            row(name, f"`{method}`", *(f"{np.median(ms):.0f} ({ms.max():.0f})" for ms in by_place))


def actions(user):
    def shown(action):
        def act_and_paint():
            action()
            user.learn.tick(0)
            user.window.repaint()

        return seconds_of(act_and_paint)

    def picture(write):
        made = user.learn.exports()
        return seconds_of(lambda: write(Picture(made.pictures["Grid"], made.origin)))

    timings = {}
    worlds = {name: world for name, world in sized_worlds().items() if name != "cliff"}
    path = user_folder("state") / "benchmark.toml"
    path.parent.mkdir(parents=True, exist_ok=True)
    user.run_to(user.player.episodes + 1)
    user.draw("wall", (1, 1))  # The first edit compiles.
    user.settle()
    for world in worlds.values():
        load(user, world, method="exploring-starts", **FOR_EVER)
        flat_out(user, 1)
        path.unlink(missing_ok=True)
        user.workspace.current.path = path
        stroke = [(2, 1), (2, 3)]
        for name, measure in {
            "A brush stroke": lambda stroke=stroke: shown(lambda: user.draw("pit", *stroke)),
            "Its exact answer": lambda: until_solved(user),
            "Inspecting a cell": lambda: shown(lambda: user.draw("inspect", (0, 0))),
            "Rewinding": lambda: shown(lambda: user.learn.status.timeline.setValue(3)),
            "The grid as PNG": lambda: picture(lambda made: png_bytes(made.image())),
            "The grid as SVG": lambda: picture(Picture.svg),
            "Q as CSV": lambda: seconds_of(user.learn.exports().tables["Q"]),
            "Reset": lambda: shown(user.learn.reset),
            "Saving": lambda: shown(user.window.files.save),
            "Closing": lambda: shown(user.window.files.close),
            "Opening": lambda: shown(lambda: user.window.files.open(path)),
        }.items():
            timings.setdefault(name, []).append(f"{measure() * 1e3:,.0f}")
    heading("Milliseconds for", *worlds)
    for name, cells in timings.items():
        row(name, *cells)


def memory(user):
    heading("Memory after", "10M episodes", "100M episodes")
    for name in ("cliff", "lake, 256 × 256"):
        load(user, sized_worlds()[name], method="off-policy")
        cells = []
        for episodes in (10**7, 10**8):
            user.run_to(episodes)
            cells.append(f"{psutil.Process().memory_info().rss / 1e6:.0f} MB")
        row(name, *cells)


def clicks(user):
    heading("Memory after brush clicks at 256 × 256", "None", "1,000")
    load(user, sized_worlds()["lake, 256 × 256"])
    cells = [f"{psutil.Process().memory_info().rss / 1e6:.0f} MB"]
    for click in range(1000):
        user.draw("wall", (10 + 4 * (click // 50), 10 + 4 * (click % 50)))
        wait(16)
    user.settle()
    row("Walls", *cells, f"{psutil.Process().memory_info().rss / 1e6:.0f} MB")


PARTS = (clicks, memory, frames, actions, strokes)


def main():
    with tempfile.TemporaryDirectory() as home:  # Leave the user's own settings and drawings alone.
        os.environ["GRIDWORLD_LAB_HOME"] = home
        prepare_process()
        _app = QApplication([])
        user = User(Window(OpenWorld.of_preset("cliff"), menus_of))
        user.window.showNormal()
        user.window.setGeometry(0, 0, 1920, 1080)
        user.window.activateWindow()  # Its keys work only then.
        user.settle()
        for part in PARTS:
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                part(user)
        user.window.shut_down()
