"""The context that a rule's procedure rolls, asks and emits on.

A procedure that asks is paused by an exception, and resumed by running it again from its start
against the events so far. So it must be a pure function of the board, the faces and the answers.
"""

from collections.abc import Callable, Collection, Sequence
from typing import Generic, cast

from . import limits
from .fight import DICE, Answered, Ended, GoesOn, Question, Tweaked, TweakUsed, Won, without
from .refusal import over_limit
from .rolls import Dice, Die, Roll, RollChanged, Rolled, Tweak
from .values import GM, B, Command, Event, Id, RuleId, Value

SERVER_ROLLS = Command("roll")
ENTER_FACES = Command("enter")


class Pause(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question


class Diverged(Exception):
    """Run again, a paused action did not repeat its events: the rules have changed under it."""


class Play(Generic[B]):
    """`board` is always the state after everything emitted so far, and `start` before any.

    It is `over` once it has called `end`. A fight may have `ended` before that, or go on after.
    """

    def __init__(
        self,
        board: B,
        dice: Dice,
        tweaks: tuple[Tweak, ...] = (),
        rolls_by_hand: Callable[[Id], bool] = lambda figure: False,
        side_rolls: Collection[RuleId] = (),
        table_edition: int = 1,
        rolls_openly: Callable[[B, Roll], bool] | None = None,
        ended: Ended | None = None,
    ) -> None:
        self.board = self.start = board
        self.table_edition = table_edition
        self.events: list[Event] = []
        self.drawn: list[Die] = []
        self.over = False
        self.ended = ended
        self.goes_on_after_a_win = False
        self._dice = dice
        self._tweaks = tweaks
        self._rolls_by_hand = rolls_by_hand
        self._side_rolls = side_rolls
        self._rolls_openly = rolls_openly
        self._rolls: list[Roll] = []
        self._script: list[Event] = []
        self._reply: tuple[Question, Command] | None = None

    def emit(self, event: Event[B]) -> None:
        self.board = event.apply(self.board)
        if self._script:
            if self._script.pop() != event:
                raise Diverged
        elif self._reply:
            raise Diverged
        else:
            self.events.append(event)

    def roll(self, roll: Roll) -> Rolled:
        for tweak in self._tweaks:
            if tweak.fits(roll, self._rolls, self._side_rolls):
                roll = tweak.change(roll)
                self._use(tweak)
        # To type in the faces of a roll that a rule keeps secret would be to see them.
        is_blind = roll.secret and roll.figure != GM
        if self._rolls_openly and not self._rolls_openly(self.board, roll):
            roll = roll.but(secret=True)
        self._rolls.append(roll)
        rolled = roll.outcome(self._faces(roll, is_blind=is_blind))
        self.emit(rolled)
        return rolled

    def set_kept_die(self, rolled: Rolled, face: int, *, by: Id, rule: RuleId) -> Rolled:
        """A figure's latest roll as it stands once `by` has set its kept die to `face`."""
        changed = rolled.roll.outcome(rolled.faces, face)
        self.emit(RollChanged(rolled.roll.figure, by, rule, face, changed.total, changed.success))
        return changed

    def ask(self, owner: Id, kind: str, options: Sequence[Command], **about: Value) -> Command:
        """The option that `owner` picks. The first is the default, and a lone one is not asked."""
        if len(options) == 1:
            return options[0]
        if self._script:
            earlier = self._script[-1]
            if not isinstance(earlier, Answered) or earlier.answer not in options:
                raise Diverged
            answer = earlier.answer
        else:
            answer = self._await_reply(Question(owner, kind, tuple(options), about))
        self.emit(Answered(owner, kind, answer))
        return answer

    def end(self, winner: str | None, rule: RuleId) -> None:
        """End the fight: `winner` is a side, or None for a draw."""
        self.over = True
        if winner is not None and self.goes_on_after_a_win:
            self.emit(Won(rule, winner))
        elif not (self.ended and self.ended.winner == winner):
            self.ended = Ended(rule, winner)
            self.emit(self.ended)

    def go_on(self, event: GoesOn) -> None:
        self.ended = None
        self.emit(event)

    def tweak(self, tweak: Tweak) -> None:
        if len(self._tweaks) >= limits.COMING_MODIFIERS:
            raise over_limit("modifiers waiting for a roll", limits.COMING_MODIFIERS)
        self._tweaks = (*self._tweaks, tweak)
        self.emit(Tweaked(tweak))

    def discard_tweaks(self, has_lapsed: Callable[[Tweak], bool]) -> None:
        for tweak in filter(has_lapsed, self._tweaks):
            self._use(tweak)

    def resume(self, events: Sequence[Event], question: Question, answer: Command) -> None:
        """Expect `events` again, and then `question`, which gets `answer`."""
        self._script = list(reversed(events))
        self._reply = (question, answer)

    @property
    def caught_up(self) -> bool:
        return self._reply is None

    def _use(self, tweak: Tweak) -> None:
        self._tweaks = without(self._tweaks, tweak)
        self.emit(TweakUsed(tweak))

    def _await_reply(self, question: Question) -> Command:
        if self._reply is None:
            raise Pause(question)
        asked, answer = self._reply
        if asked != question:
            raise Diverged
        self._reply = None
        return answer

    def _faces(self, roll: Roll, *, is_blind: bool) -> tuple[int, ...]:
        if self._script:
            earlier = self._script[-1]
            if not isinstance(earlier, Rolled) or earlier.roll != roll:
                raise Diverged
            return earlier.faces
        answer, count = SERVER_ROLLS, roll.count
        if self._reply or (count and not is_blind and self._rolls_by_hand(roll.figure)):
            about: dict[str, Value] = {"rule": roll.rule, "dice": count, "sides": roll.sides}
            options = (SERVER_ROLLS, ENTER_FACES)
            answer = self._await_reply(Question(roll.figure, DICE, options, about))
            self.events.append(Answered(roll.figure, DICE, answer))
        if answer == SERVER_ROLLS:
            dice = self._dice.draw(roll) if count else ()
        else:
            faces = cast(tuple[int, ...], answer.args["faces"])
            dice = tuple([Die(roll.sides, face, "entered") for face in faces])
        self.drawn += dice
        return tuple([die.face for die in dice])
