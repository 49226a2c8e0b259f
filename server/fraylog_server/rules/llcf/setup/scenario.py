"""Setting up a board from a scenario, and the tests of a legal figure that rulings share."""

from collections.abc import Collection, Iterable, Mapping
from functools import partial
from typing import Annotated, Any, TypeAlias

from msgspec import Meta, structs

from ....engine import limits
from ....engine.names import fold_name
from ....engine.reading import FigureId, Name, match_keys, named, read
from ....engine.refusal import invalid, over_limit
from ....engine.values import GM, Cell, Frozen, Id
from ..board import APTITUDES, Board, Edge, Field, Figure, Lying, Options, Posture
from ..catalog import DATA_KEYS, HANDS, NO_ARMOR, UNARMED, Speed, data_file, read_core, read_gear
from ..combat.equipment import Item
from ..events.combat import HoldSet
from ..events.rulings import FigureAdded
from ..space import in_reach, listed, occupants, on_map, square_name

MOST_ITEMS = 20
MOST_COUNTED = 99
_MOST_LYING = 1_000

Count: TypeAlias = Annotated[int, Meta(ge=0, le=MOST_COUNTED)]
Items: TypeAlias = Annotated[tuple[Item, ...], Meta(max_length=MOST_ITEMS)]
Aptitudes: TypeAlias = tuple[Annotated[str, named("aptitude")], ...]
Armor: TypeAlias = Annotated[str, named("armor")]

PRESETS = data_file("presets")


class _FigureKeys(Frozen):
    id: Name
    side: Name
    at: Cell
    name: Name | None = None
    speed: Speed | None = None
    aptitudes: Aptitudes = ()
    armor: Armor = NO_ARMOR
    ready: Items = ()
    carried: Items = ()
    posture: Posture = "standing"
    pc: bool = False
    luck: Count = 0
    injuries: Count = 0
    fatigue: Count = 0


class _HoldKeys(Frozen):
    by: FigureId
    on: FigureId


class _GroundKeys(Frozen):
    item: Item
    at: Cell


def set_up(scenario: Mapping[str, object]) -> Board:
    keys = match_keys(scenario, ("options", "map", "figure", "hold", "ground", *DATA_KEYS))
    options = read(Options, keys.get("options", {}), place="options")
    field = _read_field(keys.get("map", {}))
    board = Board(options, read_core(keys), read_gear(keys), field, {}, (), ())
    for place, entry in _entries(keys, "figure", limits.FIGURES):
        figure = read_figure(board, entry, place)
        _refuse(place, id_fault(board, figure.id) or figure_fault(board, figure))
        board = FigureAdded(figure).apply(board)
    if len(board.sides) < 2:
        raise invalid("figure", "a fight needs figures on at least two sides.")
    for place, entry in _entries(keys, "hold", limits.FIGURES):
        hold = read(_HoldKeys, entry, partial(names, board), place)
        _refuse(place, hold_fault(board, hold.by, hold.on))
        if board.figures[hold.by].partner:
            raise invalid(place, "those two are already in a grapple.")
        board = HoldSet(hold.by, hold.on, "grapple.check").apply(board)
    ground = []
    for place, entry in _entries(keys, "ground", _MOST_LYING):
        lying = read(_GroundKeys, entry, partial(names, board), place)
        _refuse(place, _square_fault(field, lying.at))
        ground.append(Lying(lying.item, lying.at))
    return board.but(ground=tuple(ground))


def names(board: Board, kind: str) -> Collection[str]:
    gear = board.gear
    match kind:
        case "weapon":
            return [*gear.weapons, UNARMED]
        case "item":
            return [*gear.weapons, *gear.shields]
        case "armor":
            return [NO_ARMOR, *gear.armor]
        case "figure":
            return board.order
    return {"aptitude": APTITUDES, "preset": PRESETS, "option": Options.__struct_fields__}[kind]


