"""Setting up a fight from a scenario, and refusing what cannot be."""

from collections.abc import Collection, Mapping
from functools import partial
from typing import Annotated, TypeAlias

import msgspec

from ....engine import limits
from ....engine.names import fold_name
from ....engine.reading import FigureId, Name, inside, match_keys, named, read
from ....engine.refusal import Refusal, invalid
from ....engine.values import Cell, Frozen
from ....kit.hexes import Facing, HexMap, cell_name, on_map
from ....kit.setup import BaseFigureKeys, entries, refuse_at, with_figures
from ..actions import Item
from ..board import Board, Body, Figure, Hold, Lying, Options, Part, Posture
from ..catalog import (
    BARE_HANDS,
    NOTHING,
    Catalog,
    Creature,
    Dx,
    GripsWith,
    Harm,
    Limbs,
    Ma,
    Reach,
    St,
)
from ..combat.hands import spare_grips
from ..grappling.grapple import missing_part
from ..grappling.holds import within_grasp
from ..movement.placing import off_ground, overcrowding
from ..stats import TALENTS
from .catalog_files import NO_ARMOR, TABLES, extended, read_damage, read_size, standard_catalog

MOST_ITEMS = 50
_MOST_OTHER_TABLES = 4 * limits.FIGURES
Items: TypeAlias = Annotated[tuple[Item, ...], msgspec.Meta(max_length=MOST_ITEMS)]
Talents: TypeAlias = Annotated[
    tuple[Annotated[str, named("talent")], ...], msgspec.Meta(max_length=MOST_ITEMS)
]
ArmorName: TypeAlias = Annotated[str, named("armor")]


class FigureKeys(BaseFigureKeys):
    """A `[[figure]]` table. What it leaves out comes from its `creature`, or else from a person."""

    facing: Facing = "n"
    creature: Annotated[str, named("creature")] | None = None
    st: St | None = None
    dx: Dx | None = None
    ma: Ma | None = None
    flying_ma: Ma | None = None
    size: int | str | None = None
    stops: Harm | None = None
    attack: Name | None = None
    damage: str | None = None
    grips_with: GripsWith | None = None
    grips: Limbs | None = None
    reach: Reach | None = None
    legs: Limbs | None = None
    short: bool | None = None
    talents: Talents = ()
    armor: ArmorName = NO_ARMOR
    ready: Items = ()
    carried: Items = ()
    posture: Posture = "standing"
    flying: bool = False
    wounds: Harm = 0
    fatigue: Harm = 0


class _HoldKeys(Frozen):
    by: FigureId
    on: FigureId
    part: Part = "body"
    developed: bool = False


class _GroundKeys(Frozen):
    item: Item
    at: Cell


_BESIDES_ITEMS = {"item": (), "item to drop": (NOTHING,), "weapon": (BARE_HANDS,)}


def catalog_names(catalog: Catalog, kind: str) -> Collection[str]:
    match kind:
        case "armor":
            return [*catalog.armor, NO_ARMOR]
        case "creature":
            return catalog.creatures
        case "talent":
            return TALENTS
    return [*catalog.weapons, *catalog.shields, *_BESIDES_ITEMS[kind]]


def set_up(scenario: Mapping[str, object]) -> Board:
    keys = match_keys(dict(scenario), ("options", "map", "figure", "hold", "ground", *TABLES))
    catalog = standard_catalog()
    if any(table in keys for table in TABLES):
        catalog = extended(catalog, keys)
    options = read(Options, keys.get("options", {}), place="options")
    grid = read(HexMap, keys.get("map", {}), place="map")
    board = Board({}, (), options=options, map=grid, catalog=catalog)
    for number, wall in enumerate(grid.walls, 1):
        _check_on_map(board, wall, f"map, walls {number}")
    board = with_figures(board, keys, read_figure, figure_fault)
    known = partial(_names, board)
    for place, table in entries(keys, "hold", _MOST_OTHER_TABLES):
        given = read(_HoldKeys, table, known, place)
        hold = Hold(given.by, given.on, given.part, given.developed)
        refuse_at(place, hold_fault(board, hold))
        if board.figures[hold.on].flying:
            raise invalid(place, "a held figure cannot be in the air.")
        board = board.but(holds=(*board.holds, hold))
    ground = []
    for place, table in entries(keys, "ground", _MOST_OTHER_TABLES):
        lying = read(_GroundKeys, table, known, place)
        _check_on_map(board, lying.at, place)
        ground.append(Lying(lying.item, lying.at))
    return board.but(ground=tuple(ground))


