"""Gathers the licence of everything that goes into the bundle."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import distributions
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
LICENCE_NAME = re.compile(r"(LICEN[CS]E|COPYING|NOTICE)[^/]*(?<!\.py)(?<!\.pyc)$", re.I)
QT_NOTE = """\
Qt and PySide6 are used unchanged under the GNU LGPL 3, whose text follows with that of the GPL 3.
They are separate shared libraries, which you may replace with your own builds. Their source is at
https://download.qt.io/official_releases/ and the notices of the code that Qt itself includes are at
https://doc.qt.io/qt-6/licenses-used-in-qt.html
"""

Notice = tuple[str, str]


def _joined(files: Iterable[Path]) -> str:
    return "\n\n".join(file.read_text(encoding="utf-8", errors="replace") for file in files)


def _of_python_packages(sources: set[str]) -> Iterator[Notice]:
    for package in sorted(distributions(), key=lambda package: package.name.lower()):
        files = [Path(os.path.normpath(file.locate())) for file in package.files or ()]
        if package.name == "pyinstaller" or not sources.isdisjoint(map(str, files)):
            texts = _joined(file for file in files if LICENCE_NAME.match(file.name))
            stated = package.metadata.get_all("License-Expression", []) + package.metadata.get_all(
                "License", []
            )
            yield f"{package.name} {package.version}", texts or " ".join(stated)


def _of_debian_packages(sources: set[str]) -> Iterator[Notice]:
    system = [Path(each) for each in sources if each.startswith(("/lib", "/usr/lib"))]
    if not system or not shutil.which("dpkg"):
        return
    patterns = [f"*/{file.parent.name}/{file.name}" for file in system]
    owners = subprocess.run(["dpkg", "--search", *patterns], capture_output=True, text=True).stdout
    for name in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        yield name, _joined(Path("/usr/share/doc", name).glob("copyright"))


def write_notices(path: Path, sources: Iterable[str]) -> None:
    """`sources` are the files that the bundle is made from."""
    bundled = set(sources)
    homes = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    python = _joined(file for home in homes for file in home.glob("LICENSE.txt"))
    notices = [
        ("Gridworld Lab", _joined([ROOT / "LICENSE"])),
        ("The Inter typeface", _joined([ROOT / "assets" / "fonts" / "LICENSE.txt"])),
        (f"Python {sys.version.split()[0]}", python),
        ("Qt", QT_NOTE + _joined(sorted((HERE / "licences").iterdir(), reverse=True))),
        *_of_python_packages(bundled),
        *_of_debian_packages(bundled),
    ]
    sections = (f"{'=' * 80}\n{title}\n{'=' * 80}\n{text}\n\n" for title, text in notices)
    path.write_text("".join(sections), encoding="utf-8")
