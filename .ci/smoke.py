"""Tries an installed program, or a bundle's archive, as a new user would: smoke.py PATH

On Linux it needs a display and xdotool, as under xvfb-run, and works the real window.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtGui import QGuiApplication

PATIENCE = 120  # Seconds.
NOBODY = 65534
WORLD = 'map = """\nS...\n.#..\n...G\n"""\n'


def unpack(archive: Path, folder: Path) -> Path:
    """Returns the program that takes text commands."""
    if sys.platform == "darwin":
        subprocess.run(["ditto", "-x", "-k", archive, folder], check=True)
    else:
        shutil.unpack_archive(archive, folder)
    if sys.platform == "linux":
        subprocess.run(["chmod", "-R", "a+rX,a-w", folder], check=True)
    return next(p for p in folder.rglob("gridworld-lab*") if p.is_file() and p.suffix in ".exe")


def until(what: str, condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            sys.exit(f"FAILED: {what}")
        time.sleep(0.1)
    print(f"ok: {what}", flush=True)


def check(what: str, holds: object) -> None:
    if not holds:
        sys.exit(f"FAILED: {what}")
    print(f"ok: {what}", flush=True)


def xdotool(*arguments: str) -> str:
    return subprocess.run(["xdotool", *arguments], capture_output=True, text=True).stdout.strip()


def work_the_window(app: "subprocess.Popen[bytes]") -> None:
    viewer = QGuiApplication(["smoke", "-platform", "xcb"])

    def pictures_in_two_seconds() -> int:
        seen = set()
        for _ in range(20):
            image = viewer.primaryScreen().grabWindow(0).toImage()
            seen.add(bytes(image.constBits()))
            time.sleep(0.1)
        return len(seen)

    title = ("search", "--onlyvisible", "--name", "little.toml.*Gridworld Lab")
    until("the window opens on the file", lambda: xdotool(*title))
    xdotool("windowfocus", "--sync", xdotool(*title))
    until("it waits", lambda: pictures_in_two_seconds() == 1)
    xdotool("key", "space")
    until("Space starts learning", lambda: pictures_in_two_seconds() > 10)
    xdotool("key", "F1", "sleep", "1", "windowfocus", "--sync", xdotool(*title))
    xdotool("key", "ctrl+2", "sleep", "1", "key", "ctrl+3", "sleep", "1", "key", "ctrl+q")
    check("Ctrl+Q exits with 0", app.wait(PATIENCE) == 0)


def try_out(program: Path, home: Path, **how: Any) -> None:
    def compiled() -> dict[Path, float]:
        return {file: file.stat().st_mtime for file in home.rglob("*.nbc")}

    def output(*arguments: str) -> bytes:
        printed: bytes = subprocess.check_output([program, *arguments], **how)
        return printed

    check("it knows its version", output("--version").startswith(b"Gridworld Lab "))
    training = ("train", "cliff", "--method", "exploring-starts", "--json")
    check("it learns the cliff", json.loads(output(*training))["start_value"] == -13)
    kernels = compiled()
    output(*training)
    check("it compiles only once", kernels and compiled() == kernels)

    (home / "little.toml").write_text(WORLD)
    app = subprocess.Popen([next(program.parent.glob("* Lab.exe"), program), "little.toml"], **how)
    try:
        if sys.platform == "linux":
            work_the_window(app)
        else:
            until("the window's learner compiles", lambda: len(compiled()) > len(kernels))
            check("the window stays open", app.poll() is None)
    finally:
        app.kill()
        app.wait()
    logged = "".join(file.read_text(encoding="utf-8") for file in home.glob("log/*"))
    check(f"its log is empty {logged}", not logged)


def main() -> None:
    given = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home, place = Path(scratch, "home"), Path(scratch, "Mes applis à côté")
        home.mkdir()
        environment = os.environ | {"GRIDWORLD_LAB_HOME": str(home), "HOME": str(home)}
        how: dict[str, Any] = {"cwd": home, "env": environment}
        if given.suffix in (".gz", ".zip"):
            given, environment["PATH"] = unpack(given, place), str(home)
            if sys.platform == "linux" and os.geteuid() == 0:  # Nothing is read-only to root.
                Path(scratch).chmod(0o755)
                os.chown(home, NOBODY, NOBODY)
                how |= {"user": NOBODY, "group": NOBODY}
        try_out(given, home, **how)


if __name__ == "__main__":
    main()
