"""Setting up a board from a scenario, and the tests of a legal figure that rulings share."""

from collections.abc import Collection, Mapping
from functools import partial
from typing import Annotated, Any, TypeAlias

from msgspec import Meta, structs

from ....engine import limits
from ....engine.numbers import given_numbers
from ....engine.reading import FigureId, match_keys, named, read
from ....engine.refusal import Refusal, invalid
from ....engine.values import Cell, Frozen, Id
from ....kit.setup import BaseFigureKeys, entries, refuse_at, with_figures
from ....kit.squares import cell_name, in_reach, read_map, square_fault
from ..board import Board, Figure, Lying, Options, Posture, TerrainMap
from ..catalog import (
    APTITUDES,
    DATA_KEYS,
    HANDS,
    NO_ARMOR,
    STANDARD_ITEMS,
    UNARMED,
    Catalog,
    Speed,
    data_file,
    read_catalog,
    read_core,
)
from ..combat.equipment import Item
from ..events.combat import HoldSet
from ..numbers import BOOK, STANDARD

MOST_ITEMS = 20
MOST_COUNTED = 99
_MOST_LYING = 1_000

Count: TypeAlias = Annotated[int, Meta(ge=0, le=MOST_COUNTED)]
Items: TypeAlias = Annotated[tuple[Item, ...], Meta(max_length=MOST_ITEMS)]
Aptitudes: TypeAlias = tuple[Annotated[str, named("aptitude")], ...]
Talents: TypeAlias = tuple[Annotated[str, named("talent")], ...]
Armor: TypeAlias = Annotated[str, named("armor")]

PRESETS = data_file("presets")


class FigureKeys(BaseFigureKeys):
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
    talents: Talents = ()
    notes: str = ""
    out: bool = False


class HoldKeys(Frozen):
    by: FigureId
    on: FigureId


class GroundKeys(Frozen):
    item: Item
    at: Cell


def set_up(scenario: Mapping[str, object]) -> Board:
    keys = match_keys(
        scenario, ("options", "numbers", "map", "figure", "hold", "ground", *DATA_KEYS)
    )
    options = read(Options, keys.get("options", {}), place="options")
    grid = read_map(TerrainMap, keys.get("map", {}))
    core, catalog = read_core(keys), read_catalog(keys)
    board = Board({}, roster=(), options=options, core=core, catalog=catalog, map=grid, sides=())
    for name, value in given_numbers(BOOK, keys.get("numbers", {})).items():
        board = board.with_number(name, value, STANDARD[name])
    board = with_figures(board, keys, read_figure, figure_fault)
    for place, table in entries(keys, "hold", limits.FIGURES):
        hold = read(HoldKeys, table, partial(names, board), place)
        refuse_at(place, hold_fault(board, hold.by, hold.on))
        if board.figures[hold.by].partner:
            raise invalid(place, "those two are already in a grapple.")
        board = HoldSet(hold.by, hold.on, "grapple.check").apply(board)
    ground = []
    for place, table in entries(keys, "ground", _MOST_LYING):
        lying = read(GroundKeys, table, partial(names, board), place)
        refuse_at(place, square_fault(grid, lying.at))
        ground.append(Lying(lying.item, lying.at))
    return board.but(ground=tuple(ground))


def names(board: Board, kind: str) -> Collection[str]:
    return board.roster if kind == "figure" else catalog_names(board.catalog, kind)


def catalog_names(catalog: Catalog, kind: str) -> Collection[str]:
    match kind:
        case "weapon":
            return [*catalog.weapons, UNARMED]
        case "item":
            return list(
                dict.fromkeys([*catalog.weapons, *catalog.shields, *STANDARD_ITEMS, *catalog.items])
            )
        case "armor":
            return [NO_ARMOR, *catalog.armor]
        case "aptitude":
            return list(dict.fromkeys([*APTITUDES, *catalog.aptitudes]))
    return {"talent": catalog.talents, "preset": PRESETS, "option": Options.__struct_fields__}[kind]


def read_figure(board: Board, table: object, place: str) -> Figure:
    keys = read(FigureKeys, table, partial(names, board), place)
    speed = board.core.speed if keys.speed is None else keys.speed
    fields: dict[str, Any] = structs.asdict(keys) | keys.identity(board) | {"speed": speed}
    return tidy(Figure(**fields).but(posture="prone" if keys.out else keys.posture))


def tidy(figure: Figure) -> Figure:
    """The figure with one spelling for having no armor, and each aptitude and talent once."""
    armor = None if figure.armor == NO_ARMOR else figure.armor
    aptitudes, talents = (tuple(sorted(set(each))) for each in (figure.aptitudes, figure.talents))
    return figure.but(armor=armor, aptitudes=aptitudes, talents=talents)


def figure_fault(board: Board, figure: Figure) -> Refusal | None:
    """Why the board could not hold this figure as it is, if it could not."""
    other = board.occupants.get(figure.at)
    if other and other.id != figure.id and not figure.out:
        return Refusal("gm.ruling", f"{other.name} is already in {cell_name(figure.at)}.")
    if board.catalog.hands(figure.ready) > HANDS:
        return Refusal(
            "gm.ruling",
            f"{figure.name} has only two hands, too few for: {', '.join(figure.ready)}.",
        )
    return square_fault(board.map, figure.at)


def hold_fault(board: Board, by: Id, on: Id) -> Refusal | None:
    """Why `by` could not be dominant over `on`, if it could not."""
    dominant, subordinate = board.figures[by], board.figures[on]
    if not board.options.grappling:
        return Refusal("gm.ruling", 'This table plays without the "grappling" rules.')
    if by == on:
        return Refusal("gm.ruling", "A grapple takes two figures.")
    for figure, other in ((dominant, on), (subordinate, by)):
        if figure.out:
            return Refusal("gm.ruling", f"{figure.name} is out of the fight.")
        if figure.hidden:
            return Refusal("sight.figures", f"{figure.name} is hidden, so cannot be in a grapple.")
        if figure.partner not in (None, other):
            return Refusal("gm.ruling", f"{figure.name} is already in another grapple.")
    if not in_reach(board.map, dominant.at, subordinate.at):
        return Refusal("gm.ruling", f"{subordinate.name} is out of {dominant.name}'s reach.")
    return None
