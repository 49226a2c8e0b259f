"""Setting up a fight from a scenario, and refusing what cannot be."""

from collections.abc import Collection, Mapping
from functools import partial
from typing import Annotated, TypeAlias

import msgspec

from ....engine import limits
from ....engine.names import fold_name
from ....engine.numbers import read_numbers
from ....engine.reading import FigureId, Name, inside, match_keys, named, read
from ....engine.refusal import Refusal, invalid
from ....engine.values import Cell, Frozen
from ....kit.hexes import Facing, HexMap, cell_name, on_map, read_map
from ....kit.setup import BaseFigureKeys, entries, refuse_at, with_figures
from ..actions import Item
from ..board import Board, Figure, Hold, Lying, Options, Part, Posture
from ..bodies import body_of
from ..catalog import (
    BARE_HANDS,
    NO_ARMOR,
    Being,
    Creature,
    Dx,
    GripsWith,
    Harm,
    Iq,
    Items,
    Limbs,
    Ma,
    Reach,
    St,
)
from ..combat.hands import hands_taken, spare_grips
from ..grappling.grapple import missing_part
from ..grappling.holds import within_grasp
from ..magic.in_force import flying_ma
from ..movement.placing import off_ground, overcrowding
from ..numbers import BOOK
from ..spell import Mana, SpellNames
from ..trait import MOST_LISTED, Amount
from .catalog_files import TABLES, extended, first_catalog, read_damages, read_size
from .catalog_names import catalog_names

_MOST_OTHER_TABLES = 4 * limits.FIGURES
_KEYS = ("options", "numbers", "map", "figure", "hold", "ground", *TABLES)
Talents: TypeAlias = Annotated[
    tuple[Annotated[str, named("talent")], ...], msgspec.Meta(max_length=MOST_LISTED)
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
    ready: Items | None = None
    carried: Items = ()
    posture: Posture = "standing"
    flying: bool = False
    wounds: Harm = 0
    fatigue: Harm = 0
    people: Annotated[str, named("people")] | None = None
    iq: Iq | None = None
    kind: Being | None = None
    breath: str | None = None
    breath_cost: Harm | None = None
    tail: bool | None = None
    attacks_on_it: Amount | None = None
    notes: str = ""
    spells: SpellNames = ()
    mana: Mana = 0
    silver: bool = False


class HoldKeys(Frozen):
    by: FigureId
    on: FigureId
    part: Part = "body"
    developed: bool = False


class GroundKeys(Frozen):
    item: Item
    at: Cell


def set_up(scenario: Mapping[str, object]) -> Board:
    keys = match_keys(dict(scenario), _KEYS)
    catalog = first_catalog()
    if any(table in keys for table in TABLES):
        catalog = extended(catalog, keys)
    options = read(Options, keys.get("options", {}), place="options")
    grid = read_map(HexMap, keys.get("map", {}))
    numbers = read_numbers(BOOK, keys.get("numbers", {}))
    board = Board({}, (), options=options, map=grid, stored_catalog=catalog, numbers=numbers)
    board = board.but(edition=BOOK.edition)
    board = with_figures(board, keys, read_figure, figure_fault)
    known = partial(_names, board)
    for place, table in entries(keys, "hold", _MOST_OTHER_TABLES):
        given = read(HoldKeys, table, known, place)
        hold = Hold(given.by, given.on, given.part, given.developed)
        refuse_at(place, hold_fault(board, hold))
        if board.figures[hold.on].flying:
            raise invalid(place, "a held figure cannot be in the air.")
        board = board.but(holds=(*board.holds, hold))
    ground = []
    for place, table in entries(keys, "ground", _MOST_OTHER_TABLES):
        lying = read(GroundKeys, table, known, place)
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
    creature = read_damages(_creature(board, keys, place), place)
    size = read_size(creature.size, inside(place, "size"))
    in_the_air = creature.flying_ma or (creature.ma if keys.flying else 0)
    body = body_of(board.catalog, creature).but(size=size, flying_ma=in_the_air)
    figure = Figure(
        **keys.identity(board),
        facing=keys.facing,
        st=creature.st,
        dx=creature.dx,
        body=body,
        talents=tuple(dict.fromkeys(keys.talents)),
        armor="" if keys.armor == NO_ARMOR else keys.armor,
        ready=creature.ready,
        carried=keys.carried,
        posture="prone" if keys.wounds + keys.fatigue >= creature.st else keys.posture,
        flying=keys.flying,
        wounds=keys.wounds,
        fatigue=keys.fatigue,
        people=keys.people or "",
        spells=tuple(dict.fromkeys(keys.spells)),
        mana=keys.mana,
        silver=keys.silver,
        notes=keys.notes.replace("\r\n", "\n"),
    )
    is_usual = creature.nature == board.nature_of(figure)
    return figure if is_usual else figure.but(nature=creature.nature)


def _creature(board: Board, keys: FigureKeys, place: str) -> Creature:
    catalog, stored = board.catalog, board.stored_catalog
    given = {key: getattr(keys, key) for key in Creature.__struct_fields__}
    if keys.people and keys.ma is None:
        given["ma"] = catalog.peoples[keys.people].ma
    given = {key: value for key, value in given.items() if value is not None}
    if keys.creature:
        creature = catalog.creatures[keys.creature].but(**given)
    else:
        usual = {"ma": board.number("figure.stats.ma"), "iq": board.number("figure.peoples.iq")}
        creature = read(Creature, usual | given, partial(_names, board), place)
    if bool(creature.attack) != bool(creature.damage):
        raise invalid(place, 'a natural weapon needs both "attack" and "damage".')
    if fold_name(creature.attack) in map(fold_name, [*stored.weapons, *stored.shields, BARE_HANDS]):
        raise invalid(place, f'"{creature.attack}" cannot name a natural weapon: it is taken.')
    return creature


def figure_fault(board: Board, figure: Figure) -> Refusal | None:
    """Why a figure cannot be on the board as it is, if it cannot."""
    if sum(hands_taken(board, figure)) > figure.body.arms:
        return Refusal("gear.ready", f"{figure.name} has too few hands for all those ready items.")
    if figure.flying and not (figure.standing and flying_ma(board, figure)):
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
    elif not within_grasp(board, holder, victim):
        problem = f"{holder.name} is too far from {victim.name} to keep a hold."
    elif spare_grips(board, holder) < 1:
        problem = f"{holder.name} has no free hand to keep that hold."
    return Refusal("grapple.hold", problem) if problem else missing_part(board, victim, hold.part)
