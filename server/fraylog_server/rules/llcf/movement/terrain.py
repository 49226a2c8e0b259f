"""Difficult ground and the four kinds of cover."""

from ....engine.refusal import Refusal
from ....engine.rolls import Modifier
from ....engine.values import Cell, RuleId
from ....kit.squares import Edge, cell_name, listed, on_map, wall_between
from ..board import Board
from ..checks import disadvantage

STEP_HALF_FEET = 10
DIFFICULT_STEP_HALF_FEET = 15


def _shelters(walls: tuple[Edge, ...], at: Cell, toward: Cell) -> bool:
    """Whether the line from `at` leaves that square over one of `walls`.

    An exact diagonal leaves by a corner, which is the very end of two of the square's sides.
    """
    if not walls:
        return False
    (x, y), across, down = at, toward[0] - at[0], toward[1] - at[1]
    beside = (at, (x + 1, y)) if across > 0 else ((x - 1, y), at)
    beyond = (at, (x, y + 1)) if down > 0 else ((x, y - 1), at)
    return (abs(across) >= abs(down) and listed(walls, beside)) or (
        abs(down) >= abs(across) and listed(walls, beyond)
    )


def _between(walls: tuple[Edge, ...], a: Cell, b: Cell) -> bool:
    return _shelters(walls, a, b) or _shelters(walls, b, a)


def barred(board: Board, start: Cell, to: Cell) -> bool:
    """Whether the map itself stops a figure or an item from going on to the next square."""
    grid = board.map
    return (
        not on_map(grid, to)
        or wall_between(grid, start, to)
        or (board.options.terrain and _between(grid.full_cover, start, to))
    )


def check_not_barred(board: Board, start: Cell, to: Cell) -> None:
    if not on_map(board.map, to):
        raise Refusal("map.squares", f"{cell_name(to)} is off the map.")
    if wall_between(board.map, start, to):
        raise Refusal("map.squares", f"A wall blocks the step to {cell_name(to)}.")
    if barred(board, start, to):
        raise Refusal("cover.full", f"A chest-high wall blocks the step to {cell_name(to)}.")


def slowed_by(board: Board, start: Cell, to: Cell) -> RuleId | None:
    """The rule that makes a step cost more, if one does."""
    if not board.options.terrain:
        return None
    if listed(board.map.difficult, to):
        return "terrain.difficult"
    return "cover.half" if _between(board.map.half_cover, start, to) else None


def step_half_feet(board: Board, start: Cell, to: Cell) -> int:
    return DIFFICULT_STEP_HALF_FEET if slowed_by(board, start, to) else STEP_HALF_FEET


def cover(board: Board, attacker: Cell, target: Cell, *, ranged: bool) -> list[Modifier]:
    """What cover does to an attack's dice, and to the defense that it must reach."""
    if not board.options.terrain:
        return []
    grid, modifiers = board.map, []
    if listed(grid.obscured, target):
        fog = "cover.obscured"
        modifiers.append(disadvantage(fog) if ranged else Modifier(fog, 1, "melee"))
    if ranged and listed(grid.shrouded, target):
        modifiers.append(Modifier("cover.shrouded", 1))
    if ranged and _shelters(grid.half_cover, target, attacker):
        modifiers.append(disadvantage("cover.half"))
    if _between(grid.full_cover, target, attacker):
        modifiers.append(disadvantage("cover.full"))
    return modifiers
