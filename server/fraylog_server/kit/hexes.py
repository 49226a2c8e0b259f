"""A map of flat-topped hexes, in axial coordinates."""

from functools import cached_property, lru_cache
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from ..engine.drawing import Map, Terrain
from ..engine.offers import Option
from ..engine.values import Cell, Frozen

Facing: TypeAlias = Literal["n", "ne", "se", "s", "sw", "nw"]
FACINGS: tuple[Facing, ...] = ("n", "ne", "se", "s", "sw", "nw")
STEPS: dict[Facing, Cell] = dict(
    zip(FACINGS, ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0)), strict=True)
)
HEADINGS: dict[Facing, int] = {facing: 60 * index for index, facing in enumerate(FACINGS)}
"""In degrees clockwise from north."""
_COMPASS_POINTS = ("north", "northeast", "southeast", "south", "southwest", "northwest")
COMPASS: dict[Facing, str] = dict(zip(FACINGS, _COMPASS_POINTS, strict=True))
_DIRECTIONS = {step: facing for facing, step in STEPS.items()}
_LEFT_TO_RIGHT = (0, -1, 1, -2, 2, 3)
FAN: dict[Facing, tuple[Facing, ...]] = {
    facing: tuple(FACINGS[(index + turn) % 6] for turn in _LEFT_TO_RIGHT)
    for index, facing in enumerate(FACINGS)
}
"""All six facings, from straight ahead to straight behind, so that no compass point is favored."""


MOST_RADIUS = 114
"""The largest map that stays within the engine's limit on cells."""


class HexMap(Frozen, gc=True, dict=True):
    radius: Annotated[int, Meta(ge=1, le=MOST_RADIUS)] = 10
    walls: tuple[Cell, ...] = ()

    @cached_property
    def wall_set(self) -> frozenset[Cell]:
        return frozenset(self.walls)


def on_map(grid: HexMap, cell: Cell) -> bool:
    q, r = cell
    return max(abs(q), abs(r), abs(q + r)) <= grid.radius


def wall_between(grid: HexMap, start: Cell, end: Cell) -> bool:
    """Whether every line between two hexes passes through a wall."""
    return not any(map(grid.wall_set.isdisjoint, lines(start, end)))


def facing_option(facing: Facing) -> Option:
    return Option(COMPASS[facing].capitalize(), facing, heading=HEADINGS[facing])


def draw_map(grid: HexMap) -> Map:
    return Map("hex", grid.radius, terrain=(Terrain("walls", "Wall", "solid", grid.walls),))


def cell_name(cell: Cell) -> str:
    return f"({cell[0]}, {cell[1]})"


def distance(a: Cell, b: Cell) -> int:
    q, r = a[0] - b[0], a[1] - b[1]
    return (abs(q) + abs(r) + abs(q + r)) // 2


def plus(cell: Cell, offset: Cell) -> Cell:
    return cell[0] + offset[0], cell[1] + offset[1]


def minus(cell: Cell, other: Cell) -> Cell:
    return cell[0] - other[0], cell[1] - other[1]


def neighbors(cell: Cell, facing: Facing = "n") -> list[Cell]:
    return [plus(cell, STEPS[each]) for each in FAN[facing]]


@lru_cache(maxsize=8192)
def within_one(cell: Cell) -> tuple[Cell, ...]:
    return (cell, *neighbors(cell))


def direction(start: Cell, end: Cell) -> Facing | None:
    """The direction of a single step, or None if the hexes are not adjacent."""
    return _DIRECTIONS.get(minus(end, start))


def forwardness(start: Cell, facing: Facing, end: Cell) -> int:
    """Positive if `end` is ahead of `start`, zero if it is exactly abreast."""
    (q, r), (step_q, step_r) = minus(end, start), STEPS[facing]
    return 2 * (q * step_q + r * step_r) + q * step_r + r * step_q


def toward(start: Cell, end: Cell, facing: Facing) -> Facing:
    """The facing that points most nearly at `end`; on a tie, the least turn from `facing`."""
    return max(FAN[facing], key=lambda each: forwardness(start, each, end))


@lru_cache(maxsize=8192)
def placed(offsets: tuple[Cell, ...], at: Cell, facing: Facing) -> tuple[Cell, ...]:
    """Offsets given for a figure at (0, 0) facing north, moved to where it is and turned."""
    cells = list(offsets)
    for _ in range(FACINGS.index(facing)):
        cells = [(-r, q + r) for q, r in cells]
    return tuple([plus(at, cell) for cell in cells])


def lines(start: Cell, end: Cell) -> list[list[Cell]]:
    """The hexes strictly between two others: two versions if the line runs along a hex edge."""
    return [[plus(start, cell) for cell in line] for line in _lines_from_origin(minus(end, start))]


@lru_cache(maxsize=4096)
def _lines_from_origin(end: Cell) -> tuple[tuple[Cell, ...], ...]:
    (q, r), length = end, distance(end, (0, 0))
    # Each point is nudged sideways by far less than a hex, in whole numbers scaled up to match.
    scale = 100 * length
    sides = (
        tuple(
            _nearest_hex(
                q * step * scale - side * (q + 2 * r),
                r * step * scale + side * (2 * q + r),
                length * scale,
            )
            for step in range(1, length)
        )
        for side in (-1, 1)
    )
    return tuple(dict.fromkeys(sides))


def _nearest_hex(q: int, r: int, scale: int) -> Cell:
    exact = (q, r, -q - r)
    rounded = [(2 * each + scale) // (2 * scale) for each in exact]
    worst = max(range(3), key=lambda axis: abs(rounded[axis] * scale - exact[axis]))
    rounded[worst] -= sum(rounded)
    return rounded[0], rounded[1]
