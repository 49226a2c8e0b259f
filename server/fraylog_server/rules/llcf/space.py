"""Squares, reach, walls and who stands where."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import TypeVar

from ...engine.values import Cell, Id
from .board import Board, Field, Figure

SQUARE_FEET = 5
DIRECTIONS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1))

T = TypeVar("T", Cell, tuple[Cell, Cell])


def listed(places: tuple[T, ...], place: T) -> bool:
    """Whether one of a map's sorted lists holds `place`."""
    index = bisect_left(places, place)
    return index < len(places) and places[index] == place


def squares_between(a: Cell, b: Cell) -> int:
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]))


def feet_between(a: Cell, b: Cell) -> int:
    return SQUARE_FEET * squares_between(a, b)


def direction(a: Cell, b: Cell) -> Cell:
    return (b[0] > a[0]) - (b[0] < a[0]), (b[1] > a[1]) - (b[1] < a[1])


def around(at: Cell) -> list[Cell]:
    return [(at[0] + dx, at[1] + dy) for dx, dy in DIRECTIONS]


def on_map(field: Field, at: Cell) -> bool:
    return 0 <= at[0] < field.width and 0 <= at[1] < field.height


def square_name(at: Cell) -> str:
    return f"[{at[0]}, {at[1]}]"


def wall_between(field: Field, a: Cell, b: Cell) -> bool:
    """Whether the line between two squares' centers enters a wall, or the joint between two."""
    walls = field.walls
    if not walls:
        return False
    (x, y), (step_x, step_y) = a, direction(a, b)
    across, down = abs(b[0] - x), abs(b[1] - y)
    # Positive where the line next leaves its square sideways, and zero where it meets the corner.
    lean = across - down
    while (x, y) != b:
        if lean == 0 and listed(walls, (x + step_x, y)) and listed(walls, (x, y + step_y)):
            return True
        sideways, lengthways = lean >= 0, lean <= 0
        if sideways:
            x, lean = x + step_x, lean - 2 * down
        if lengthways:
            y, lean = y + step_y, lean + 2 * across
        if listed(walls, (x, y)):
            return True
    return False


def in_reach(field: Field, a: Cell, b: Cell) -> bool:
    return squares_between(a, b) <= 1 and not wall_between(field, a, b)


_indexed: tuple[Mapping[Id, Figure], Mapping[Cell, Figure]] = ({}, {})


def occupants(board: Board) -> Mapping[Cell, Figure]:
    """The active figure in each square that has one.

    The last answer is kept, so that the offers of a whole side cost one pass over the figures.
    """
    global _indexed
    figures, index = _indexed
    if figures is not board.figures:
        index = {each.at: each for each in board.figures.values() if not each.out}
        _indexed = (board.figures, index)
    return index


def enemies_in_reach(board: Board, figure: Figure, at: Cell | None = None) -> list[Figure]:
    """The active enemies within reach of a figure, or of it were it `at`, in scenario order."""
    at, standing = at or figure.at, occupants(board)
    near = [
        other
        for square in around(at)
        if (other := standing.get(square))
        and other.side != figure.side
        and in_reach(board.field, at, square)
    ]
    return near if len(near) < 2 else sorted(near, key=lambda each: board.order.index(each.id))
