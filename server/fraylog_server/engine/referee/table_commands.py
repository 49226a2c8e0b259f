"""Commands that answer no decision and are no ruling: notes, orders, seats and rewinds."""

from collections.abc import Callable, Collection, Mapping
from typing import Annotated, Any, ClassVar

import msgspec

from .. import limits
from ..actions import Form
from ..fight import Fight
from ..log.editions import edition_args, latest_edition
from ..log.table_events import (
    Assigned,
    EditionSet,
    Noted,
    OrderGiven,
    Rewound,
    SeatSet,
    TimeLimitSet,
)
from ..names import fold_name
from ..offers import Blank, Offer, Option, yes_or_no
from ..reading import FigureId, Name, Text, named
from ..refusal import Reason, Refusal, invalid, over_limit
from ..ruleset import AnyRules
from ..rulings import WHY
from ..table import BOT, RESERVED_SEATS, SPECTATOR, Edition, Order, Role, Seat, Table
from ..values import GM, Event, Frozen
from .decisions import name_of

History = Callable[[int], Fight]
"""The fight as it stood after an earlier record."""

RecordNumber = Annotated[int, msgspec.Meta(ge=0, le=2**31 - 1)]


class Context(Frozen):
    rules: AnyRules
    table: Table

    def names(self, kind: str) -> Collection[str]:
        table = self.table
        seats = [name for name in table.seating.seats if name != SPECTATOR]
        known: dict[str, Collection[str]] = {
            "figure": table.fight.board.figures,
            "owner": [*table.fight.board.figures, GM],
            "seat": seats,
            "keeper": [*seats, BOT],
            "reaction": self.rules.order_topics,
        }
        return known[kind]


class TableCommand(Form[Context]):
    """Here `who` is a seat, which must have one of `roles`."""

    roles: ClassVar[tuple[Role, ...]] = ("gm",)

    @classmethod
    def offer(cls, state: Context) -> Offer | None:
        return cls.open_offer()

    def goes_back_to(self, table: Table) -> int | None:
        """The earlier record whose state this command needs."""
        return None

    def event(self, table: Table, history: History) -> Event:
        raise NotImplementedError


def _check_record(table: Table, seq: int) -> None:
    if seq > table.seq:
        raise invalid("", f"There is no record {seq}: the last is {table.seq}.")


def _record_blank(table: Table, blank: Blank) -> Blank:
    if blank.type != "number":
        return blank
    return blank.but(minimum=0, maximum=table.seq, default=table.activity.changed)


class Note(TableCommand):
    kind: ClassVar = "note"
    title: ClassVar = "Pin a note"
    roles: ClassVar = ("gm", "player", "spectator")
    blanks: ClassVar = (
        Blank("on", "On record", "number"),
        Blank("text", "Note", "text"),
        yes_or_no("objection", "Is it an objection?"),
    )

    on: RecordNumber
    text: Text
    objection: bool = False

    def check(self, state: Context, who: str) -> None:
        _check_record(state.table, self.on)

    @classmethod
    def fill(cls, state: Context, who: str, blank: Blank, args: Mapping[str, Any]) -> Blank:
        return _record_blank(state.table, blank)

    def event(self, table: Table, history: History) -> Event:
        return Noted(self.on, self.text, self.objection)


class GiveOrder(TableCommand):
    kind: ClassVar = "order"
    title: ClassVar = "Give a standing order"
    roles: ClassVar = ("gm", "player")
    blanks: ClassVar = (
        Blank("figure", "For", "figure"),
        Blank("topic", "Reaction", "choice"),
        Blank("order", "Take it", "choice").among_names(("ask", "always", "never")),
    )

    figure: Annotated[str, named("owner")]
    topic: Annotated[str, named("reaction")]
    order: Order

    def check(self, state: Context, who: str) -> None:
        check_control(state.table, who, self.figure)

    @classmethod
    def fill(cls, state: Context, who: str, blank: Blank, args: Mapping[str, Any]) -> Blank:
        table = state.table
        if blank.name == "figure":
            own = [each for each in state.names("owner") if who in (GM, table.seat_of(each))]
            if not own:
                raise Refusal("table.seat", "Your seat has no figures.", Reason.NOT_YOURS)
            return blank.among(Option(name_of(table, each), each) for each in own)
        if blank.name == "topic":
            return blank.among(Option(text, key) for key, text in state.rules.order_topics.items())
        return blank

    def event(self, table: Table, history: History) -> Event:
        return OrderGiven(self.figure, self.topic, self.order)


class TakeBack(TableCommand):
    kind: ClassVar = "take-back"
    title: ClassVar = "Take back my last command"
    roles: ClassVar = ("gm", "player")

    def check(self, state: Context, who: str) -> None:
        if state.table.activity.undo_seat != who:
            raise Refusal(
                "table.take-back",
                "You can take back only your own last command, if it rolled no dice and nobody "
                "has acted since. The GM can rewind.",
            )

    def goes_back_to(self, table: Table) -> int:
        return table.activity.changed - 1

    def event(self, table: Table, history: History) -> Event:
        to = self.goes_back_to(table)
        return Rewound(to, history(to))


