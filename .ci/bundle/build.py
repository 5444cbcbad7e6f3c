"""Builds the self-contained app, and packs it into an archive in dist/."""

import platform
import shutil
import subprocess
import sys
from pathlib import Path

from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
WORK, DIST = ROOT / "build", ROOT / "dist"
LARGEST_DOWNLOAD = 200e6
sys.path.insert(0, str(ROOT))

from engine import APP_NAME, COMMAND, __version__  # noqa: E402


def draw_icons() -> None:
    for name, side in (("app.ico", 256), ("app.icns", 512)):
        image = QImage(side, side, QImage.Format.Format_ARGB32)
        image.fill(0)
        with QPainter(image) as painter:
            QSvgRenderer(str(ROOT / "assets" / "icons" / "app.svg")).render(painter)
        if not image.save(str(WORK / name)):
            sys.exit(f"Could not write {name}.")


def pack() -> Path:
    system = {"linux": "linux", "win32": "windows", "darwin": "macos"}[sys.platform]
    base = DIST / f"{COMMAND}-{__version__}-{system}-{platform.machine().lower()}"
    if system == "macos":  # Unlike Python's zip, ditto keeps the links inside the app.
        app = DIST / f"{APP_NAME}.app"
        subprocess.run(["ditto", "-c", "-k", "--keepParent", app, f"{base}.zip"], check=True)
        return Path(f"{base}.zip")
    shutil.move(DIST / COMMAND / "_internal" / "NOTICES.txt", DIST / COMMAND)
    kind = "zip" if system == "windows" else "gztar"
    return Path(shutil.make_archive(str(base), kind, DIST, COMMAND))


def main() -> None:
    WORK.mkdir(exist_ok=True)
    draw_icons()
    options = ["--noconfirm", "--clean", "--log-level=WARN", f"--workpath={WORK}"]
    pyinstaller = [sys.executable, "-m", "PyInstaller", *options, f"--distpath={DIST}"]
    subprocess.run([*pyinstaller, str(HERE / "app.spec")], check=True)
    archive = pack()
    print(f"{archive}: {archive.stat().st_size / 1e6:.0f} MB")
    if archive.stat().st_size > LARGEST_DOWNLOAD:
        sys.exit(f"That is past the limit of {LARGEST_DOWNLOAD / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
