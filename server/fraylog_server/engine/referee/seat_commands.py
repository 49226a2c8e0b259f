"""The GM's commands on who plays what, and how long they may take."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

import msgspec

from .. import limits
from ..log.table_events import (
    Assigned,
    SeatSet,
    TimeLimitSet,
)
from ..names import fold_name
from ..offers import Blank, yes_or_no
from ..reading import FigureId, Name, named
from ..refusal import Refusal, over_limit
from ..table import RESERVED_SEATS, Seat, Table
from ..values import Event
from .table_forms import Context, History, TableCommand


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
