"""Commands on who plays what, who may watch, and how long they may take."""

from collections.abc import Iterable, Mapping
from itertools import count
from typing import Annotated, Any, ClassVar, TypeAlias

import msgspec

from .. import limits
from ..log.table_events import (
    Assigned,
    ClockSet,
    Joined,
    SeatRemoved,
    SeatRenamed,
    SeatSet,
    SharingSet,
    TimeLimitSet,
)
from ..names import fold_name
from ..offers import Blank, Offer, Option, yes_or_no
from ..reading import FigureId, Name, named
from ..refusal import Refusal, over_limit
from ..table import BOT, RESERVED_SEATS, SPECTATOR, Seat, Seating, Table, master_of
from ..values import GM, Event
from .table_forms import Context, History, TableCommand, seat_names

SeatName: TypeAlias = Annotated[str, named("seat")]
_SEAT = Blank("seat", "Seat", "choice")


def _among_seats(blank: Blank, seating: Seating, names: Iterable[str]) -> Blank:
    titles = {GM: "The GM", BOT: "The bot"}
    listed = [name for name in names if name != SPECTATOR]
    return blank.among(Option(titles.get(name) or seating.label_of(name), name) for name in listed)


def _check_unused(name: str, taken: Iterable[str]) -> None:
    if fold_name(name) in map(fold_name, (*taken, *RESERVED_SEATS)):
        raise Refusal("table.seat", f'The name "{name}" is taken.')


class Assign(TableCommand):
    kind: ClassVar = "assign"
    title: ClassVar = "Hand a figure over"
    blanks: ClassVar = (Blank("figure", "Figure", "figure"), Blank("seat", "To", "choice"))

    figure: FigureId
    seat: Annotated[str, named("keeper")]

    @classmethod
    def fill(cls, state: Context, who: str, blank: Blank, args: Mapping[str, Any]) -> Blank:
        seating = state.table.seating
        return (
            blank if blank.name != "seat" else _among_seats(blank, seating, [*seating.seats, BOT])
        )

    def check(self, state: Context, who: str) -> None:
        figures = state.table.fight.board.figures
        figure = figures[self.figure]
        if (master := figures.get(master_of(figure))) and master.side == figure.side:
            message = f"{figure.name} goes by the seat of {master.name}: hand that figure over."
            raise Refusal("table.seat", message)

    def event(self, table: Table, history: History) -> Event:
        return Assigned(self.figure, table.seating.by_label(self.seat))


class SetSeat(TableCommand):
    kind: ClassVar = "seat"
    title: ClassVar = "Change a seat"
    blanks: ClassVar = (
        _SEAT,
        yes_or_no("bot", "Played by the bot?"),
        yes_or_no("hand_dice", "Rolls real dice?"),
    )

    seat: SeatName
    bot: bool | None = None
    hand_dice: bool | None = None

    @classmethod
    def fill(cls, state: Context, who: str, blank: Blank, args: Mapping[str, Any]) -> Blank:
        seating = state.table.seating
        if blank.name == "seat":
            return _among_seats(blank, seating, seating.seats)
        return blank.but(default=getattr(seating.seats[seating.by_label(args["seat"])], blank.name))

    def event(self, table: Table, history: History) -> Event:
        name = table.seating.by_label(self.seat)
        old = table.seating.seats[name]
        bot = old.bot if self.bot is None else self.bot
        hand_dice = old.hand_dice if self.hand_dice is None else self.hand_dice
        return SeatSet(name, old.but(bot=bot, hand_dice=hand_dice))


class AddSeat(TableCommand):
    kind: ClassVar = "add-seat"
    title: ClassVar = "Add a player's seat"
    blanks: ClassVar = (Blank("name", "Name", "text"),)

    name: Name

    def check(self, state: Context, who: str) -> None:
        seating = state.table.seating
        _check_unused(self.name, seat_names(seating))
        if len(seating.seats) >= limits.SEATS:
            raise over_limit("seats", limits.SEATS)

    def event(self, table: Table, history: History) -> Event:
        seating = table.seating
        used = set(map(fold_name, (*seating.removed, *seat_names(seating))))
        if fold_name(self.name) not in used:
            return SeatSet(self.name, Seat("player"))
        name = next(each for n in count(2) if fold_name(each := f"{self.name} {n}") not in used)
        return SeatSet(name, Seat("player", label=self.name))


