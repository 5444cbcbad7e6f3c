"""What Windows and macOS do to a window, as far as Qt can be made to repeat it anywhere."""

import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QAbstractEventDispatcher, QObject, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice

from engine.support.folders import ROOT
from gui.app.top_bar import SCREENS

TYPEFACES = """
from PySide6.QtWidgets import *
from gui.kit.style import choose_look, dress
from gui.kit.theme import THEMES

app = QApplication([])
choose_look(THEMES["light"], 1)
widgets = [QMenuBar(), QMenu()]
for theme in ("light", "dark"):
    dress(THEMES[theme], 1)
    widgets += [QMenu(), QMessageBox(), QListView(), QTableView()]
    for widget in widgets:
        widget.ensurePolished()
    print(QToolTip.font().family(), *(widget.font().family() for widget in widgets))
"""


@pytest.mark.skipif(sys.platform != "win32", reason="It needs the platform's own typefaces.")
def test_menus_and_lists_keep_the_typeface_in_every_theme():
    real = os.environ | {"QT_QPA_PLATFORM": "windows"}
    line = [sys.executable, "-c", TYPEFACES]
    assert set(subprocess.check_output(line, cwd=ROOT, env=real, text=True).split()) == {"Inter"}


def test_building_the_screens_leaves_windows_its_precise_timers(open_window):
    """It has 16, and Qt takes one for each timer of 20 ms or less."""
    window = open_window().window
    for name in SCREENS:
        window.show_screen(name)
    timers_of = QAbstractEventDispatcher.instance().registeredTimers
    owners = [
        each.objectName() or each
        for each in window.findChildren(QObject)
        if any(0 < timer.interval <= 20 for timer in timers_of(each))
    ]
    assert owners == ["clock"]


def test_a_pinch_zooms_about_the_fingers(user, qapp):
    view = user.window.learn.editor
    at = view.cells.box((2, 3)).center()
    kind, pad = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    for change in (0.5, -0.1):
        qapp.sendEvent(view, QNativeGestureEvent(kind, pad, 2, at, at, at, change, QPointF()))
    assert view.zoom == pytest.approx(1.5 * 0.9)
    assert view.cells.box((2, 3)).contains(at)


def test_leaving_the_full_screen_by_the_windows_own_button_ends_presenting(user, qtbot):
    window = user.window
    window.present(True)
    qtbot.wait(20)
    assert window.presenting and window.isFullScreen()
    window.showNormal()
    assert not window.presenting and window.menuBar().isVisible()
