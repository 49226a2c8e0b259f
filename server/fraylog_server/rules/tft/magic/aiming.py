"""Whether a spell can be cast as it is given, and at what."""

from functools import partial
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, field

from ....engine.reading import FigureId, Name, named
from ....engine.refusal import Refusal
from ....engine.values import Cell, Frozen
from ....kit.eyes import once
from ....kit.hexes import (
    Facing,
    cell_name,
    distance,
    first_in_sight,
    forwardness,
    least_apart,
    wall_between,
)
from ..actions import Item, TurnAction, check_foe, passes
from ..barriers import blocked_line
from ..board import Board, Figure
from ..combat.hands import is_every_arm_held
from ..combat.line_of_flight import hex_aimed_at
from ..combat.obscurity import EmptyHex, empty_hex, figure_at
from ..sight import SIGHT, hides_sheets
from ..space import gap, in_hth, share_a_hex
from ..spell import MOST_CREATED_HEXES, MOST_POWER, Spell, SpellName, spell_title
from ..stats import iq
from .in_force import ground, rule_of

CAST, CREATION = "magic.cast", "magic.creation"

Stat: TypeAlias = Literal["st", "dx", "iq"]


class CastArguments(TurnAction):
    """`as_` is a created being's id. `on_hex` only makes a preview ask for `at`, not `target`."""

    spell: SpellName
    target: FigureId | None = None
    at: Cell | None = None
    cells: Annotated[tuple[Cell, ...], Meta(max_length=MOST_CREATED_HEXES)] | None = None
    facing: Facing | None = None
    power: Annotated[int, Meta(ge=0, le=10 * MOST_POWER)] = 1
    creature: Annotated[str, named("creature")] | None = None
    stat: Stat | None = None
    item: Item | None = None
    ends: SpellName | None = None
    as_: Name | None = field(default=None, name="as")
    on_hex: bool = False


class Aim(Frozen):
    """A legal cast. Range is to the hex `at`. `target` is whom it is aimed at, or an `EmptyHex`.

    `area` is the hexes that it covers or fills, and `placed` a being that it makes or moves.
    """

    given: CastArguments
    spell: Spell
    caster: Figure
    target: Figure
    at: Cell
    area: tuple[Cell, ...] = ()
    placed: Figure | None = None

    @property
    def name(self) -> str:
        return self.given.spell

    @property
    def title(self) -> str:
        return spell_title(self.given.spell)

    @property
    def is_at_a_hex(self) -> bool:
        return isinstance(self.target, EmptyHex)

    @property
    def spreads(self) -> bool:
        """Whether it takes in everyone within its radius."""
        return bool(self.spell.radius) and not (self.spell.alone_st and self.given.target)


def check_caster(board: Board, me: Figure, name: str) -> Spell:
    spell, title = board.catalog.spells[name], spell_title(name)
    if name not in me.spells:
        raise Refusal(CAST, f"{me.name} does not know the spell {title}.")
    if (now := iq(board, me)) < spell.iq:
        raise Refusal(CAST, f"{title} takes IQ {spell.iq}, and {me.name} has IQ {now}.")
    if others := [item for item in me.in_hand if item not in board.catalog.staffs]:
        raise Refusal(CAST, f"{me.name} cannot cast with the {others[0]} in hand.")
    if is_every_arm_held(board, me):
        raise Refusal(CAST, f"{me.name} has no arm free to cast with.")
    return spell


def is_aimed_at_a_figure(spell: Spell) -> bool:
    """Whether it can have one figure as its target."""
    if spell.kind == "special" or spell.makes or spell.covers_ground:
        return False
    return not spell.radius or bool(spell.alone_st)


def aim_of(board: Board, me: Figure, given: CastArguments, spell: Spell) -> Aim:
    """What a spell is aimed at, before whatever it makes or does has been checked."""
    if not 1 <= given.power <= spell.most_power:
        rule = "magic.missile" if spell.kind == "missile" else CAST
        most = f"1 to {spell.most_power}" if spell.most_power > 1 else "only 1"
        raise Refusal(rule, f"{spell_title(given.spell)} can have a power of {most}.")
    target = me if spell.kind == "special" else _target(board, me, given, spell)
    if target.status in ("dead", "gone"):
        raise Refusal("injury.out", f"{target.name} is beyond any spell.")
    if in_hth(board, me) and not share_a_hex(me, target):
        raise Refusal(CAST, f"In hand-to-hand, {me.name} can cast only into that hex.")
    aim = Aim(given, spell, me, target, _hex_reached(board, me, target, spell))
    if (
        not aim.spreads
        and not is_sheet_withheld(board, aim)
        and (why := immunity(board, aim, target))
    ):
        raise Refusal(rule_of(board, aim.name), why)
    return aim


def is_sheet_withheld(board: Board, aim: Aim) -> bool:
    """If so, only trying shows whether the target is too strong, or of the wrong kind."""
    return hides_sheets(board) and aim.target.side != aim.caster.side


