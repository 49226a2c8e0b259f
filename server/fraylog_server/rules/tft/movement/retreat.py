"""Forcing a retreat."""

from collections.abc import Iterable, Iterator
from typing import ClassVar, Self

from ....engine.offers import Blank, Offer
from ....engine.play import Play
from ....engine.reading import FigureId
from ....engine.refusal import Refusal, refuse
from ....engine.values import Cell, Id
from ....kit.hexes import distance, neighbors, toward
from ..actions import RETREAT, Enumerated, Plain, shared_offer
from ..barriers import crossing_fault
from ..board import Board, Figure
from ..combat.weapons import ready_weapons, weapon_of
from ..events.turn import RetreatSettled
from ..grappling.holds import in_a_hold
from ..magic.in_force import will_not_go
from ..sight import SIGHT
from ..space import gap, in_hth, is_cut_off, nearest_cell
from .placing import displace, placement_fault, step_fault


def retreat_hexes(board: Board, pusher: Figure) -> Iterator[Cell]:
    """Where it may push the enemy that it wounded; nowhere if it may not."""
    enemy = board.figures.get(pusher.turn.wounded)
    if not enemy or not enemy.conscious or not pusher.active or pusher.turn.hits:
        return
    if enemy.side == pusher.side:
        return
    if board.secrets and enemy.id not in SIGHT.known_to(board, pusher.side):
        return
    for each in (pusher, enemy):
        if in_hth(board, each) or in_a_hold(board, each):
            return
    hexes = gap(pusher, enemy)
    if hexes > 1 and (hexes > 2 or not _can_jab(board, pusher)):
        return
    if is_cut_off(board, pusher, enemy):
        return
    for to in neighbors(enemy.at, enemy.facing):
        if _is_away(pusher, enemy, to) and not step_fault(board, enemy, to, "turn.retreat"):
            yield to


def _can_jab(board: Board, figure: Figure) -> bool:
    return any(weapon_of(board, figure, name).jab for name in ready_weapons(board, figure))


def _is_away(pusher: Figure, enemy: Figure, to: Cell) -> bool:
    return gap(pusher, enemy.but(at=to)) > gap(pusher, enemy)


class ForceRetreat(Enumerated):
    kind: ClassVar = "force-retreat"
    title: ClassVar = "Force a retreat"
    decisions: ClassVar = (RETREAT,)
    blanks: ClassVar = (Blank("to", "Push it to", "cell"), Blank("follow", "Follow?", "choice"))

    to: Cell
    target: FigureId | None = None
    follow: bool = False

    def _following(self, me: Figure, enemy: Figure) -> Figure:
        """The pusher one hex on, toward where the enemy was."""
        vacated = nearest_cell(enemy, me)
        if distance(me.at, vacated) == 1:
            return me.but(at=vacated)
        return me.but(at=neighbors(me.at, toward(me.at, vacated, me.facing))[0])

    def check(self, state: Board, who: Id) -> None:
        me = state.figures[who]
        if not (enemy := state.figures.get(me.turn.wounded)):
            raise Refusal("turn.retreat", f"{me.name} has nobody to force back.")
        if self.target not in (None, enemy.id):
            raise Refusal("turn.retreat", f"{me.name} can force back only {enemy.name}.")
        refuse(step_fault(state, enemy, self.to, "turn.retreat"))
        if not _is_away(me, enemy, self.to):
            raise Refusal("turn.retreat", f"{enemy.name} must be pushed away from {me.name}.")
        if self.follow:
            pushed = state.with_figure(enemy.but(at=self.to))
            following = self._following(me, enemy)
            refuse(crossing_fault(state.map, me, following) or will_not_go(state, me, following))
            refuse(placement_fault(pushed, following, free_for="turn.retreat"))

    def resolve(self, play: Play[Board], who: Id) -> None:
        me = play.board.figures[who]
        enemy = play.board.figures[me.turn.wounded]
        play.emit(RetreatSettled(who))
        displace(play, enemy.but(at=self.to), "turn.retreat", "pushed", who)
        if self.follow:
            displace(play, self._following(me, enemy), "turn.retreat", "follows", enemy.id)

    def label(self, board: Board, who: Id) -> str:
        return f"Force {board.figures[board.figures[who].turn.wounded].name} back"

    @classmethod
    def candidates(cls, board: Board, who: Id) -> Iterator[Self]:
        me = board.figures[who]
        hexes = retreat_hexes(board, me)
        return (cls(to, me.turn.wounded, follow) for to in hexes for follow in (False, True))

    @classmethod
    def offers(cls, board: Board, who: Id) -> Iterable[Offer]:
        return shared_offer(cls.candidates(board, who), board, who)


class Decline(Plain):
    kind: ClassVar = "decline"
    title: ClassVar = "Force no retreat"
    decisions: ClassVar = (RETREAT,)

    def resolve(self, play: Play[Board], who: Id) -> None:
        play.emit(RetreatSettled(who, declined=True))
