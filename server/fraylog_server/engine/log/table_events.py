"""Events about the table rather than within the fight."""

from typing import Generic

from ..fight import Chapter, E, FightOf, S
from ..table import Edition, Identity, Order, Seat, Seating
from ..values import Event, Id
from .changes import Changes

FORMAT = 1
SECRET_FORMAT = 2
"""That of a table that hides something."""


class Opened(Event, Generic[S], tag="opened"):
    """The first event. `board` is the whole scenario, with its options and all its gear."""

    format: int
    identity: Identity
    seating: Seating
    board: S
    explore: bool = False


class ChapterBegan(Event, Generic[S], tag="chapter-began"):
    """`board` is the next scenario, with the `kept` figures on it. The others have their sides'
    seats or else these `seats`, any of which that the table lacks is added."""

    chapter: Chapter
    board: S
    kept: tuple[Id, ...] = ()
    seats: dict[Id, str] = {}
    explore: bool = False


class Forked(Event, tag="forked"):
    """The records so far were copied from `parent`, whose head was then `parent_head`."""

    table_id: str
    parent: str
    parent_head: bytes
    practice: bool = False


class HistoryLost(Event, tag="history-lost"):
    """The store lost records: the log had reached record `last`, whose hash was `head`.

    Players saw those records' dice, so the chains from here on grow from the secret and `salt`.
    """

    last: int
    head: bytes
    salt: bytes


class Rewound(Event, Generic[S, E], tag="rewound"):
    """The fight is as it was after record `to`.

    The state rides along, so that every record folds from the one before it; the audit checks it.
    It is the whole `fight`, or else `changes`: a fight whose boards are changes to the present one.
    """

    to: int
    fight: FightOf[S, E] | None = None
    why: str = ""
    changes: FightOf[Changes, E] | None = None  # type: ignore[type-var]


class Ruled(Event, tag="ruled"):
    """The events that follow are the GM's ruling."""

    why: str


class Revealed(Event, tag="revealed"):
    """Everyone may read the records up to `to`."""

    to: int


class Noted(Event, tag="noted"):
    """With `to`, only that seat and the GM may read it."""

    on: int
    text: str
    objection: bool = False
    to: str = ""


class SeatSet(Event, tag="seat-set"):
    name: str
    seat: Seat


class SeatRenamed(Event, tag="seat-renamed"):
    seat: str
    label: str


class SeatRemoved(Event, tag="seat-removed"):
    """Its figures go to the GM."""

    seat: str


class Joined(Event, tag="joined"):
    """The seat that gives the command has come to the table, so its clock may run."""


class ClockSet(Event, tag="clock-set"):
    paused: bool


class SharingSet(Event, tag="sharing-set"):
    allowed: bool


class Assigned(Event, tag="assigned"):
    figure: Id
    seat: str


class OrderGiven(Event, tag="order-given"):
    figure: Id
    topic: str
    order: Order


class TimeLimitSet(Event, tag="time-limit-set"):
    seconds: int


class EditionSet(Event, tag="edition-set"):
    edition: Edition


class Failed(Event, tag="failed"):
    """A fault in the rules stopped the command after it drew dice. Its link is used up."""


class Planned(Event, tag="planned"):
    """It is never stored, but made for the story of a command that a plan gave."""

    figure: Id
    rule: str = "table.plan"


class Ordered(Event, tag="ordered"):
    """The same for a standing order that answers no question."""

    figure: Id
    rule: str = "table.orders"


PLAIN_TABLE_EVENTS = (
    *(Forked, HistoryLost, Ruled, Noted, EditionSet, Failed, Joined, ClockSet, Revealed),
    *(SeatSet, SeatRenamed, SeatRemoved, Assigned, OrderGiven, TimeLimitSet, SharingSet),
)
"""All that are stored, but the three that hold a board."""