class _OnAPlayersSeat(TableCommand):
    seat: SeatName

    @classmethod
    def fill(cls, state: Context, who: str, blank: Blank, args: Mapping[str, Any]) -> Blank:
        seating = state.table.seating
        if blank.name != "seat":
            return blank.but(default=seating.label_of(args["seat"]))
        if not (players := [name for name in seating.seats if name not in RESERVED_SEATS]):
            raise Refusal("table.seat", "This table has no player's seat.")
        return _among_seats(blank, seating, players)

    def check(self, state: Context, who: str) -> None:
        if self.seat == GM:
            raise Refusal("table.seat", "The GM's seat stays as it is.")


class RenameSeat(_OnAPlayersSeat):
    kind: ClassVar = "rename-seat"
    title: ClassVar = "Rename a seat"
    blanks: ClassVar = (_SEAT, Blank("name", "Name", "text"))

    name: Name

    def check(self, state: Context, who: str) -> None:
        super().check(state, who)
        seating = state.table.seating
        own = seating.by_label(self.seat)
        _check_unused(self.name, [n for n in seat_names(seating) if seating.by_label(n) != own])

    def event(self, table: Table, history: History) -> Event:
        return SeatRenamed(table.seating.by_label(self.seat), self.name)


class RemoveSeat(_OnAPlayersSeat):
    kind: ClassVar = "remove-seat"
    title: ClassVar = "Remove a seat"
    blanks: ClassVar = (_SEAT,)

    def check(self, state: Context, who: str) -> None:
        super().check(state, who)
        if len(state.table.seating.removed) >= limits.REMOVED_SEATS:
            raise over_limit("removed seats", limits.REMOVED_SEATS)

    def event(self, table: Table, history: History) -> Event:
        return SeatRemoved(table.seating.by_label(self.seat))


class SetSharing(TableCommand):
    kind: ClassVar = "sharing"
    title: ClassVar = "Allow or forbid viewing links"
    blanks: ClassVar = (yes_or_no("allowed", "May every seat hand out a link that only reads?"),)

    allowed: bool

    def event(self, table: Table, history: History) -> Event:
        return SharingSet(self.allowed)


class Join(TableCommand):
    """The server gives it for a seat when that first calls, so it is never on offer."""

    kind: ClassVar = "join"
    roles: ClassVar = ("gm", "player")

    @classmethod
    def offer(cls, state: Context) -> Offer | None:
        return None

    def check(self, state: Context, who: str) -> None:
        if who in state.table.clock.joined_ms:
            raise Refusal("table.time-limit", "This seat has joined already.")

    def event(self, table: Table, history: History) -> Event:
        return Joined()


class SetClock(TableCommand):
    kind: ClassVar = "clock"
    title: ClassVar = "Pause or restart the clock"
    blanks: ClassVar = (yes_or_no("paused", "Paused?"),)

    paused: bool

    @classmethod
    def fill(cls, state: Context, who: str, blank: Blank, args: Mapping[str, Any]) -> Blank:
        paused = state.table.clock.paused_ms is not None
        cls(not paused).check(state, who)
        wanted = [each for each in blank.options if each.value != paused]
        return blank.among(wanted).but(default=not paused)

    def check(self, state: Context, who: str) -> None:
        if not state.table.seating.time_limit_seconds:
            raise Refusal("table.time-limit", "This table has no time limit.")
        if self.paused == (state.table.clock.paused_ms is not None):
            now = "paused" if self.paused else "running"
            raise Refusal("table.time-limit", f"The clock is {now} already.")

    def event(self, table: Table, history: History) -> Event:
        return ClockSet(self.paused)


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


SEAT_COMMANDS = (
    Assign,
    SetSeat,
    AddSeat,
    SetTimeLimit,
    SetClock,
    RenameSeat,
    RemoveSeat,
    SetSharing,
    Join,
)
