"""The parts of a record's msgpack body that a client checks. It ignores all the rest."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import msgpack

from fraylog.v1.record_pb2 import Update

T = TypeVar("T")
_ALGORITHM = "sha256-chain/hmac-sha256/1"


class Die(NamedTuple):
    sides: int
    face: int
    source: str
    of: list[int]


class Position(NamedTuple):
    """A hash in a dice chain, and how many links are left to disclose after it."""

    hash: bytes
    left: int


class Body(NamedTuple):
    seq: int
    kind: str
    rolled_faces: list[int]
    dice: list[Die]
    link: Position | None
    anchor: Position | None
    time_ms: int = 0
    seat: str = ""
    origin: str = "person"
    events: Sequence[dict[str, Any]] = ()
    secret_link: Position | None = None
    secret_anchor: Position | None = None
    salted: bool = False

    @property
    def failed(self) -> bool:
        return any(event["event"] == "failed" for event in self.events)

    @property
    def lost_history(self) -> bool:
        return any(event["event"] == "history-lost" for event in self.events)

    @property
    def chapter(self) -> tuple[object, ...] | None:
        """The number, title, description and first record of the chapter that it begins."""
        if not self.events or self.events[0]["event"] != "chapter-began":
            return None
        held = self.events[0]["chapter"]
        return (held.get("number"), held.get("title", ""), held.get("about", ""), held.get("first"))

    def rolls(self) -> Iterator[tuple[dict[str, Any], list[Die]]]:
        """Each `rolled` event, with its own dice."""
        start = 0
        for event in self.events:
            if event["event"] == "rolled":
                yield event, self.dice[start : (start := start + len(event["faces"]))]


class Seal(NamedTuple):
    """What a sealed update says of its body. `dice` are only those of the public chain."""

    kind: str
    dice: list[Die]
    link: Position | None
    anchor: Position | None
    failed: bool
    lost_history: bool


def read_seal(update: Update) -> Seal:
    """Raises ValueError if it cannot be checked."""
    sealed, link, anchor = update.sealed, None, None
    if sealed.link:
        if not sealed.HasField("links_left"):
            raise ValueError("its link comes with no count")
        link = Position(sealed.link, sealed.links_left)
    if sealed.HasField("anchor"):
        _check_algorithm(sealed.anchor.algorithm)
        anchor = Position(sealed.anchor.hash, sealed.anchor.links)
    dice = [Die(die.sides, die.face, "chain", []) for die in sealed.dice]
    lost_history = any(line.kind == "history-lost" for line in update.lines)
    return Seal(update.kind, dice, link, anchor, sealed.failed, lost_history)


def read_body(data: bytes) -> Body:
    """Raises ValueError if a field that is checked is missing or of the wrong type."""
    body = msgpack.unpackb(data, strict_map_key=False, object_pairs_hook=_named_entries)
    events, command = _field(body, "events", list), _field(body, "command", dict)
    rolls = [each for each in events if _field(each, "event", str) == "rolled"]
    for rolled in rolls:
        _field(rolled, "faces", list)
        for modifier in _field(_field(rolled, "roll", dict, {}), "modifiers", list, []):
            _field(modifier, "value", int)
    for began in [each for each in events if each["event"] == "chapter-began"]:
        _field(_field(began, "chapter", dict), "title", str, "")
    return Body(
        seq=_field(body, "seq", int),
        time_ms=_field(body, "time_ms", int, 0),
        seat=_field(command, "seat", str, ""),
        origin=_field(command, "origin", str, "person"),
        kind=_field(command, "kind", str),
        events=events,
        rolled_faces=[face for roll in rolls for face in _numbers(roll, "faces")],
        dice=[_die(each) for each in _field(body, "dice", list, [])],
        link=_link(body, "link", "links_left"),
        anchor=_anchor(body, "anchor"),
        secret_link=_link(body, "secret_link", "secret_links_left"),
        secret_anchor=_anchor(body, "secret_anchor"),
        salted="salt" in body,
    )


def _link(body: dict[str, Any], key: str, count_key: str) -> Position | None:
    if key not in body:
        return None
    return Position(_field(body, key, bytes), _field(body, count_key, int))


def _anchor(body: dict[str, Any], key: str) -> Position | None:
    if key not in body:
        return None
    _check_algorithm(_field(body[key], "algorithm", str))
    return Position(_field(body[key], "hash", bytes), _field(body[key], "links", int))


def _check_algorithm(name: str) -> None:
    if name != _ALGORITHM:
        raise ValueError("its dice use an algorithm that this client does not know")


def _named_entries(pairs: Any) -> dict[str, Any]:
    # A rule set may key a map by cells, which arrive as lists and cannot key a dict.
    return {key: value for key, value in pairs if isinstance(key, str)}


def _die(die: object) -> Die:
    sides, face = _field(die, "sides", int), _field(die, "face", int)
    return Die(sides, face, _field(die, "source", str, "chain"), _numbers(die, "of"))


def _field(fields: object, key: str, kind: type[T], default: T | None = None) -> T:
    value = fields.get(key, default) if isinstance(fields, dict) else None
    if type(value) is not kind:
        raise ValueError(f'its "{key}" is missing or of the wrong type')
    return value


def _numbers(fields: object, key: str) -> list[int]:
    numbers: list[Any] = _field(fields, key, list, [])
    if any(type(each) is not int for each in numbers):
        raise ValueError(f'its "{key}" is not a list of whole numbers')
    return numbers
