"""Controls that hold one value. `edited` fires only for the user's own changes."""

import math
import textwrap
from collections.abc import Mapping
from typing import Any, cast

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QPaintEvent, QStandardItemModel, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QLineEdit,
    QListView,
    QSlider,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
    QToolTip,
    QWidget,
)

from engine.learning.settings import Setting
from engine.support.errors import InputError, check_number
from engine.support.numbers import read_number
from gui.kit.theme import look
from gui.kit.widgets import Policy, Text, as_tooltip, explain, row

MESSAGE_DELAY_MS = 200
LONGEST_LABEL = 12  # Characters on a line. More would leave the fields too little room.


class Choice(QComboBox):
    edited = Signal(object)

    def __init__(self, name: str, tip: str, options: Mapping[str, str]) -> None:
        super().__init__()
        explain(self, name, tip)
        self.setItemDelegate(QStyledItemDelegate(self))  # The default one ignores the style sheet.
        self.setSizePolicy(Policy.Expanding, Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMaxVisibleItems(20)
        for key, label in options.items():
            self.addItem(label, key)
        self.activated.connect(lambda: self.edited.emit(self.currentData()))

    def sizeHint(self) -> QSize:
        """No option widens its panel.

        Qt's own way to ask for that starts a precise timer. Windows has only 16 of those, and
        the window's clock needs one.
        """
        return QSize(look.px(32), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def show_value(self, value: object) -> None:
        self.setCurrentIndex(self.findData(value))

    def paintEvent(self, event: QPaintEvent) -> None:
        """A long name ends in …, where Qt would cut it in mid-letter."""
        kind, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        self.initStyleOption(option := QStyleOptionComboBox())
        room = self.style().subControlRect(kind, option, field, self).width()
        text = self.currentText() if self.currentIndex() >= 0 else self.placeholderText()
        option.currentText = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(kind, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def offer(self, value: object, offered: bool) -> None:
        place = self.findData(value)
        cast(QListView, self.view()).setRowHidden(place, not offered)
        cast(QStandardItemModel, self.model()).item(place).setEnabled(offered)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling a panel must not restart the run.


class Switch(QCheckBox):
    edited = Signal(object)

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(name)
        explain(self, name, tip)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: self.edited.emit(self.isChecked()))

    def show_value(self, value: object) -> None:
        self.setChecked(bool(value))


class Number(QLineEdit):
    """A spin box rounds to its decimals, which would spoil a slip of 2/3 or a reward of 1e−6."""

    edited = Signal(object)

    def __init__(
        self, name: str, tip: str, low: float, high: float, whole: bool = False, zero: str = ""
    ) -> None:
        super().__init__()
        self._name, self._range, self._whole, self._zero = name, (low, high), whole, zero
        self.value: float = 0
        explain(self, name, tip)
        self.setSizePolicy(Policy.Preferred, Policy.Fixed)
        self.editingFinished.connect(self._commit)

    def sizeHint(self) -> QSize:
        return QSize(look.px(58), super().sizeHint().height())

    def show_value(self, value: Any) -> None:
        if self.isModified() and value == self.value:
            return  # Somebody is typing.
        self.value = value
        self.setText(self._zero if self._zero and not value else self._display(value))
        self.setCursorPosition(0)

    def _display(self, value: float) -> str:
        if self._whole:
            text = f"{value:,.0f}"
        else:
            text = f"{value:.10g}" if abs(value) >= 1000 else f"{value:.4g}"
        return text.replace("-", "−")

    def _typed_value(self) -> float:
        typed = self.text().strip()
        means_zero = self._zero and typed.lower() in ("", self._zero)
        number = 0 if means_zero else read_number(typed, self._display)
        given = typed if math.isnan(number) else number
        return check_number(self._name, given, *self._range, self._whole)

    def _commit(self) -> None:
        if not self.isModified():
            return
        self.setModified(False)
        try:
            value = self._typed_value()
        except InputError as error:
            # In a moment, since the focus is about to move and that would hide it.
            below, message = self.mapToGlobal(self.rect().bottomLeft()), as_tooltip(str(error))
            QTimer.singleShot(MESSAGE_DELAY_MS, self, lambda: QToolTip.showText(below, message))
            self.show_value(self.value)
            return
        self.show_value(value)
        self.edited.emit(value)

    def event(self, event: QEvent) -> bool:
        is_space = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space
        if is_space and event.type() == QEvent.Type.ShortcutOverride:
            self._commit()  # Space still means Run, with the number just typed.
            return False
        return super().event(event)


class Words(QLineEdit):
    edited = Signal(object)

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        explain(self, name, tip)
        self.editingFinished.connect(self._commit)

    def show_value(self, value: Any) -> None:
        if not self.isModified() and value != self.text():
            self.setText(value)
            self.setCursorPosition(0)

    def _commit(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.edited.emit(self.text())


class Slider(QSlider):
    def __init__(self, name: str, tip: str, most: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        explain(self, name, tip)
        self.setRange(0, most)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_value(self, value: int, most: int | None = None) -> None:
        with QSignalBlocker(self):
            self.setMaximum(self.maximum() if most is None else most)
            self.setValue(value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Share(QWidget):
    """A number from 0 to 1, with a slider."""

    edited = Signal(object)

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        explain(self, name, tip)
        self.slider, self.number = Slider(name, tip, 100), Number(name, tip, 0, 1)
        self.slider.valueChanged.connect(lambda hundredths: self._edit(hundredths / 100))
        self.number.edited.connect(self._edit)
        self.setLayout(row((self.slider, 1), self.number))

    def show_value(self, value: Any) -> None:
        self.slider.show_value(round(value * 100))
        self.number.show_value(value)

    def _edit(self, value: float) -> None:
        self.show_value(value)
        self.edited.emit(value)


Field = Choice | Switch | Number | Share


def field_for(setting: Setting) -> Field:
    if setting.choices:
        return Choice(setting.label, setting.help, setting.choices)
    if isinstance(setting.default, bool):
        return Switch(setting.label, setting.help)
    if (setting.low, setting.high) == (0, 1):
        return Share(setting.label, setting.help)
    whole = isinstance(setting.default, int)
    return Number(setting.label, setting.help, setting.low, setting.high, whole, setting.zero_means)


class Form(QWidget):
    """Labelled rows, which can be hidden one by one."""

    def __init__(self, rows: Mapping[str, QWidget]) -> None:
        super().__init__()
        self._layout = QFormLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setVerticalSpacing(5)
        self._layout.setHorizontalSpacing(8)
        self._layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for label, field in rows.items():
            if isinstance(field, Switch):
                self._layout.addRow(field)
                continue
            text = Text(textwrap.fill(label, LONGEST_LABEL), "field")
            text.setToolTip(field.toolTip())
            text.setSizePolicy(Policy.Preferred, Policy.Expanding)
            self._layout.addRow(text, field)
        self.setSizePolicy(Policy.Preferred, Policy.Fixed)

    def show_row(self, field: QWidget, shown: bool) -> None:
        self._layout.setRowVisible(field, shown)
