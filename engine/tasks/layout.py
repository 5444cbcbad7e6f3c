"""Where a task's states stand: in its exported tables, and in its picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.support.arrays import Ints
from engine.tasks.world import Cell

Coordinates = tuple[int, ...]


class Axis(NamedTuple):
    name: str
    length: int
    first: int = 0  # The coordinate of its first entry.


@dataclass(frozen=True, eq=False)
class Layout:
    """A state's coordinates name it for good, where its number changes with every edit."""

    axes: tuple[Axis, ...]  # Of its tables.
    coordinates: Ints  # [state, axis]
    shape: tuple[int, int]  # Of its picture.
    cells: Ints  # [state] → row, column. States may share a cell.

    @property
    def table_shape(self) -> tuple[int, ...]:
        return tuple(axis.length for axis in self.axes)

    @cached_property
    def places(self) -> Ints:
        """[state] → its place in the flattened table."""
        offsets = self.coordinates - [axis.first for axis in self.axes]
        places: Ints = np.ravel_multi_index(tuple(offsets.T), self.table_shape)
        return places

    @cached_property
    def state_table(self) -> Ints:
        """The table of the states' numbers, with −1 where there is none."""
        table = np.full(self.table_shape, -1, np.int32)
        table.flat[self.places] = np.arange(len(self.places))
        return table

    @cached_property
    def state_in_cell(self) -> Ints:
        """[row, column] → the first state that is drawn there, or −1."""
        grid = np.full(self.shape, -1, np.int32)
        grid[tuple(self.cells[::-1].T)] = np.arange(len(self.cells))[::-1]
        return grid

    def states_at(self, coordinates: Ints) -> Ints:
        """[n, axis] → [n], with −1 for coordinates that name no state."""
        inside, place = np.ones(len(coordinates), bool), np.zeros(len(coordinates), np.int64)
        for axis, along in zip(self.axes, coordinates.T, strict=True):
            inside &= (along >= axis.first) & (along < axis.first + axis.length)
            place = place * axis.length + (along - axis.first)
        return np.where(inside, self.state_table.take(place, mode="clip"), -1)

    def state_at(self, coordinates: Coordinates) -> int | None:
        if len(coordinates) != len(self.axes):
            return None
        state = int(self.states_at(np.array([coordinates]))[0])
        return state if state >= 0 else None

    def coordinates_of(self, state: int) -> Coordinates:
        return tuple(self.coordinates[state].tolist())

    def cell_of(self, state: int) -> Cell:
        row, column = self.cells[state]
        return int(row), int(column)

    def as_table(self, by_state: Sequence[Any]) -> list[Any]:
        """Nested lists, with None where there is no state."""
        entries = np.fromiter([*by_state, None], object)
        table: list[Any] = entries[self.state_table].tolist()  # −1 takes the last entry.
        return table

    def as_picture(self, by_state: NDArray[Any], fill: float) -> NDArray[Any]:
        """[state, …] → [row, column, …]"""
        filler = np.full((1, *by_state.shape[1:]), fill, by_state.dtype)
        entries = np.concatenate([by_state, filler])
        return entries.take(self.state_in_cell, axis=0)  # −1 takes the filler.
