"""How records change who sits at the table, and whose clock runs."""

from typing import Any

from ..table import BOT, SERVER, Clock, Seat, Seating, Table
from ..values import GM, Event
from . import table_events as events
from .records import Body


def reseat(seating: Seating, event: Event) -> Seating:
    match event:
        case events.SeatSet():
            return seating.but(seats={**seating.seats, event.name: event.seat})
        case events.SeatRenamed():
            renamed = seating.seats[event.seat].but(label=event.label)
            return seating.but(seats={**seating.seats, event.seat: renamed})
        case events.SeatRemoved(seat=gone):
            return seating.but(
                seats={name: seat for name, seat in seating.seats.items() if name != gone},
                assigned={who: GM if to == gone else to for who, to in seating.assigned.items()},
                removed=(*seating.removed, gone),
            )
        case events.Assigned():
            return seating.but(assigned={**seating.assigned, event.figure: event.seat})
        case events.OrderGiven():
            orders = {**seating.orders.get(event.figure, {}), event.topic: event.order}
            return seating.but(orders={**seating.orders, event.figure: orders})
        case events.TimeLimitSet():
            return seating.but(time_limit_seconds=event.seconds)
        case events.SharingSet(allowed=allowed):
            return seating.but(sharing=allowed, sharing_bans=seating.sharing_bans + (not allowed))
        case events.ChapterBegan():
            return _with_newcomers(seating, event)
    return seating


def _with_newcomers(seating: Seating, event: events.ChapterBegan[Any]) -> Seating:
    """Those left behind keep their seats and orders for a rewind, unless their ids are reused."""
    new = event.board.figures.keys() - event.kept
    added = [name for name in event.seats.values() if name != BOT and name not in seating.seats]
    return seating.but(
        seats=seating.seats | dict.fromkeys(added, Seat("player")),
        assigned={who: to for who, to in seating.assigned.items() if who not in new} | event.seats,
        orders={who: each for who, each in seating.orders.items() if who not in new},
    )


def with_giver_joined(clock: Clock, body: Body) -> Clock:
    seat = body.command.seat
    if seat in clock.joined_ms or seat == SERVER:
        return clock
    return clock.but(joined_ms={**clock.joined_ms, seat: body.time_ms})


def reclock(table: Table, event: Event, time_ms: int) -> Table:
    clock = table.clock
    match event:
        case events.Forked():
            return table.but(clock=Clock())
        case events.ClockSet(paused=True):
            return table.but(clock=clock.but(paused_ms=time_ms))
        case events.ClockSet() | events.TimeLimitSet(seconds=0) if clock.paused_ms is not None:
            return _resumed(table, clock.paused_ms, time_ms)
    return table


def _resumed(table: Table, paused_ms: int, now_ms: int) -> Table:
    """Every wait begins later by as much of it as was paused."""

    def later(since_ms: int) -> int:
        return since_ms + now_ms - max(paused_ms, since_ms)

    activity, joined = table.activity, table.clock.joined_ms
    return table.but(
        pace=activity.but(
            waiting_since_ms=later(activity.waiting_since_ms),
            undo_waiting_since_ms=later(activity.undo_waiting_since_ms),
        ),
        clock=Clock({seat: later(since_ms) for seat, since_ms in joined.items()}),
    )
