"""What anyone can do about a spell: disbelieve a creation, wake a sleeper, or untie a rope."""

from typing import ClassVar, Self

from ....engine.odds import Forecast
from ....engine.play import Play
from ....engine.reading import FigureId
from ....engine.refusal import Refusal
from ....engine.rolls import Roll
from ....engine.values import Id, RuleId
from ..actions import TurnAction
from ..board import Board, Figure
from ..checks import dx_check, iq_check
from ..events.magic import Attempted, SpellChanged
from ..events.movement import FellShort
from ..sight import SIGHT, hides_sheets
from ..space import check_unbarred, foes_of, gap
from .ending import end_spell, unmake
from .in_force import ROPE, in_state, ropes_on

DISBELIEVE, SLEEP = "magic.disbelieve", "spell.sleep"


class _Counter(TurnAction):
    is_attack: ClassVar = False

    target: FigureId

    def label(self, board: Board, who: Id) -> str:
        whom = "yourself" if self.target == who else board.figures[self.target].name
        return f"{self.kind.capitalize()} {whom}"

    def check_beside(self, board: Board, me: Figure, rule: RuleId) -> None:
        target = board.figures[self.target]
        if gap(me, target) > 1:
            raise Refusal(rule, f"{target.name} is too far from {me.name}.")
        check_unbarred(board, me, target)

    @classmethod
    def candidates(cls, board: Board, who: Id) -> list[Self]:
        subjects = dict.fromkeys([each.subject for each in board.magic]) if board.magic else ()
        return [cls(each) for each in subjects if each in board.figures]


class Disbelieve(_Counter):
    kind: ClassVar = "disbelieve"
    title: ClassVar = "Disbelieve"

    def check_own_rule(self, board: Board, me: Figure) -> None:
        target = board.figures[self.target]
        if me.created or board.nature_of(me).kind == "animal":
            raise Refusal(DISBELIEVE, f"{me.name} is not the kind of being that can disbelieve.")
        if not target.created or target.status == "gone":
            raise Refusal(DISBELIEVE, f"{target.name} is no creation of a spell.")
        if not SIGHT.is_among(target, SIGHT.seen_by(board, me)):
            raise Refusal(DISBELIEVE, f"{me.name} cannot see {target.name}.")

    def _roll(self, board: Board, who: Id) -> Roll:
        dice = board.number(f"{DISBELIEVE}.dice")
        return iq_check(board, board.figures[who], DISBELIEVE, dice=dice)

    def perform(self, play: Play[Board], who: Id) -> None:
        board = play.board
        play.emit(Attempted(who, self.target, DISBELIEVE))
        rolled = play.roll(self._roll(board, who).but(secret=hides_sheets(board)))
        if rolled.success and board.figures[self.target].created != "summoned":
            unmake(play, self.target, DISBELIEVE, "disbelieved")
        else:
            play.emit(FellShort(who, DISBELIEVE, self.target))

    def forecast(self, board: Board, who: Id) -> Forecast:
        return Forecast((self._roll(board, who),), goal="to dispel it, unless it is real")

    @classmethod
    def candidates(cls, board: Board, who: Id) -> list[Self]:
        # A secret creation's spell is not on the board that its enemies know.
        foes = foes_of(board, board.figures[who]) if board.magic or board.secrets else ()
        return [cls(each.id) for each in foes if each.created]


class Wake(_Counter):
    kind: ClassVar = "wake"
    title: ClassVar = "Wake a sleeper"

    def check_own_rule(self, board: Board, me: Figure) -> None:
        target = board.figures[self.target]
        if not in_state(board, target, "asleep"):
            raise Refusal(SLEEP, f"{target.name} is not asleep.")
        self.check_beside(board, me, SLEEP)

    def perform(self, play: Play[Board], who: Id) -> None:
        sleep = in_state(play.board, play.board.figures[self.target], "asleep")
        assert sleep
        play.emit(Attempted(who, self.target, SLEEP))
        if sleep.shaken + 1 < play.board.number(f"{SLEEP}.actions"):
            play.emit(SpellChanged(sleep.but(shaken=sleep.shaken + 1), SLEEP, sleep, "shaken"))
            return
        while sleep := in_state(play.board, play.board.figures[self.target], "asleep"):
            end_spell(play, sleep, "broken", SLEEP)


class Untie(_Counter):
    """It takes off the oldest rope, which is the tightest."""

    kind: ClassVar = "untie"
    title: ClassVar = "Untie a rope"

    def check_own_rule(self, board: Board, me: Figure) -> None:
        target = board.figures[self.target]
        if not ropes_on(board, target):
            raise Refusal(ROPE, f"{target.name} is not tied by a rope.")
        self.check_beside(board, me, ROPE)

    def perform(self, play: Play[Board], who: Id) -> None:
        board = play.board
        play.emit(Attempted(who, self.target, ROPE))
        if play.roll(dx_check(board, board.figures[who], ROPE)).success:
            end_spell(play, ropes_on(board, board.figures[self.target])[0], "broken", ROPE)
        else:
            play.emit(FellShort(who, ROPE, self.target))

    def forecast(self, board: Board, who: Id) -> Forecast:
        return Forecast((dx_check(board, board.figures[who], ROPE),), goal="to untie a rope")
