"""How a missile, a thrown weapon or a missile spell gets to its target, and whom it strikes."""

from functools import partial

from ....engine.odds import Caution, Forecast
from ....engine.play import Play
from ....engine.refusal import Refusal
from ....engine.rolls import Modifier, Roll, Rolled
from ....engine.values import Cell, Frozen, Id, RuleId
from ....kit.hexes import distance, first_in_sight, forwardness, lines
from ..barriers import blocked_line, is_barred
from ..board import Board, Figure
from ..checks import dx_check
from ..events.combat import LineCrossed, Strayed
from ..events.magic import Reversed
from ..events.movement import FellShort
from ..magic.ending import bring_to_light
from ..magic.in_force import in_state, rule_of
from ..sight import SIGHT
from ..space import figures_in, foes_of, gap, nearest_cell, share_a_hex
from .hitting import facing_bonus, footing, hit_roll, multiplier_of, protection_warnings
from .obscurity import UNSEEN, EmptyHex


class Missile(Frozen):
    """`skill` is what is added to each of its rolls besides range. It hits under `rule`."""

    thrown: bool
    skill: tuple[Modifier | None, ...]
    damage: Roll
    rule: RuleId = "attack.roll"


class Flight(Frozen):
    """The way to the hex aimed `at`, with each figure standing in it and where, nearest first."""

    at: Cell
    past: tuple[tuple[Figure, Cell], ...] = ()


class Landing(Frozen):
    """Where it came down, and whom it `struck`. If the roll to hit failed, it is `missed`."""

    at: Cell
    struck: Figure | None = None
    multiplier: int = 1
    missed: Rolled | None = None


def _flight(board: Board, attacker: Figure, target: Figure, missile: Missile) -> Flight:
    """The clearest line to the target's nearest hex that can be reached."""
    if missile.rule != "attack.roll" and gap(attacker, target) <= 1:
        # A spell also reaches its caster's own hex, and those behind it.
        return Flight(nearest_cell(target, attacker))
    cell = hex_aimed_at(board, attacker, target, missile.rule)
    grid, both = board.map, lines(attacker.at, cell)
    clear = [
        line
        for line in both
        if grid.wall_set.isdisjoint(line) and not is_barred(grid, (attacker.at, *line, cell))
    ]
    # A line of hexes only comes near the true line, which may pass a barrier that it would meet.
    ways = [Flight(cell, _standing_in(board, line, attacker, target)) for line in clear or both]
    return min(ways, key=lambda way: _clutter(attacker, way))


def _sighting(board: Board, attacker: Figure, target: Figure) -> tuple[bool, Cell | None]:
    """Whether any of the target is ahead, and the nearest such hex that no wall hides."""
    at, facing, known = attacker.at, attacker.facing, board.aims
    key = (at, facing, target.id)
    if key not in known:
        ahead = [cell for cell in target.cells if forwardness(at, facing, cell) >= 0]
        if len(ahead) > 1:
            ahead.sort(key=partial(distance, at))
        known[key] = bool(ahead), first_in_sight(board.map, at, ahead)
    return known[key]


def foes_in_sight(board: Board, attacker: Figure) -> list[Figure]:
    """Those at whom it can aim, and any in its own hex."""
    return [
        foe
        for foe in foes_of(board, attacker)
        if _sighting(board, attacker, foe)[1] or share_a_hex(attacker, foe)
    ]


def hex_aimed_at(board: Board, attacker: Figure, target: Figure, rule: RuleId) -> Cell:
    is_ahead, cell = _sighting(board, attacker, target)
    if not is_ahead:
        raise Refusal(rule, f"{target.name} is behind {attacker.name}.")
    if cell is None:
        raise blocked_line(board.map, attacker, target)
    return cell


def _standing_in(
    board: Board, line: list[Cell], attacker: Figure, target: Figure
) -> tuple[tuple[Figure, Cell], ...]:
    """A roll to miss someone hidden or unseen would give it away, so the shot passes it by."""
    ends = attacker.id, target.id
    known = SIGHT.known_to(board, attacker.side) if board.secrets else board.figures
    found: dict[Id, tuple[Figure, Cell]] = {}
    index = board.occupants
    for cell in line:
        for figure in index.get(cell, ()):
            if figure.standing and not figure.flying and figure.id not in ends:
                found.setdefault(figure.id, (figure, cell))
    return tuple([each for who, each in found.items() if who in known and not each[0].hidden])


def _clutter(attacker: Figure, way: Flight) -> tuple[int, int]:
    return len(way.past), sum(figure.side == attacker.side for figure, _ in way.past)


