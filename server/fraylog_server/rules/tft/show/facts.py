"""A figure as named values, for programs. `rulebook.toml` says what each means."""

from typing import Literal, TypeAlias

from ....engine.reading import FigureId
from ....engine.values import Frozen
from ....kit.hexes import Facing
from ..board import Board, Figure, Part, Status
from ..catalog import BARE_HANDS
from ..combat.protection import armor_stops
from ..combat.shock import in_shock
from ..combat.weapons import damage_roll, weapon_of
from ..grappling.holds import holds_by, holds_on
from ..magic.in_force import castings_on
from ..spell import Creation
from ..stats import adj_dx, iq, ma

Condition: TypeAlias = Literal[
    "defending",
    "dodging",
    "in-shock",
    "knocked-down",
    "off-balance",
    "getting-up",
    "picking-up",
    "reloading",
]


class FigureFacts(Frozen):
    """These names are public: they are only ever added to."""

    st: int
    full_st: int
    dx: int
    adj_dx: int
    ma: int
    wounds: int
    fatigue: int
    status: Status
    conditions: tuple[Condition, ...]
    facing: Facing
    moved: bool
    acted: bool
    armor_stops: int
    ready: tuple[str, ...]
    carried: tuple[str, ...]
    talents: tuple[str, ...]
    weapon: str
    damage_dice: int
    damage_adds: int
    armor: str | None
    shield_stops: int | None
    hexes_moved: int | None
    size: tuple[int, int] | None
    iq: int
    people: str | None = None
    effects: tuple[str, ...] | None = None
    notes: str | None = None
    holding: tuple[FigureId, ...] | None = None
    held_by: tuple[FigureId, ...] | None = None
    held_parts: tuple[Part, ...] | None = None
    holds_developed: tuple[bool, ...] | None = None
    spells: tuple[str, ...] | None = None
    mana: int | None = None
    magic: tuple[str, ...] | None = None
    created: Creation | None = None


def figure_facts(board: Board, figure: Figure) -> FigureFacts:
    turn, catalog, shield = figure.turn, board.catalog, None
    weapon = figure.body.attack or BARE_HANDS
    for item in reversed(figure.ready):
        if item in catalog.weapons:
            weapon = item
        elif item in catalog.shields:
            shield = max(shield or 0, catalog.shields[item].stops)
    damage = damage_roll(
        board, figure, weapon, ranged=weapon_of(board, figure, weapon).kind == "missile"
    )
    facts = FigureFacts(
        st=figure.current_st,
        full_st=figure.st,
        dx=figure.dx,
        adj_dx=adj_dx(board, figure),
        ma=ma(board, figure),
        wounds=figure.wounds,
        fatigue=figure.fatigue,
        status=figure.status,
        conditions=_conditions(board, figure),
        facing=figure.facing,
        moved=turn.moved,
        acted=turn.acted,
        armor_stops=armor_stops(board, figure),
        ready=tuple(filter(None, figure.ready)),
        carried=figure.carried,
        talents=figure.talents,
        weapon=weapon,
        damage_dice=damage.dice,
        damage_adds=damage.bonus,
        armor=figure.armor or None,
        shield_stops=shield,
        hexes_moved=turn.hexes or None,
        size=None if figure.body.size == (1, 1) else figure.body.size,
        iq=iq(board, figure),
        people=figure.people or None,
        effects=tuple([each.name for each in figure.effects]) or None,
        notes=figure.notes or None,
        spells=figure.spells or None,
        mana=figure.mana or None,
        magic=tuple([each.spell for each in castings_on(board, figure)]) or None,
        created=figure.created,
    )
    return _with_holds(board, figure, facts) if board.holds else facts


def _with_holds(board: Board, figure: Figure, facts: FigureFacts) -> FigureFacts:
    holds = holds_on(board, figure)
    return facts.but(
        holding=tuple([hold.on for hold in holds_by(board, figure)]) or None,
        held_by=tuple([hold.by for hold in holds]) or None,
        held_parts=tuple([hold.part for hold in holds]) or None,
        holds_developed=tuple([hold.developed for hold in holds]) or None,
    )


def _conditions(board: Board, figure: Figure) -> tuple[Condition, ...]:
    if not figure.conscious:
        return ()
    turn = figure.turn
    found: list[Condition] = []
    if turn.guard:
        found.append("defending" if turn.guard == "defend" else "dodging")
    if in_shock(board, figure):
        found.append("in-shock")
    if figure.floored_until >= board.turn:
        found.append("knocked-down")
    if figure.off_balance_until >= board.turn:
        found.append("off-balance")
    if turn.rising:
        found.append("getting-up")
    if turn.stooping:
        found.append("picking-up")
    if figure.reloading:
        found.append("reloading")
    return tuple(found)
