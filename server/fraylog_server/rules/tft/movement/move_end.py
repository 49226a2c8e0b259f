"""What spells do to a figure as its move ends, and the move that goes nowhere."""

from collections.abc import Sequence
from typing import ClassVar, cast

from ....engine.odds import Caution, Forecast
from ....engine.offers import Option
from ....engine.play import Play
from ....engine.reading import Path
from ....engine.refusal import refuse
from ....engine.values import Cell, Id
from ..actions import MOVEMENT, Plain
from ..board import Board, Figure
from ..events.movement import MoveSpent
from ..magic.hazards import burn, hazard_warnings, roll_not_to_slip
from .averting import avert_fault, avert_warnings, roll_if_no_farther


def _hexes_entered(before: Figure, steps: Sequence[Figure]) -> list[Figure]:
    """The hex where a surprise stopped it has yet to be counted."""
    return [before, *steps] if before.turn.hexes else [*steps]


def gets_through(play: Play[Board], before: Figure, steps: Sequence[Figure]) -> bool:
    """Burn a figure for its way to an enemy's hex, and say whether it can still go in."""
    if not play.board.magic:
        return True
    burn(play, before.id, _hexes_entered(before, steps), stays=False)
    now = play.board.figures[before.id]
    return now.active and now.posture == before.posture


def end_move(
    play: Play[Board], before: Figure, steps: Sequence[Figure] = (), *, closed: bool = False
) -> None:
    """The figure was `before`, and took those steps. A surprise may have left it more to take.

    If it `closed` with an enemy, it has felt its way there, and any hex that it went on into.
    """
    who, now = before.id, play.board.figures[before.id]
    if not play.board.magic or not now.conscious:
        return
    has_ended = now.turn.moved
    if has_ended and not (steps or closed or before.turn.hexes):
        roll_not_to_slip(play, who)
    passed = () if closed else _hexes_entered(before, steps)[:-1]
    burn(play, who, passed, stays=has_ended and now.at == (before, *steps)[-1].at)
    if has_ended:
        roll_if_no_farther(play, before)


def spell_warnings(board: Board, mover: Figure, path: Sequence[Cell]) -> tuple[Caution, ...]:
    end = path[-1] if path else mover.at
    return hazard_warnings(board, mover, path) + avert_warnings(board, mover, end)


class Stay(Plain):
    kind: ClassVar = "stay"
    title: ClassVar = "Stay put"
    decisions: ClassVar = (MOVEMENT,)
    meets_surprises: ClassVar = True

    def check(self, state: Board, who: Id) -> None:
        if state.magic:
            refuse(avert_fault(state, state.figures[who], state.figures[who].at))

    def resolve(self, play: Play[Board], who: Id) -> None:
        me = play.board.figures[who]
        play.emit(MoveSpent(who, stayed=True))
        end_move(play, me)

    def forecast(self, board: Board, who: Id) -> Forecast:
        return Forecast(cautions=spell_warnings(board, board.figures[who], ()))


def with_spells_minded(
    board: Board, mover: Figure, options: Sequence[Option], careful: Sequence[Option]
) -> list[Option]:
    """A move's options, each by the `careful` way there if that leaves as much of the turn."""
    safe, found = {each.cell: each for each in careful}, []
    for option in options:
        other = safe.get(option.cell)
        way = other if other and len(other.cautions) <= len(option.cautions) else option
        path = cast(Path, way.value)
        if not avert_fault(board, mover, path[-1] if path else mover.at):
            found.append(way.but(cautions=way.cautions + spell_warnings(board, mover, path)))
    return found
