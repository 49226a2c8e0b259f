"""A table's whole state: the fight, and what stays when the fight is rewound."""

from typing import Generic, Literal, TypeAlias

from .fight import Chapter, E, FightOf, S
from .values import GM, Board, Event, Frozen, Id

SPECTATOR = "spectator"
BOT = "bot"
"""Stands in for a seat's name when the GM hands one figure to the bot."""
SERVER = ""
"""The seat of the commands that the server gives: orders, timeouts, bots, opening and forking."""
RESERVED_SEATS = (GM, SPECTATOR, BOT)

Role: TypeAlias = Literal["gm", "player", "spectator"]
Order: TypeAlias = Literal["ask", "always", "never"]


class Seat(Frozen):
    """`label` is what it is called once renamed. Links and records keep to its first name."""

    role: Role
    bot: bool = False
    hand_dice: bool = False
    label: str = ""


class Seating(Frozen):
    """Who decides for whom. A figure belongs to its side's seat unless it is `assigned`.

    A name in `removed` is never a seat's again, so that its links stay dead. Viewing links die
    likewise each time that `sharing_bans` rises.
    """

    seats: dict[str, Seat]
    assigned: dict[Id, str] = {}
    orders: dict[Id, dict[str, Order]] = {}
    time_limit_seconds: int = 0
    removed: tuple[str, ...] = ()
    sharing: bool = True
    sharing_bans: int = 0

    def label_of(self, seat: str) -> str:
        return (seat in self.seats and self.seats[seat].label) or seat

    def by_label(self, label: str) -> str:
        """The name of the seat that is called so. Anything else is taken for a name already."""
        return next((name for name, seat in self.seats.items() if seat.label == label), label)

    def seat_of(self, figure: Id, side: str) -> str:
        seat = self.assigned.get(figure, side)
        return seat if seat == BOT or seat in self.seats else GM

    @property
    def has_bots(self) -> bool:
        return BOT in self.assigned.values() or any(seat.bot for seat in self.seats.values())


class Identity(Frozen):
    """`copied_at` is the last record that a fork or an import took from another table."""

    table_id: str
    rules: str
    title: str
    about: str = ""
    practice: bool = False
    copied_at: int | None = None


class Edition(Frozen):
    """The editions of the rule set's book and of the table's own."""

    rules: int = 1
    table: int = 1


FIRST_EDITION = Edition()


class ChainPosition(Frozen):
    """The last hash disclosed, the links left behind it, and how many chains came before.

    `salt` is that of the latest loss of history, if there has been one.
    """

    tip: bytes
    left: int
    generation: int
    salt: bytes = b""


class Secrecy(Frozen):
    """What a table has if it hides something: the chain of its secret dice, and the last record
    that has been revealed."""

    chain: ChainPosition
    revealed: int = -1


class Activity(Frozen):
    """When things last happened. Decision ids, take-backs and time limits follow from it.

    `epoch` is the last rewind, fork or new fight, `changed` the last record that touched the fight,
    and `acted` each figure's last command since the epoch. `undo_seat` may take `changed` back,
    with the `undo_further` records given with it before it, which sets the clock to
    `undo_waiting_since_ms`. `person_turn` is the turn of the last command from a person.
    """

    epoch: int = 0
    changed: int = 0
    acted: dict[Id, int] = {}
    undo_seat: str | None = None
    waiting_since_ms: int = 0
    person_turn: int | None = None
    undo_waiting_since_ms: int = 0
    undo_further: int = 0


Pace = Activity
"""Its released name, which is also that of a table's field. Both must keep working."""


class Clock(Frozen):
    """When each seat was first heard from at this table, and when the time limit was paused."""

    joined_ms: dict[str, int] = {}
    paused_ms: int | None = None


_NEW_CLOCK = Clock()
_MOST_MASTERS = 4
"""A master may have a master, and two figures may even be each other's."""


def master_of(figure: object) -> Id:
    """A figure with a field `master` goes by that figure's seat, while they are on one side."""
    return getattr(figure, "master", "")


class TableOf(Frozen, Generic[S, E]):
    """The state after record `seq`.

    The log has begun so many `chapters`. `restarted_at` is the last record that began a chapter,
    began or ended a fight, or was the GM's rewind.
    """

    seq: int
    identity: Identity
    fight: FightOf[S, E]
    seating: Seating
    chain: ChainPosition
    pace: Activity
    edition: Edition = FIRST_EDITION
    clock: Clock = _NEW_CLOCK
    secrecy: Secrecy | None = None
    chapters: int = 1
    restarted_at: int = 0

    @property
    def chapter(self) -> Chapter:
        return self.fight.chapter or Chapter(1, self.identity.title, self.identity.about)

    @property
    def activity(self) -> Activity:
        return self.pace

    def seat_of(self, owner: Id) -> str:
        """The seat that decides for a figure, or `BOT`. The GM has whatever nobody else has."""
        figures = self.fight.board.figures
        if not (figure := figures.get(owner)):
            return GM
        if master_of(figure):
            return self._seat_of_servant(owner)
        return self.seating.seat_of(owner, figure.side)

    def _seat_of_servant(self, owner: Id) -> str:
        """A figure that is away from its `own_side` has left its seat behind with that side."""
        figures = self.fight.board.figures
        side = figures[owner].side
        for _ in range(_MOST_MASTERS):
            master = figures.get(who := master_of(figures[owner]))
            if master and side == getattr(master, "own_side", ""):
                return self.seating.seat_of(who, side)
            if not master or master.side != side:
                break
            owner = who
        return self.seating.seat_of("" if getattr(figures[owner], "own_side", "") else owner, side)

    @property
    def has_bots(self) -> bool:
        figures = self.fight.board.figures.values()
        return self.seating.has_bots or BOT in [figure.side for figure in figures]

    def played_by_bot(self, owner: Id) -> bool:
        seat = self.seat_of(owner)
        return seat == BOT or self.seating.seats[seat].bot

    def rolls_by_hand(self, figure: Id) -> bool:
        seat = self.seating.seats.get(self.seat_of(figure))
        return bool(seat and seat.hand_dice and not seat.bot)


Table: TypeAlias = TableOf[Board, Event]
