"""The part of a table's state that rewinds, and the engine's events that change it."""

from typing import Generic, Literal, TypeAlias, TypeVar

from .rolls import RollChanged, Rolled, Tweak
from .values import Board, Command, Event, Frozen, Id, RuleId, Value

# A rule set's board and the union of its events: only the decoder needs them to be exact.
S = TypeVar("S", bound=Board)
E = TypeVar("E")

DICE = "dice"
"""The kind of question that asks for hand-rolled faces."""
STALLED = "stalled"
"""The kind of question put to the GM when a paused action can no longer go on."""


class Question(Frozen):
    """What a paused action waits for. The first option is the default.

    `about` holds the facts that its wording and a bot need.
    """

    owner: Id
    kind: str
    options: tuple[Command, ...]
    about: dict[str, Value] = {}


class Began(Event, tag="began"):
    """Opens the record of an action that pauses before its end."""

    actor: Id
    command: Command


class Asked(Event, tag="asked"):
    question: Question


class Answered(Event, tag="answered"):
    owner: Id
    kind: str
    answer: Command


class Closed(Event, tag="closed"):
    """The paused action came to its end, or was cancelled with its events so far standing."""

    how: Literal["finished", "cancelled"]


class Tweaked(Event, tag="tweaked"):
    tweak: Tweak


class TweakUsed(Event, tag="tweak-used"):
    tweak: Tweak


class Ended(Event, tag="ended"):
    """The fight is over. With no winning side it is a draw."""

    rule: RuleId
    winner: str | None = None


class Won(Event, tag="won"):
    """In place of `Ended`, where the winners go on to explore."""

    rule: RuleId
    winner: str


class Resumed(Event, tag="resumed"):
    """A fight that was over goes on."""

    rule: RuleId = "table.after"


class ExploringBegan(Event, tag="exploring-began"):
    rule: RuleId = "table.explore"


class FightBegan(Event, tag="fight-began"):
    """The exploring is over."""

    rule: RuleId = "table.explore"


GoesOn: TypeAlias = Resumed | ExploringBegan | FightBegan
"""After any of these the fight is not over."""

FIGHT_EVENTS = (
    *(Rolled, RollChanged, Began, Asked, Answered, Closed, Tweaked, TweakUsed, Ended),
    *(Won, Resumed, ExploringBegan, FightBegan),
)


class Chapter(Frozen):
    """A scenario at a table, numbered from 1 in the order of the log. `first` is its record."""

    number: int
    title: str
    about: str = ""
    first: int = 0


class Paused(Frozen, Generic[S, E]):
    """An unfinished action: where it began, and the events, with faces and answers, so far."""

    board: S
    tweaks: tuple[Tweak, ...]
    actor: Id
    command: Command
    events: tuple[E, ...] = ()
    question: Question | None = None
    ended: Ended | None = None


class FightOf(Frozen, Generic[S, E]):
    """It `explores` if the winners go on to do so. The first `chapter` is the table's own: None."""

    board: S
    paused: Paused[S, E] | None = None
    tweaks: tuple[Tweak, ...] = ()
    ended: Ended | None = None
    explores: bool = False
    chapter: Chapter | None = None

    @property
    def question(self) -> Question | None:
        return self.paused.question if self.paused else None


Fight: TypeAlias = FightOf[Board, Event]


_OF_THE_FIGHT = frozenset(FIGHT_EVENTS) - {Rolled, RollChanged}


def evolve_fight(fight: Fight, event: Event) -> Fight:
    """The fight after one event. It copies facts in, and never rolls or judges."""
    board, paused, tweaks, ended = fight.board, fight.paused, fight.tweaks, fight.ended
    match event:
        case _ if type(event) not in _OF_THE_FIGHT:
            board = event.apply(board)
        case Began():
            return fight.but(paused=Paused(board, tweaks, event.actor, event.command, ended=ended))
        case Closed():
            return fight.but(paused=None)
        case Asked() if paused:
            return fight.but(paused=paused.but(question=event.question))
        case Answered() if paused and event.kind == DICE:
            return fight
        case Tweaked():
            tweaks = (*tweaks, event.tweak)
        case TweakUsed():
            tweaks = without(tweaks, event.tweak)
        case Ended():
            ended = event
        case Resumed() | ExploringBegan() | FightBegan():
            ended = None
    if paused:
        paused = paused.but(events=(*paused.events, event))
    return FightOf(board, paused, tweaks, ended, fight.explores, fight.chapter)


def without(tweaks: tuple[Tweak, ...], used: Tweak) -> tuple[Tweak, ...]:
    index = tweaks.index(used)
    return tweaks[:index] + tweaks[index + 1 :]
