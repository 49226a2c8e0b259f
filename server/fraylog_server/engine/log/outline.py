"""Reading a record with no rule set, as far as checking its order and its dice needs."""

from typing import Any

import msgspec

from ..fight import Chapter
from ..rolls import Die, Roll
from ..values import Event
from .dice import Anchor
from .records import Body, BodyOf, Request
from .table_events import ChapterBegan, Failed, Forked, HistoryLost

_DECODING_FAULTS = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class _Command(msgspec.Struct):
    id: str
    seat: str
    kind: str


class _Body(msgspec.Struct):
    seq: int
    command: _Command
    events: list[msgspec.Raw]
    dice: tuple[Die, ...] = ()
    link: bytes | None = None
    links_left: int | None = None
    anchor: Anchor | None = None
    secret_link: bytes | None = None
    secret_links_left: int | None = None
    secret_anchor: Anchor | None = None


class _Tagged(msgspec.Struct):
    event: str


class _Roll(msgspec.Struct):
    sides: int = 6
    secret: bool = False


class _Rolled(msgspec.Struct):
    roll: _Roll
    faces: tuple[int, ...]


def outline(data: bytes) -> Body | None:
    """A body with only its command's name, its dice, and the events that bear on them.

    None if even those cannot be read.
    """
    try:
        body = msgspec.msgpack.decode(data, type=_Body)
        events = tuple([event for event in map(_event, body.events) if event])
    except _DECODING_FAULTS:
        return None
    request = Request(body.command.id, body.command.seat, body.command.kind)
    fields: dict[str, Any] = msgspec.structs.asdict(body) | {"command": request, "events": events}
    return BodyOf(time_ms=0, rules_version="", **fields)


def _event(data: msgspec.Raw) -> Event | None:
    match msgspec.msgpack.decode(data, type=_Tagged).event:
        case "rolled":
            rolled = msgspec.msgpack.decode(data, type=_Rolled)
            roll = Roll("", "", "amount", len(rolled.faces), sides=rolled.roll.sides)
            return roll.but(secret=rolled.roll.secret).outcome(rolled.faces)
        case "failed":
            return Failed()
        case "chapter-began":
            no_board: Any = None
            return ChapterBegan(Chapter(0, ""), no_board)
        case "forked":
            return Forked("", "", b"")
        case "history-lost":
            return HistoryLost(0, b"", b"")
    return None