def _names(board: Board, kind: str) -> Collection[str]:
    return board.figures if kind == "figure" else catalog_names(board.catalog, kind)


def _check_on_map(board: Board, cell: Cell, place: str) -> None:
    if not on_map(board.map, cell):
        raise invalid(place, f"{cell_name(cell)} is off the map.")


def read_figure(board: Board, table: object, place: str) -> Figure:
    keys = read(FigureKeys, table, partial(_names, board), place)
    creature = _creature(board.catalog, keys, place)
    size = read_size(creature.size, inside(place, "size"))
    usual_grips = 1 if creature.grips_with == "jaws" else 2
    body = Body(
        size,
        board.catalog.shape_for(size[0] // size[1]),
        creature.ma,
        creature.flying_ma or (creature.ma if keys.flying else 0),
        creature.stops,
        creature.attack,
        creature.damage and read_damage(creature.damage, inside(place, "damage")),
        creature.grips_with,
        usual_grips if creature.grips is None else creature.grips,
        creature.reach,
        creature.legs,
        creature.short,
    )
    return Figure(
        **keys.identity(board),
        facing=keys.facing,
        st=creature.st,
        dx=creature.dx,
        body=body,
        talents=tuple(dict.fromkeys(keys.talents)),
        armor="" if keys.armor == NO_ARMOR else keys.armor,
        ready=keys.ready,
        carried=keys.carried,
        posture="prone" if keys.wounds + keys.fatigue >= creature.st else keys.posture,
        flying=keys.flying,
        wounds=keys.wounds,
        fatigue=keys.fatigue,
    )


def _creature(catalog: Catalog, keys: FigureKeys, place: str) -> Creature:
    given = {key: getattr(keys, key) for key in Creature.__struct_fields__}
    given = {key: value for key, value in given.items() if value is not None}
    if keys.creature:
        creature = catalog.creatures[keys.creature].but(**given)
    else:
        creature = read(Creature, given, place=place)
    if bool(creature.attack) != bool(creature.damage):
        raise invalid(place, 'a natural weapon needs both "attack" and "damage".')
    if fold_name(creature.attack) in map(fold_name, catalog_names(catalog, "weapon")):
        raise invalid(place, f'"{creature.attack}" cannot name a natural weapon: it is taken.')
    return creature


def figure_fault(board: Board, figure: Figure) -> Refusal | None:
    """Why a figure cannot be on the board as it is, if it cannot."""
    if sum(map(board.catalog.hands_for, figure.ready)) > figure.body.arms:
        return Refusal("gear.ready", f"{figure.name} has too few hands for all those ready items.")
    if figure.flying and not (figure.standing and figure.body.flying_ma):
        return Refusal("figure.flight", f"{figure.name} cannot be in the air like that.")
    return off_ground(board, figure) or overcrowding(board, figure)


def hold_fault(board: Board, hold: Hold) -> Refusal | None:
    """Why a hold cannot be added, if it cannot."""
    holder, victim = board.figures[hold.by], board.figures[hold.on]
    problem = ""
    if holder.side == victim.side:
        problem = "A hold is between enemies."
    elif not holder.active or min(holder.current_st, victim.current_st) <= 0:
        problem = "The holder must be able to act, and the one held must be conscious."
    elif not within_grasp(holder, victim):
        problem = f"{holder.name} is too far from {victim.name} to keep a hold."
    elif spare_grips(board, holder) < 1:
        problem = f"{holder.name} has no free hand to keep that hold."
    return Refusal("grapple.hold", problem) if problem else missing_part(board, victim, hold.part)
