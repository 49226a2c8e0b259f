"""The moves worth trying against one enemy."""

from collections.abc import Iterator
from typing import cast

from ....engine.offers import Approach, Blank, Offer, Option, Prompt
from ....engine.reading import Path
from ....engine.values import Id
from ....kit.hexes import FAN, distance, toward
from ..actions import ACTION, MOVEMENT
from ..barriers import reaches
from ..board import Board, Figure
from ..counting import counted
from ..grappling.holds import in_a_hold
from ..space import nearest_cell
from .going import moved_event
from .move import Move
from .move_end import Stay

_JAB_HEXES = 2
_ENTER = Blank("enter", "How", "choice")


def approaches(board: Board, prompt: Prompt, target: Id) -> Iterator[Approach]:
    me, foe = board.figures[prompt.owner], board.figures[target]
    if prompt.kind != MOVEMENT:
        return
    if Stay().is_legal(board, me.id):
        yield Approach(Stay.open_offer(), board, ACTION)
    # A move in a hold drags or lets go, and where that leaves everyone is not foreseen here.
    if foe.side == me.side or in_a_hold(board, me) or not any(Move.offers(board, me.id)):
        return
    paths = Move.fill(board, me.id, Move.blanks[0], {})
    options = sorted(paths.options if paths else (), key=lambda each: len(_path(each)))
    inside = [each for each in options if each.cell in foe.cells and each.cell != me.at]
    for option in inside[:1]:
        yield from _into(board, me, foe, _path(option))

    def hexes_left(option: Option) -> int:
        at = option.cell or me.at
        hexes = min(distance(at, cell) for cell in foe.cells)
        is_cut_off = hexes <= _JAB_HEXES and not reaches(board.map, foe.cells, at)
        return _JAB_HEXES + hexes if is_cut_off else hexes

    outside = [each for each in options if hexes_left(each)]
    walks = [each for each in outside if not each.cautions]
    near = [each for each in walks if not _path(each) or hexes_left(each) <= _JAB_HEXES]
    if not any(hexes_left(each) == 1 for each in near) and outside:
        nearest = min(outside, key=hexes_left)
        if _path(nearest) and (move := _facing_the_foe(board, me, foe, _path(nearest))):
            yield Approach(Offer(f"Move toward {foe.name}", move.command()), nearer=True)
        # A shot that is blocked from here may be clear after a step.
        near += [each for each in walks if len(_path(each)) == 1 and each not in near]
    for option in sorted(near, key=lambda each: (bool(_path(each)), hexes_left(each))):
        if move := _facing_the_foe(board, me, foe, _path(option)):
            hexes = counted(len(move.path), "hex", "hexes")
            offer = Offer(f"Move {hexes}" if move.path else "Turn", move.command())
            yield Approach(offer, moved_event(me, move.plan(board, me.id)[0]).apply(board), ACTION)


def _path(option: Option) -> Path:
    return cast(Path, option.value)


def _facing_the_foe(board: Board, me: Figure, foe: Figure, path: Path) -> Move | None:
    there = me.but(at=path[-1]) if path else me
    facings = FAN[toward(there.at, nearest_cell(foe, there), me.facing)]
    return next((m for facing in facings if (m := Move(path, facing)).is_legal(board, me.id)), None)


def _into(board: Board, me: Figure, foe: Figure, path: Path) -> Iterator[Approach]:
    """The ways to end a move in the enemy's hex. Any weapon to drop is left to be asked."""
    entries = Move.fill(board, me.id, _ENTER, {"path": path, "target": foe.id})
    for entry in entries.options if entries else ():
        label = "Tackle {} on the move" if entry.value == "tackle" else "Move into {}'s hex"
        keys = {"path": path, "target": foe.id, "enter": entry.value}
        yield Approach(Move.open_offer(label.format(foe.name), **keys))
    if Move(path, push=True).is_legal(board, me.id):
        yield Approach(Move.open_offer(f"Push {foe.name} aside", path=path, push=True))
