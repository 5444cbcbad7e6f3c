"""Dresses the application in a theme."""

import re
from functools import cache, lru_cache
from string import Template

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QToolTip

from engine.support.folders import ASSETS
from gui.kit.theme import Theme, look

ICONS = ASSETS / "icons"
Role = QPalette.ColorRole


def application() -> QApplication:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    return app


@cache
def _prepare() -> None:
    for file in (ASSETS / "fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(file))
    application().setStyle("Fusion")


def choose_look(theme: Theme, zoom: float, least_text: int = 0) -> None:
    """Enough to build widgets, which goes twice as fast before there is a style sheet."""
    _prepare()
    look.theme, look.zoom, look.least_text = theme, zoom, least_text
    if application().font() != look.font():
        application().setFont(look.font())


def _zoomed(length: re.Match[str]) -> str:
    scale = look.text_px if length[1] else look.px
    return f"{length[1] or ''}{scale(float(length[2]))}px"


def dress(theme: Theme, zoom: float, least_text: int = 0) -> None:
    choose_look(theme, zoom, least_text)
    app = application()
    palette = QPalette(QColor(theme.well), QColor(theme.window))
    for roles, name in (
        ((Role.Base,), theme.card),
        ((Role.Text, Role.WindowText, Role.ButtonText), theme.text),
        ((Role.Highlight, Role.Link), theme.accent),
        ((Role.HighlightedText,), theme.on_accent),
        ((Role.PlaceholderText,), theme.muted),
    ):
        for role in roles:
            palette.setColor(role, QColor(name))
    sheet = re.sub(
        r"(font-size: )?([\d.]+)px",
        _zoomed,
        (ASSETS / "style.qss").read_text(encoding="utf-8"),
    )
    flat = theme.card == theme.window
    sheet = Template(sheet).safe_substitute(
        vars(theme),
        icons=ICONS.as_posix(),
        tick="tick-dark" if theme.is_dark else "tick-light",
        card_edge=theme.edge if flat else theme.card,
        raised=theme.edge if theme.is_dark else theme.card,
        raised_on_window=theme.tint if flat or theme.is_dark else theme.card,
    )
    if sheet != app.styleSheet():
        # Going straight from one sheet to another, Qt restyles a widget once for each ancestor.
        app.setStyleSheet("")
        app.setPalette(palette)
        app.setStyleSheet(sheet)
        # On Windows and macOS that gave menus, lists and tooltips the system's typeface again.
        if QToolTip.font() != look.font():
            app.setFont(look.font())
    look.changed.emit()


@lru_cache(256)
def _renderer(name: str, ink: str) -> QSvgRenderer:
    return QSvgRenderer((ICONS / f"{name}.svg").read_bytes().replace(b"currentColor", ink.encode()))


def draw_icon(painter: QPainter, name: str, ink: str, box: QRectF) -> None:
    _renderer(name, ink).render(painter, box)


@lru_cache(256)
def icon(name: str, ink: str = "", side: int = 64) -> QIcon:
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        draw_icon(painter, name, ink, QRectF(0, 0, side, side))
    return QIcon(pixmap)
