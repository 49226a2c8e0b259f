"""What figures do between fights, and how they come to the next."""

from collections.abc import Iterable, Sequence

from ...engine.play import Play
from ...engine.values import Id
from ...kit.arriving import with_entries_for
from ...kit.exploring import GridExploring
from ...kit.hexes import FAN, direction, toward
from .board import Board, Figure
from .combat.injury import review
from .magic.ending import end_spell
from .magic.in_force import is_awake, spell_of
from .movement.move import Move
from .movement.posture import rise
from .setup.scenario import figure_fault
from .sight import SIGHT

_ACTIONS = (
    "stay",
    "move",
    "open",
    "shut",
    "ready",
    "pick-up",
    "stand",
    "kneel",
    "lie-down",
    "wake",
)


class TftExploring(GridExploring[Board]):
    def is_alive(self, board: Board, who: Id) -> bool:
        return board.figures[who].status != "dead"

    def explorers(self, board: Board) -> list[Id]:
        return [each.id for each in board.everyone() if is_awake(board, each) and not each.created]

    def stop_turns(self, play: Play[Board]) -> None:
        """Without turns no spell can be counted or paid for, but a sleeper sleeps on."""
        for each in play.board.magic:
            spell = spell_of(play.board, each)
            if spell.state != "asleep" or spell.upkeep or each.last_turn:
                end_spell(play, each, "ran-out", "table.explore")
        super().stop_turns(play)

    def departing(self, board: Board) -> Board:
        """No spell comes along, nor any being that a spell made."""
        figures = {
            each.id: each.but(
                side=each.own_side or each.side,
                own_side="",
                flying=each.flying and bool(each.body.flying_ma),
                aid=0,
                master="",
                glimpsed=False,
            )
            for each in board.everyone()
            if not each.created
        }
        holds = tuple([h for h in board.holds if h.by in figures and h.on in figures])
        return board.but(figures=figures, roster=tuple(figures), holds=holds, magic=())

    def tidy(self, play: Play[Board]) -> None:
        review(play)
        rise(play, "after-actions")
        rise(play, "end-of-turn")

    def shortened(self, mover: Figure, move: Move, steps: int) -> Move:
        facing = direction(*(mover.at, *move.path)[steps - 1 : steps + 1])
        return Move(move.path[:steps], facing, move.fly, move.land)

    def travelled(self, figure: Figure) -> Figure:
        if not figure.conscious:
            return figure
        return figure.but(posture="standing", status="active", flying=False)

    def placings(self, board: Board, figure: Figure, like: Figure | None) -> Iterable[Figure]:
        """In a start cell it faces the middle of the map: to face a foe could give one away."""
        columns = board.map.columns()
        q, top, count = columns[len(columns) // 2]
        best = like.facing if like else toward(figure.at, (q, top + count // 2), figure.facing)
        return [figure.but(facing=each) for each in FAN[best]]

    def with_data(self, board: Board, old: Board, figures: Sequence[Figure]) -> Board:
        catalog = with_entries_for(board.stored_catalog, old.stored_catalog, figures)
        return board.but(stored_catalog=catalog)


EXPLORING = TftExploring(SIGHT, _ACTIONS, figure_fault)
