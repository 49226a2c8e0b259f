"""Commands that answer no decision and are no ruling: notes, orders, seats and rewinds."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

import msgspec

from ..log.editions import edition_args, latest_edition
from ..log.rewinds import rewound
from ..log.table_events import EditionSet, Noted, OrderGiven, Revealed
from ..offers import Blank, Offer, Option, yes_or_no
from ..reading import Text, named
from ..refusal import Reason, Refusal, invalid
from ..rulings import WHY
from ..secrets import check_can_hide
from ..table import Edition, Order, Table
from ..values import GM, Event
from .chapters import NextFight
from .decisions import name_of
from .seat_commands import SEAT_COMMANDS
from .table_forms import EVERY_SEAT, Context, History, TableCommand, check_control, check_role

RecordNumber = Annotated[int, msgspec.Meta(ge=0, le=2**31 - 1)]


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
        Blank("to", "Who may read it", "choice", default=EVERY_SEAT, optional=True),
    )

    on: RecordNumber
    text: Text
    objection: bool = False
    to: Annotated[str, named("reader")] = EVERY_SEAT

    @classmethod
    def offer(cls, state: Context) -> Offer:
        offer = cls.open_offer()
        return offer if state.table.secrecy else offer.but(blanks=offer.blanks[:-1])

    def check(self, state: Context, who: str) -> None:
        _check_record(state.table, self.on)
        if self.to != EVERY_SEAT:
            check_role(state.table, who, ("gm",))
            check_can_hide(state.table.fight.board)

    @classmethod
    def fill(cls, state: Context, who: str, blank: Blank, args: Mapping[str, Any]) -> Blank | None:
        if blank.name != "to":
            return _record_blank(state.table, blank)
        if who != GM or not state.table.secrecy:
            return None
        seating = state.table.seating
        players = [name for name, seat in seating.seats.items() if seat.role == "player"]
        alone = [Option(f"Only {seating.label_of(name)}", name) for name in players]
        return blank.among([Option("Everyone", EVERY_SEAT), Option("Only the GM", GM), *alone])

    def event(self, table: Table, history: History) -> Event:
        to = "" if self.to == EVERY_SEAT else table.seating.by_label(self.to)
        return Noted(self.on, self.text, self.objection, to)


class Reveal(TableCommand):
    kind: ClassVar = "reveal"
    title: ClassVar = "Reveal the log, for good"
    blanks: ClassVar = (Blank("to", "Up to and including record", "number"),)

    to: RecordNumber | None = None

    @classmethod
    def offer(cls, state: Context) -> Offer | None:
        return cls.open_offer() if state.table.secrecy else None

    def check(self, state: Context, who: str) -> None:
        table = state.table
        if not table.secrecy:
            raise Refusal("sight.reveal", "This table hides nothing.")
        _check_record(table, to := self._last(table))
        if to <= table.secrecy.revealed:
            message = f"The log is revealed up to record {table.secrecy.revealed} already."
            raise Refusal("sight.reveal", message)

    @classmethod
    def fill(cls, state: Context, who: str, blank: Blank, args: Mapping[str, Any]) -> Blank:
        cls().check(state, who)
        table = state.table
        first = table.secrecy.revealed + 1 if table.secrecy else 0
        return blank.but(minimum=first, maximum=table.seq, default=table.seq)

    def event(self, table: Table, history: History) -> Event:
        """A reveal of all that came before takes in itself, so that the whole log is open."""
        last = self._last(table)
        return Revealed(last + 1 if last == table.seq else last)

    def _last(self, table: Table) -> int:
        return table.seq if self.to is None else self.to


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
        return table.activity.changed - table.activity.undo_further - 1

    def event(self, table: Table, history: History) -> Event:
        to = self.goes_back_to(table)
        return rewound(table.fight, to, history(to))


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
        return rewound(table.fight, self.to, history(self.to), self.why)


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
        *SEAT_COMMANDS,
        SetEdition,
        Reveal,
        NextFight,
    )
}
