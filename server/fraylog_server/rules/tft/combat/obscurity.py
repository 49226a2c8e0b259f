"""What hides a target: darkness, shadow and veiling spells; and a hex as the target."""

from collections.abc import Iterator
from itertools import chain

from ....engine.offers import Option
from ....engine.refusal import Refusal
from ....engine.rolls import Modifier, Roll
from ....engine.values import Cell
from ....kit.hexes import cell_name, lines, ring
from ..board import Board, Body, Figure
from ..magic.in_force import SHADOW, castings_on, ground, in_state, rule_of, spell_of
from ..sight import SIGHT
from ..space import figures_in, nearest_cell, share_a_hex

UNSEEN = "magic.unseen"
MOST_HEXES_LISTED = 12
"""How far out a blank lists hexes to aim at."""


class EmptyHex(Figure):
    """Stands in for a target that is a hex, and is never stored. It `is_guess` if the hope is
    that someone unseen is there."""

    is_guess: bool = False


def empty_hex(at: Cell, *, is_guess: bool = False) -> EmptyHex:
    # A figure's id is trimmed, so none is the same as this.
    return EmptyHex(f" {at}", cell_name(at), "", at, "n", 1, 1, Body(), is_guess=is_guess)


def figure_at(board: Board, me: Figure, at: Cell) -> Figure:
    """Whom an attack or a spell that names a hex is aimed at, as far as the figure's side knows."""
    if not board.map.has(at):
        raise Refusal("map.hexes", board.map.off_the_map(at))
    if at in board.map.wall_set:
        raise Refusal("map.hexes", f"{cell_name(at)} is a wall, and that would do nothing to it.")
    if not board.secrets:
        raise Refusal(UNSEEN, "Nobody is unseen at this table, so name a target, not a hex.")
    there = [each for each in figures_in(board, [at]) if each.conscious and each.id != me.id]
    there = [each for each in there if each.id in SIGHT.known_to(board, me.side)]
    there.sort(key=lambda each: each.side == me.side)
    return there[0] if there else empty_hex(at, is_guess=True)


def hex_options(board: Board, me: Figure, hexes: int) -> Iterator[Option]:
    """The hexes of the map round a figure, the nearest first and its own last."""
    rings = (ring(me.at, radius) for radius in range(1, min(hexes, MOST_HEXES_LISTED) + 1))
    for cells in chain(rings, [[me.at]]):
        yield from [Option(cell_name(at), at, at) for at in cells if board.map.has(at)]


def obscurity(board: Board, attacker: Figure, target: Figure) -> list[Modifier]:
    is_guess = isinstance(target, EmptyHex) and target.is_guess
    if not (board.magic or board.map.dark or is_guess) or in_state(board, attacker, "seeing"):
        return []
    veils = {
        each.spell: Modifier(rule_of(board, each.spell), spell.veil, each.spell)
        for each in castings_on(board, target)
        if (spell := spell_of(board, each)).veil
    }
    if invisible := in_state(board, target, "invisible"):
        return [each for name, each in veils.items() if name == invisible.spell]
    cell = nearest_cell(target, attacker)
    found = [*veils.values(), *_shadow(board, attacker, target, cell)]
    if board.map.dark and SIGHT.is_unlit(board, cell):
        found.append(Modifier("map.dark", board.number("attack.dark.dx")))
    return [board.modifier(f"{UNSEEN}.dx")] if is_guess and not found else found


def _shadow(board: Board, attacker: Figure, target: Figure, cell: Cell) -> list[Modifier]:
    """A line along an edge takes the clearer side."""
    if not (shadow := ground(board, "shadow")) or share_a_hex(attacker, target):
        return []
    if all(any(each in shadow for each in line) for line in lines(attacker.at, cell)):
        return [board.modifier(f"{SHADOW}.through", "through")]
    return [board.modifier(f"{SHADOW}.into", "into")] if cell in shadow else []


def with_sight_replaced(board: Board, attacker: Figure, target: Figure, roll: Roll) -> Roll:
    """Against the invisible, it makes no difference that the attacker is blinded."""
    if not in_state(board, target, "invisible") or in_state(board, attacker, "seeing"):
        return roll
    blinding = [each.spell for each in castings_on(board, attacker) if spell_of(board, each).blinds]
    spared = [(SHADOW, "inside"), *[(rule_of(board, name), name) for name in blinding]]
    left = [each for each in roll.modifiers if (each.rule, each.why) not in spared]
    return roll.but(modifiers=tuple(left))