def read_figure(board: Board, entry: object, place: str = "") -> Figure:
    keys = read(_FigureKeys, entry, partial(names, board), place)
    side = next((each for each in board.sides if fold_name(each) == fold_name(keys.side)), None)
    facts: dict[str, Any] = structs.asdict(keys) | {
        "name": keys.name or keys.id[0].upper() + keys.id[1:],
        "side": side or keys.side,
        "speed": board.core.speed if keys.speed is None else keys.speed,
    }
    return tidy(Figure(**facts))


def tidy(figure: Figure) -> Figure:
    """The figure with one spelling for having no armor, and each aptitude once."""
    armor = None if figure.armor == NO_ARMOR else figure.armor
    return figure.but(armor=armor, aptitudes=tuple(sorted(set(figure.aptitudes))))


def id_fault(board: Board, figure: Id) -> str | None:
    if fold_name(figure) in map(fold_name, (GM, *board.order)):
        return f'The id "{figure}" is taken.'
    return None


def figure_fault(board: Board, figure: Figure) -> str | None:
    """Why the board could not hold this figure as it is, if it could not."""
    other = occupants(board).get(figure.at)
    if other and other.id != figure.id and not figure.out:
        return f"{other.name} is already in {square_name(figure.at)}."
    if board.gear.hands(figure.ready) > HANDS:
        return f"{figure.name} has only two hands, too few for: {', '.join(figure.ready)}."
    return _square_fault(board.field, figure.at)


def hold_fault(board: Board, by: Id, on: Id) -> str | None:
    """Why `by` could not be dominant over `on`, if it could not."""
    dominant, subordinate = board.figures[by], board.figures[on]
    if not board.options.grappling:
        return 'This table plays without the "grappling" rules.'
    if by == on:
        return "A grapple takes two figures."
    for figure, other in ((dominant, on), (subordinate, by)):
        if figure.out:
            return f"{figure.name} is out of the fight."
        if figure.partner not in (None, other):
            return f"{figure.name} is already in another grapple."
    if not in_reach(board.field, dominant.at, subordinate.at):
        return f"{subordinate.name} is out of {dominant.name}'s reach."
    return None


def _refuse(place: str, fault: str | None) -> None:
    if fault:
        raise invalid(place, fault)


def _entries(keys: Mapping[str, object], key: str, limit: int) -> list[tuple[str, object]]:
    entries = read(tuple[Any, ...], keys.get(key, ()), place=key)
    if len(entries) > limit:
        raise over_limit(f'entries under "{key}"', limit)
    return [(f"{key} {number}", entry) for number, entry in enumerate(entries, 1)]


def _square_fault(field: Field, at: Cell) -> str | None:
    if not on_map(field, at):
        corner = square_name((field.width - 1, field.height - 1))
        return f"{square_name(at)} is off the map, which runs from [0, 0] to {corner}."
    return f"{square_name(at)} is a wall." if listed(field.walls, at) else None


def _read_field(keys: object) -> Field:
    given = read(Field, keys, place="map")
    if given.width < 1 or given.height < 1:
        raise invalid("map", "its width and height must be at least 1.")
    if given.width * given.height > limits.MAP_CELLS:
        raise over_limit("squares on the map", limits.MAP_CELLS)
    bare = Field(given.width, given.height)
    squares = {
        key: _sorted_squares(bare, getattr(given, key), f"map, {key}")
        for key in ("walls", "difficult", "obscured", "shrouded")
    }
    edges = {
        key: _sorted_edges(bare, getattr(given, key), f"map, {key}")
        for key in ("half_cover", "full_cover")
    }
    return bare.but(**squares, **edges)


def _sorted_squares(field: Field, squares: Collection[Cell], place: str) -> tuple[Cell, ...]:
    for square in squares:
        _refuse(place, _square_fault(field, square))
    return tuple(sorted(set(squares)))


def _sorted_edges(field: Field, pairs: Iterable[Edge], place: str) -> tuple[Edge, ...]:
    edges = set()
    for pair in pairs:
        a, b = sorted(pair)
        _refuse(place, _square_fault(field, a) or _square_fault(field, b))
        if abs(a[0] - b[0]) + abs(a[1] - b[1]) != 1:
            raise invalid(place, f"{square_name(a)} and {square_name(b)} do not share a side.")
        edges.add((a, b))
    return tuple(sorted(edges))
