"""Maps in other people's formats. Each reading says which rules it assumed."""

import csv
import re
from dataclasses import replace
from typing import NamedTuple

from engine.document import Document
from engine.editing import with_letter_for
from engine.errors import InputError, check_number, quoted
from engine.files.world_file import check_rectangle, decimal_point
from engine.world import FLOOR, GOAL, MAX_REWARD, MAX_SIDE, START, WALL, Tile, World

NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(E[-+]?\d+)?")
LAKE_LETTERS = frozenset("SFHG")
MAZE_LETTERS = frozenset(".# SG")
BINARY_CELLS = frozenset("01SG")
TABLE_FLOORS = frozenset(("", "_", "."))
TABLE_CELLS = TABLE_FLOORS | {WALL, START, GOAL}

LAKE_NOTE = (
    "Read as FrozenLake letters, with that game's rules: F is ice, H a hole, the goal pays 1, "
    "steps pay 0, slip is 2/3 and γ is 0.99."
)
MAZE_NOTE = "Read as {}: each step pays −1 and γ is 1."
EXITS_NOTE = (
    "Read as a table of exits in the style of Berkeley's CS188: a number is an exit paid on "
    "leaving, steps pay 0, slip is 0.2 and γ is 0.9."
)


class Line(NamedTuple):
    number: int
    cells: list[str]