class Rewind(TableCommand):
    kind: ClassVar = "rewind"
    title: ClassVar = "Rewind"
    blanks: ClassVar = (Blank("to", "To just after record", "number"), WHY)

    to: RecordNumber
    why: Text

    def check(self, state: Context, who: str) -> None:
        _check_record(state.table, self.to)

    @classmethod
    def fill(cls, state: Context, who: str, blank: Blank, args: Mapping[str, Any]) -> Blank:
        return _record_blank(state.table, blank)

    def goes_back_to(self, table: Table) -> int:
        return self.to

    def event(self, table: Table, history: History) -> Event:
        return Rewound(self.to, history(self.to), self.why)


class Assign(TableCommand):
    kind: ClassVar = "assign"
    title: ClassVar = "Hand a figure over"
    blanks: ClassVar = (Blank("figure", "Figure", "figure"), Blank("seat", "To", "choice"))

    figure: FigureId
    seat: Annotated[str, named("keeper")]

    @classmethod
    def fill(cls, state: Context, who: str, blank: Blank, args: Mapping[str, Any]) -> Blank:
        return blank.among_names(state.names("keeper")) if blank.name == "seat" else blank

    def event(self, table: Table, history: History) -> Event:
        return Assigned(self.figure, self.seat)


class SetSeat(TableCommand):
    kind: ClassVar = "seat"
    title: ClassVar = "Change a seat"
    blanks: ClassVar = (
        Blank("seat", "Seat", "choice"),
        yes_or_no("bot", "Played by the bot?"),
        yes_or_no("hand_dice", "Rolls real dice?"),
    )

    seat: Annotated[str, named("seat")]
    bot: bool | None = None
    hand_dice: bool | None = None

    @classmethod
    def fill(cls, state: Context, who: str, blank: Blank, args: Mapping[str, Any]) -> Blank:
        if blank.name == "seat":
            return blank.among_names(state.names("seat"))
        return blank.but(default=getattr(state.table.seating.seats[args["seat"]], blank.name))

    def event(self, table: Table, history: History) -> Event:
        old = table.seating.seats[self.seat]
        bot = old.bot if self.bot is None else self.bot
        hand_dice = old.hand_dice if self.hand_dice is None else self.hand_dice
        return SeatSet(self.seat, Seat(old.role, bot, hand_dice))


class AddSeat(TableCommand):
    kind: ClassVar = "add-seat"
    title: ClassVar = "Add a player's seat"
    blanks: ClassVar = (Blank("name", "Name", "text"),)

    name: Name

    def check(self, state: Context, who: str) -> None:
        seats = state.table.seating.seats
        if fold_name(self.name) in map(fold_name, (*seats, *RESERVED_SEATS)):
            raise Refusal("table.seat", f'The name "{self.name}" is taken.')
        if len(seats) >= limits.SEATS:
            raise over_limit("seats", limits.SEATS)

    def event(self, table: Table, history: History) -> Event:
        return SeatSet(self.name, Seat("player"))


class SetTimeLimit(TableCommand):
    kind: ClassVar = "time-limit"
    title: ClassVar = "Set a time limit"
    blanks: ClassVar = (
        Blank(
            "seconds",
            "Seconds for a decision (0 for no limit)",
            "number",
            minimum=0,
            maximum=limits.TIME_LIMIT_SECONDS,
            default=60,
        ),
    )

    seconds: Annotated[int, msgspec.Meta(ge=0, le=limits.TIME_LIMIT_SECONDS)]

    def event(self, table: Table, history: History) -> Event:
        return TimeLimitSet(self.seconds)


class SetEdition(TableCommand):
    """It names its numbers, since the latest edition will not always be today's."""

    kind: ClassVar = "edition"
    title: ClassVar = "Move to the latest edition of the rules"

    edition: int
    table_edition: int

    @classmethod
    def offer(cls, state: Context) -> Offer | None:
        latest = latest_edition(state.rules)
        return None if state.table.edition == latest else cls.open_offer("", **edition_args(latest))

    def check(self, state: Context, who: str) -> None:
        now, latest = state.table.edition, latest_edition(state.rules)
        if now == latest:
            raise Refusal("table.edition", "This table already plays by the latest edition.")
        if now == Edition(self.edition, self.table_edition) or not (
            now.rules <= self.edition <= latest.rules
            and now.table <= self.table_edition <= latest.table
        ):
            words = f"edition={latest.rules} table_edition={latest.table}"
            raise Refusal("table.edition", f"A table moves only to a later edition: {words}.")

    def event(self, table: Table, history: History) -> Event:
        return EditionSet(Edition(self.edition, self.table_edition))


TABLE_COMMANDS: Mapping[str, type[TableCommand]] = {
    command.kind: command
    for command in (
        Note,
        GiveOrder,
        TakeBack,
        Rewind,
        Assign,
        SetSeat,
        AddSeat,
        SetTimeLimit,
        SetEdition,
    )
}


def check_control(table: Table, seat: str, owner: str) -> None:
    if seat not in (GM, table.seat_of(owner)):
        message = f"{name_of(table, owner)} is not yours to decide for."
        raise Refusal("table.seat", message, Reason.NOT_YOURS)


def check_role(table: Table, seat: str, roles: Collection[str]) -> None:
    held = table.seating.seats.get(seat)
    if held is None or held.role not in roles:
        who = "Only the GM can" if len(roles) == 1 else "A spectator cannot"
        raise Refusal("table.seat", f"{who} do that.", Reason.NOT_YOURS)
