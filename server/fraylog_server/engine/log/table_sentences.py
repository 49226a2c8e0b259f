"""The sentences of the events about the table."""

from ..ruleset import AnyRules, NameOf
from ..table import BOT, Seating
from ..values import GM, Event
from . import table_events as events
from .records import Body


def table_sentence(
    rules: AnyRules, event: Event, body: Body, name: NameOf, seating: Seating
) -> str | None:
    """`seating` is as it was before the record."""
    seat = _giver(seating, body.command.seat)
    match event:
        case events.Opened():
            practice = " This is a practice table." if event.identity.practice else ""
            return f'The table opens: "{event.identity.title}".{practice}'
        case events.ChapterBegan(chapter=chapter):
            return f'Chapter {chapter.number} begins: "{chapter.title}".'
        case events.Forked():
            return "The fight is copied from another table, and goes on here with new dice."
        case events.HistoryLost():
            return (
                f"The server's store lost records: the fight had reached record {event.last}. "
                "Play goes on from here, with new dice."
            )
        case events.Rewound(why=""):
            return f"{seat} takes back record {event.to + 1}."
        case events.Rewound():
            return f'The GM rewinds to just after record {event.to}: "{event.why}"'
        case events.Ruled():
            return f'The GM rules: "{event.why}"'
        case events.Noted():
            verb = "objects to" if event.objection else "notes on"
            readers = f", for {_reader(seating, event.to)} alone" if event.to else ""
            return f'{seat} {verb} record {event.on}{readers}: "{event.text}"'
        case events.Revealed():
            return f"The GM reveals the log up to record {event.to}."
        case events.EditionSet(edition=edition):
            return (
                f"The table moves to edition {edition.rules} of its rule set, "
                f"and edition {edition.table} of the table's rules."
            )
        case events.Failed():
            return "The action failed through a fault in the server, and its roll is thrown away."
        case events.Joined():
            return f"{seat} joins the table."
    return _seating_sentence(rules, event, name, seating)


def _giver(seating: Seating, seat: str) -> str:
    """Clients allow no quotation mark before a note's words, but for those in the seat's name."""
    label = seating.label_of(seat)
    return "The GM" if seat == GM else label if label == seat else label.replace('"', "'")


def _reader(seating: Seating, seat: str) -> str:
    return "the GM" if seat == GM else "seat " + seating.label_of(seat).replace('"', "'")


def _in_larger_units(seconds: int) -> str:
    for unit, length in (("day", 86_400), ("hour", 3_600)):
        if not seconds % length:
            count = seconds // length
            return f" ({count} {unit}{'s' * (count > 1)})"
    return ""


def _seating_sentence(rules: AnyRules, event: Event, name: NameOf, seating: Seating) -> str | None:
    match event:
        case events.SeatSet():
            dice = ", rolling real dice" if event.seat.hand_dice else ""
            player = "the bot" if event.seat.bot else "a person"
            return f"Seat {event.seat.label or event.name} is played by {player}{dice}."
        case events.Assigned():
            keeper = {BOT: "the bot", GM: "the GM"}.get(
                event.seat, f"seat {seating.label_of(event.seat)}"
            )
            return f"{name(event.figure)} is handed to {keeper}."
        case events.OrderGiven():
            topic = rules.order_topics.get(event.topic, event.topic)
            return f"Standing order for {name(event.figure)}. {topic}: {event.order}."
        case events.TimeLimitSet(seconds=0):
            return "There is no time limit now."
        case events.TimeLimitSet():
            return (
                f"Each decision now has {event.seconds} seconds{_in_larger_units(event.seconds)}."
            )
        case events.ClockSet():
            return "The clock is paused." if event.paused else "The clock runs again."
        case events.SeatRenamed():
            return f"Seat {seating.label_of(event.seat)} is now called {event.label}."
        case events.SeatRemoved():
            return f"Seat {seating.label_of(event.seat)} is removed. The GM has its figures."
        case events.SharingSet(allowed=True):
            return "Every seat may hand out a link that only reads."
        case events.SharingSet():
            return "Viewing links stop working, and only the GM may hand out new ones."
    return None