def parse_map(text: str, name: str) -> Document:
    text = text.replace("−", "-").replace("\N{NO-BREAK SPACE}", " ")
    lines = [(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    grid = _python_list(text)
    if grid is None:
        title, grid = _split_into_cells(lines)
        name = title or name
    check_rectangle("map", {f"Line {line.number}": len(line.cells) for line in grid})
    world, note = _interpret(grid)
    return Document(replace(world, name=name), import_note=note)


def _python_list(text: str) -> list[Line] | None:
    """The rows of `desc = ["SF", "FG"]`."""
    opening = re.search(r"""\[\s*["']""", text)
    if opening is None:
        return None
    body = text[opening.start() :].partition("]")[0]
    line, seen, grid = text.count("\n", 0, opening.start()) + 1, 0, []
    for match in re.finditer(r"""["']([^"'\n]*)["']""", body):
        line, seen = line + body.count("\n", seen, match.start()), match.start()
        grid.append(Line(line, list(match[1].upper())))
    # Rows that share a line need telling apart in messages, and by check_rectangle.
    shared = len({each.number for each in grid}) < len(grid)
    return [Line(n, each.cells) for n, each in enumerate(grid, 1)] if shared else grid


def _split_into_cells(lines: list[tuple[int, str]]) -> tuple[str, list[Line]]:
    """The title, if there is one, and the cells of each line below it."""
    if len(lines) > 4 * MAX_SIDE:
        raise InputError(f"The map has {len(lines):,} lines; the limit is {MAX_SIDE} rows.")
    titles = []
    while len(lines) > 1 and _is_title(lines[0][1], lines[1][1]):
        titles.append(lines[0][1].strip(' \t;,"#'))
        lines = lines[1:]
        # A spreadsheet writes the blank row under a title as bare separators, and so it
        # writes a row of floor.
        if len(lines) > 1 and not lines[0][1].strip(" \t;,") and _has_gaps(lines[1:]):
            raise InputError(
                f"Line {lines[0][0]} could be a row of floor or a gap under the title. "
                "Delete it, or write _ in one of its cells."
            )
    title = next((each for each in titles if not each.startswith("sep=")), "")
    bodies = [line for _, line in lines]
    if separator := _separator(bodies):
        grid = [Line(n, _fields(n, line, separator)) for n, line in lines]
        return title, grid if _has_gaps(lines) else _without_margins(grid)
    if _is_spaced(bodies):
        return title, [Line(n, line.upper().split()) for n, line in lines]
    return title, _picture(lines)


def _words(line: str) -> list[str]:
    return re.findall(r"[^\s;,\"]+", line.upper())


def _is_title(line: str, below: str) -> bool:
    """A title has words. A row with one mistyped letter must not pass for one."""
    words = [word for word in _words(line) if not NUMBER.fullmatch(word)]
    foreign = [letter for letter in "".join(words) if letter.isalpha() and letter not in "SFHG"]
    if any(word.lstrip("+-") in ("NAN", "INF") for word in words):
        return False
    same_size = len(line.strip()) == len(below.strip())
    return len(foreign) > (len("".join(words)) / 2 if same_size else 1) and max(map(len, words)) > 1


def _separator(lines: list[str]) -> str | None:
    if any(";" in line for line in lines):
        return ";"
    if any("\t" in line.strip() for line in lines):
        return "\t"
    # In `_ _ 0,5` the comma is a decimal one.
    spaced = all(re.search(r"[^\s,] +[^\s,]", line) for line in lines)
    if any("," in line for line in lines) and not spaced:
        return ","
    tabs = {line.count("\t") for line in lines}
    one_cell_each = all(len(line.strip()) <= 1 or NUMBER.fullmatch(line.strip()) for line in lines)
    return "\t" if tabs != {0} and one_cell_each else None


def _fields(number: int, line: str, separator: str) -> list[str]:
    try:
        fields = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"Line {number} cannot be read as a row of a table: {error}.") from None
    return [field.strip().upper() for field in fields]


def _has_gaps(lines: list[tuple[int, str]]) -> bool:
    """Whether empty cells are this table's floor. If it spells its floor out, they are margins."""
    words = {word for _, line in lines for word in _words(line)}
    spelled = words & {"_", ".", "F"} or ("0" in words and words <= BINARY_CELLS)
    return not spelled


def _without_margins(grid: list[Line]) -> list[Line]:
    grid = [line for line in grid if any(line.cells)]
    used = [place for line in grid for place, cell in enumerate(line.cells) if cell]
    first, last = min(used), max(used)
    return [Line(line.number, line.cells[first : last + 1]) for line in grid]


def _is_spaced(lines: list[str]) -> bool:
    """Whether spaces separate the cells. Otherwise each character is a cell, spaces too."""
    words = [word for line in lines for word in line.upper().split()]
    if all(len(line.split()) == 1 for line in lines):
        return False
    if set("".join(words)) <= set("#SG"):
        return False
    return all(len(word) == 1 for word in words) or any(
        word == "_" or NUMBER.fullmatch(word) for word in words
    )


def _picture(lines: list[tuple[int, str]]) -> list[Line]:
    rows = [line.upper().expandtabs().rstrip() for _, line in lines]
    if set("".join(rows)) <= set("#SG "):  # Spaces are floor, also at either end of a row.
        indent = min((len(row) - len(row.lstrip()) for row in rows), default=0)
        width = max(map(len, rows), default=0)
        walled = all(row.endswith(WALL) for row in rows)
        rows = [(row if walled else row.ljust(width))[indent:] for row in rows]
    else:
        rows = [row.strip() for row in rows]
    return [Line(n, list(row)) for (n, _), row in zip(lines, rows, strict=True)]


def _interpret(grid: list[Line]) -> tuple[World, str]:
    cells = {cell for line in grid for cell in line.cells}
    if cells & {"F", "H"} and not cells & set(".#_"):
        rows = _rows(grid, {"F": FLOOR}, LAKE_LETTERS, "FrozenLake's are S F H G")
        tiles = {GOAL: Tile(1.0, ends=True), "H": Tile(ends=True)}
        return World(rows, tiles, gamma=0.99, step_reward=0.0, slip=2 / 3), LAKE_NOTE
    if cells <= BINARY_CELLS and cells & {"0", "1"}:
        rows = _rows(grid, {"0": FLOOR, "1": WALL}, BINARY_CELLS, "")
        return World(rows), MAZE_NOTE.format("a maze of 0 (floor) and 1 (wall)")
    if any(NUMBER.fullmatch(cell) for cell in cells):
        return _exits(grid), EXITS_NOTE
    floors = dict.fromkeys(TABLE_FLOORS | {" "}, FLOOR)
    rows = _rows(grid, floors, MAZE_LETTERS | TABLE_FLOORS, "a maze has . or spaces, # S G")
    return World(rows), MAZE_NOTE.format("a maze with # for walls")


def _rows(
    grid: list[Line], meaning: dict[str, str], known: frozenset[str], advice: str
) -> tuple[str, ...]:
    for line in grid:
        for cell in line.cells:
            if cell not in known:
                raise InputError(
                    f"Line {line.number} has the unknown cell {quoted(cell)}: {advice}."
                )
    return tuple("".join(meaning.get(cell, cell) for cell in line.cells) for line in grid)


def _exits(grid: list[Line]) -> World:
    first_seen = {cell: line.number for line in reversed(grid) for cell in line.cells}
    rewards = {}
    for cell, line in first_seen.items():
        if NUMBER.fullmatch(cell):
            number = float(decimal_point(cell, line))
            rewards[cell] = check_number(f"Line {line}: an exit", number, -MAX_REWARD, MAX_REWARD)
    if GOAL in first_seen and set(rewards) >= {"0", "1"}:  # A maze of 0 and 1, with a slip.
        _rows(grid, {}, BINARY_CELLS, "a maze of numbers has 0 1 S G")
    if len(set(rewards.values())) > MAX_SIDE:
        raise InputError(f"The table has more than {MAX_SIDE} different exits.")
    world = World((FLOOR,), gamma=0.9, step_reward=0.0, slip=0.2)
    meaning = dict.fromkeys(TABLE_FLOORS, FLOOR)
    for cell, reward in sorted(rewards.items(), key=lambda each: -each[1]):
        world, meaning[cell] = with_letter_for(world, Tile(reward, ends=True, on="leave"))
    known = (TABLE_CELLS - {GOAL}) | frozenset(rewards)
    return replace(world, rows=_rows(grid, meaning, known, "a table has numbers, # S and _"))