def immunity(board: Board, aim: Aim, subject: Figure) -> str:
    """Why the spell does not work on such a figure, if it does not."""
    spell = aim.spell
    if isinstance(subject, EmptyHex):
        return ""
    most = spell.alone_st if spell.alone_st and not aim.spreads else spell.under_st - 1
    if 0 <= most < subject.st:
        return f"{aim.title} works only under ST {most + 1}, and {subject.name} has {subject.st}."
    if spell.controls and board.nature_of(subject).kind != spell.controls:
        return f"{subject.name} is no {spell.controls}, and {aim.title} works on nothing else."
    return ""


def _target(board: Board, me: Figure, given: CastArguments, spell: Spell) -> Figure:
    title, cells = spell_title(given.spell), given.cells or ()
    if given.target and (given.at or cells):
        raise Refusal(CAST, f"Aim {title} at a figure or at a hex, not at both.")
    if given.target and is_aimed_at_a_figure(spell):
        return board.figures[given.target]
    at = board.figures[given.target].at if given.target else given.at
    if not at and cells:
        at = min(cells, key=lambda cell: (not _sees(board, me, cell), distance(me.at, cell)))
    if not at:
        wanted = "a target" if is_aimed_at_a_figure(spell) else "a hex"
        raise Refusal(CAST, f"{title} needs {wanted}.")
    if not board.map.has(at):
        raise Refusal("map.hexes", board.map.off_the_map(at))
    is_for_the_hex = (
        not is_aimed_at_a_figure(spell)
        or spell.radius
        or (spell.breaks_walls and at in ground(board, "wall"))
        or (spell.does == "destroy" and any(at in each.cells for each in board.magic))
    )
    return empty_hex(at) if is_for_the_hex else figure_at(board, me, at)


def _hex_reached(board: Board, me: Figure, target: Figure, spell: Spell) -> Cell:
    if spell.kind == "missile" and not isinstance(target, EmptyHex):
        check_foe(me, target, "magic.missile")
    is_far = least_apart(me.cells, target.cells) > 1
    if is_far and spell.kind != "creation":
        return hex_aimed_at(board, me, target, CAST)
    if not is_far and share_a_hex(me, target):
        return next(cell for cell in me.cells if cell in target.cells)
    cells = sorted(target.cells, key=partial(distance, me.at))
    if spell.kind == "creation":
        return _hex_in_view(board, me, cells)
    if spell.kind == "missile" and gap(me, target) > 1:
        return hex_aimed_at(board, me, target, CAST)
    ahead = [c for c in cells if distance(me.at, c) == 1 or forwardness(me.at, me.facing, c) >= 0]
    if not ahead:
        raise Refusal(CAST, f"{target.name} is behind {me.name}.")
    if not (cell := first_in_sight(board.map, me.at, ahead)):
        raise blocked_line(board.map, me, target)
    return cell


def figures_in_reach(board: Board, me: Figure, spell: Spell) -> list[Figure]:
    """Those whom a spell of that kind can be aimed at: the caster, and then the nearest."""

    def work_out() -> list[Figure]:
        most = board.number(f"{CREATION}.hexes") if spell.kind == "creation" else board.map.span
        hexes = {each.id: least_apart(me.cells, each.cells) for each in board.everyone()}
        near = [each for each in board.everyone() if hexes[each.id] <= most]
        near.sort(key=lambda each: (each.id != me.id, hexes[each.id]))
        return [each for each in near if passes(_hex_reached, board, me, each, spell)]

    return once(board, ("in reach", me.id, me.at, me.facing, spell.kind), work_out)


def _hex_in_view(board: Board, me: Figure, cells: list[Cell]) -> Cell:
    most = board.number(f"{CREATION}.hexes")
    if not (near := [cell for cell in cells if distance(me.at, cell) <= most]):
        raise Refusal(CREATION, f"{cell_name(cells[0])} is more than {most} hexes from {me.name}.")
    if not (seen := [cell for cell in near if _sees(board, me, cell)]):
        raise Refusal(CREATION, f"{me.name} cannot see {cell_name(near[0])}.")
    return seen[0]


def _sees(board: Board, me: Figure, cell: Cell) -> bool:
    return cell in once(board, ("seen by", me.id, me.cells), lambda: SIGHT.seen_by(board, me))


def is_in_area(board: Board, aim: Aim, cell: Cell) -> bool:
    centers = aim.caster.cells if aim.spell.kind == "special" else (aim.at,)
    return cell not in board.map.wall_set and any(
        distance(each, cell) <= aim.spell.radius
        and (each == cell or not wall_between(board.map, each, cell))
        for each in centers
    )


def subjects(board: Board, aim: Aim) -> list[Figure]:
    """The living figures that it reaches, in the scenario's order."""
    living = [each for each in board.everyone() if each.status != "dead"]
    if aim.spreads:
        near = [each for each in living if each.id != aim.caster.id]
        return [e for e in near if any(is_in_area(board, aim, cell) for cell in e.cells)]
    if isinstance(aim.target, EmptyHex):
        there = [each for each in living if aim.at in each.cells and aim.target.is_guess]
        return sorted(there, key=lambda each: not each.conscious)[:1]
    return [board.figures[aim.target.id]]
