"""Spells that make a being, or cover hexes."""

from collections.abc import Iterator, Sequence

from ....engine import limits
from ....engine.names import fold_name
from ....engine.play import Play
from ....engine.refusal import Refusal, over_limit, refuse
from ....engine.values import GM, Cell, RuleId
from ....kit.eyes import once
from ....kit.hexes import (
    COMPASS,
    FAN,
    STEPS,
    Facing,
    cell_name,
    distance,
    plus,
    toward,
    wall_between,
)
from ....kit.setup import id_for, is_taken, numbered
from ..board import Board, Figure
from ..bodies import body_of
from ..casting import Casting
from ..events.grappling import HoldEnded
from ..events.magic import Appeared, SpellBegan
from ..movement.placing import blocker, off_ground
from ..sight import SIGHT
from ..space import figures_in, gap, nearest_cell
from ..spell import Spell
from ..this_turn import ThisTurn
from .aiming import CREATION, Aim
from .ending import lose_hexes
from .hazards import roll_not_to_slip, scorch
from .in_force import FIRE, rule_of, underfoot

_IDLE = ThisTurn(moved=True, acted=True)
_AXES: tuple[Facing, ...] = ("n", "ne", "se")


def is_small_enough(board: Board, spell: Spell, creature: str) -> bool:
    top, bottom = body_of(board.catalog, board.catalog.creatures[creature]).size
    return top <= spell.hexes * bottom


def new_being(board: Board, aim: Aim) -> Figure:
    """As it would appear, or a `Refusal`."""
    spell, given, rule = aim.spell, aim.given, rule_of(board, aim.name)
    if not (kind := spell.creature or given.creature):
        raise Refusal(rule, f"{aim.title} needs a creature.")
    creature = board.catalog.creatures[kind]
    body = body_of(board.catalog, creature)
    if not (spell.creature or is_small_enough(board, spell, kind)):
        raise Refusal(rule, f"A {kind} is too large for {aim.title}.")
    if given.as_ and is_taken(board, given.as_):
        raise Refusal(CREATION, f'The id "{given.as_}" is taken.')
    name = numbered(given.as_ or kind, once(board, "names", lambda: _names_taken(board)))
    who = given.as_ or id_for(name)
    if who not in board.figures and len(board.figures) >= limits.FIGURES:
        raise over_limit("figures", limits.FIGURES)
    me, name = aim.caster, name[0].upper() + name[1:]
    being = Figure(who, name, me.side, aim.at, me.facing, creature.st, creature.dx, body)
    being = being.but(ready=creature.ready, nature=creature.nature, turn=_IDLE)
    return fitted(board, being.but(created=spell.makes, master=me.id), given.facing, CREATION)


def _names_taken(board: Board) -> set[str]:
    return {GM, *[fold_name(text) for each in board.everyone() for text in (each.id, each.name)]}


def fitted(board: Board, figure: Figure, facing: Facing | None, rule: RuleId) -> Figure:
    """The figure in free hexes, turned as little as need be unless a facing is given."""
    faults = []
    for each in [facing] if facing else FAN[figure.facing]:
        turned = figure.but(facing=each)
        if not (fault := off_ground(board, turned)):
            if not (other := blocker(board, turned, (), (figure.id,), free=True)):
                return turned
            fault = Refusal(rule, f"{other.name} is in the way.")
        faults.append(fault)
    raise faults[0]


def bring_forth(play: Play[Board], aim: Aim, casting: Casting) -> None:
    assert aim.placed
    play.emit(Appeared(aim.placed))
    rule = f"magic.{aim.spell.makes}"
    play.emit(SpellBegan(casting.but(subject=aim.placed.id), rule, aim.spell.makes))
    SIGHT.pass_through(play, [aim.placed])


def filled_hexes(board: Board, aim: Aim) -> tuple[Cell, ...]:
    """The hexes given, or else the first of the `shapes`; or a `Refusal`."""
    if not aim.given.cells:
        refuse(_unfit(board, aim, aim.at))
        return next(shapes(board, aim))[1]
    cells = tuple(dict.fromkeys(aim.given.cells))
    if len(cells) > aim.spell.hexes:
        raise Refusal(CREATION, f"{aim.title} cannot fill {len(cells)} hexes.")
    if aim.at not in cells:
        raise Refusal(CREATION, f"{cell_name(aim.at)} is not among those hexes.")
    for cell in cells:
        refuse(_unfit(board, aim, cell))
    if len(_joined(board, aim.at, cells)) < len(cells):
        raise Refusal(CREATION, "Those hexes must touch, with no barrier between.")
    return cells


def _unfit(board: Board, aim: Aim, cell: Cell) -> Refusal | None:
    if not board.map.has(cell):
        return Refusal("map.hexes", board.map.off_the_map(cell))
    if cell in board.map.wall_set:
        return Refusal(CREATION, f"{cell_name(cell)} is a wall.")
    if aim.spell.terrain == "wall" and (there := figures_in(board, [cell])):
        return Refusal(CREATION, f"{there[0].name} is in the way.")
    return None


def _joined(board: Board, start: Cell, cells: Sequence[Cell]) -> list[Cell]:
    """Those of the hexes to which others lead from `start`, the nearest first."""
    found = [start]
    for cell in found:
        beside = [each for each in cells if each not in found and distance(cell, each) == 1]
        found += [each for each in beside if not board.map.is_shut(cell, each)]
    return found


def shapes(board: Board, aim: Aim) -> Iterator[tuple[str, tuple[Cell, ...]]]:
    """Some ways to lay it round the hex aimed at, with their labels. Each keeps to what fits."""
    at, most = aim.at, aim.spell.hexes

    def trimmed(cells: Sequence[Cell]) -> tuple[Cell, ...]:
        fit = [each for each in cells if not _unfit(board, aim, each)]
        return tuple(_joined(board, at, fit)[:most])

    away = toward(aim.caster.at, at, aim.caster.facing)
    yield "A cluster", trimmed([plus(at, STEPS[each]) for each in FAN[away]])
    for axis in _AXES:
        q, r = STEPS[axis]
        line = [plus(at, (q * n, r * n)) for n in range(1 - most, most)]
        yield f"A line, {COMPASS[axis]} to {COMPASS[FAN[axis][-1]]}", trimmed(line)
    yield "Just that hex", (at,)


def cover_ground(play: Play[Board], aim: Aim, casting: Casting) -> None:
    terrain, rule = aim.spell.terrain, rule_of(play.board, aim.name)
    if not aim.area:
        return
    play.emit(SpellBegan(casting.but(cells=aim.area), rule))
    if terrain == "wall":
        _clear_for_a_wall(play, aim.area, rule)
    for figure in play.board.everyone():
        if set(aim.area).isdisjoint(figure.cells):
            continue
        if terrain == "slippery":
            roll_not_to_slip(play, figure.id)
        elif terrain == "fire" and underfoot(play.board, figure, "fire"):
            scorch(play, figure.id, casting.caster, play.board.number(f"{FIRE}.appears"))


def _clear_for_a_wall(play: Play[Board], cells: Sequence[Cell], rule: RuleId) -> None:
    """It puts out fires, and cuts any hold that reached across."""
    for other in play.board.magic:
        if other.terrain == "fire":
            lose_hexes(play, other, cells, rule)
    board = play.board
    for hold in board.holds:
        holder, victim = board.figures[hold.by], board.figures[hold.on]
        ends = nearest_cell(holder, victim), nearest_cell(victim, holder)
        if gap(holder, victim) > 1 and wall_between(board.map, *ends):
            play.emit(HoldEnded(hold, "grapple.hold", "lost"))