def _aim(board: Board, attacker: Figure, missile: Missile, cell: Cell) -> list[Modifier | None]:
    hexes = distance(attacker.at, cell)
    if missile.thrown:
        return [board.modifier("attack.thrown.per_hex", times=hexes), *missile.skill]
    bands = max(0, hexes - 1) // board.number("attack.missile.hexes")
    return [board.modifier("attack.missile.dx", times=bands), *missile.skill]


def _roll_to_miss(board: Board, attacker: Figure, missile: Missile, cell: Cell) -> Roll:
    modifiers = [*_aim(board, attacker, missile, cell), *footing(board, attacker, inside=False)]
    return dx_check(board, attacker, "attack.line", *modifiers)


def _roll_to_hit(
    board: Board, attacker: Figure, target: Figure, missile: Missile, at: Cell
) -> Roll:
    facing = facing_bonus(board, attacker, target) if missile.thrown else None
    aim = _aim(board, attacker, missile, at)
    return hit_roll(board, attacker, target, "dodge", *aim, facing, rule=missile.rule)


def _huddle(board: Board, attacker: Figure, target: Figure, cell: Cell) -> list[Figure]:
    """Those whom a hit on that hex may strike: more than the target if they are in hand-to-hand."""
    there = [each for each in figures_in(board, [cell]) if each.conscious]
    if isinstance(target, EmptyHex):
        return [each for each in there if each.id != attacker.id]
    is_mixed = any(each.side != target.side for each in there)
    return there if is_mixed and not share_a_hex(attacker, target) else [target]


def missile_forecast(board: Board, attacker: Figure, target: Figure, missile: Missile) -> Forecast:
    way = _flight(board, attacker, target, missile)
    rolls = [_roll_to_miss(board, attacker, missile, cell) for _, cell in way.past]
    cautions = [Caution("attack.line", f"{each.name} is in the way.", at) for each, at in way.past]
    cautions += protection_warnings(board, attacker, target)
    if reversing := in_state(board, target, "reversing"):
        text = f"A hit on {target.name} will be turned back."
        cautions.append(Caution(rule_of(board, reversing.spell), text))
    goal = "to hit"
    if isinstance(target, EmptyHex):
        goal = "to hit whatever is in that hex"
    elif len(_huddle(board, attacker, target, way.at)) > 1:
        goal = "to hit someone in that hex"
        text = "A hit strikes anyone in that hex, at random."
        cautions.append(Caution("hth.from-outside", text, way.at))
    rolls.append(_roll_to_hit(board, attacker, target, missile, way.at))
    return Forecast(tuple(rolls), goal=goal, cautions=tuple(cautions), damage=(missile.damage,))


def fly(play: Play[Board], who: Id, target: Figure, missile: Missile) -> Landing:
    """Make every roll but the one for damage."""
    board = play.board
    attacker = board.figures[who]
    way = _flight(board, attacker, target, missile)
    for other, cell in way.past:
        play.emit(LineCrossed(who, other.id, "attack.line"))
        if not play.roll(_roll_to_miss(board, attacker, missile, cell)).success:
            is_harmless = other.side != attacker.side
            play.emit(Strayed(who, other.id, "attack.line", is_harmless))
            return Landing(cell) if is_harmless else _arrive(play, attacker, Landing(cell, other))
    rolled = play.roll(_roll_to_hit(board, attacker, target, missile, way.at))
    if not rolled.success:
        return Landing(way.at, missed=rolled)
    landing = Landing(way.at, None, multiplier_of(board, rolled))
    if not (huddle := _huddle(board, attacker, target, way.at)):
        if way.at not in board.map.wall_set:
            play.emit(FellShort(who, UNSEEN))
        return landing
    if len(huddle) > 1:
        pick = play.roll(Roll(who, "hth.from-outside", "amount", 1, sides=len(huddle)))
        huddle = [huddle[pick.total - 1]]
        play.emit(Strayed(who, huddle[0].id, "hth.from-outside"))
    elif isinstance(target, EmptyHex):
        play.emit(Strayed(who, huddle[0].id, UNSEEN))
    return _arrive(play, attacker, landing.but(struck=huddle[0]))


def _arrive(play: Play[Board], sender: Figure, landing: Landing) -> Landing:
    """The landing, unless a spell turns the missile back."""
    assert landing.struck
    if not (spell := in_state(play.board, landing.struck, "reversing")):
        return landing
    senders = in_state(play.board, sender, "reversing")
    for each in filter(None, (spell, senders)):
        bring_to_light(play, each)
    rule = rule_of(play.board, spell.spell)
    play.emit(Reversed(landing.struck.id, sender.id, rule, lost=bool(senders)))
    return Landing(landing.at) if senders else landing.but(at=sender.at, struck=sender)
