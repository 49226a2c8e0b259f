"""A record's body, and its bytes."""

import json
from contextlib import suppress
from enum import Enum
from functools import cache, cached_property
from hashlib import sha256
from typing import Any, Generic, Literal, TypeAlias, Union

import msgspec

from ..fight import FIGHT_EVENTS, E, Fight
from ..refusal import Reason, Refusal
from ..rolls import Die
from ..ruleset import AnyRules
from ..table import Table, TableOf
from ..values import Command, Event, Frozen, Value
from .dice import Anchor
from .editions import as_stored
from .table_events import FORMAT, PLAIN_TABLE_EVENTS, SECRET_FORMAT, ChapterBegan, Opened, Rewound
from .unknown import unknown_parts

Origin: TypeAlias = Literal["person", "plan", "bot", "order", "timeout", "server"]


class Request(Frozen):
    """A command as it was given: by whom, under what id, and in answer to which decision.

    It is `further` if it was given together with the command of the record before.
    """

    id: str
    seat: str
    kind: str
    args: dict[str, Value] = {}
    decision: str = ""
    origin: Origin = "person"
    further: bool = False

    @property
    def command(self) -> Command:
        return Command(self.kind, self.args)


class BodyOf(Frozen, Generic[E]):
    """One accepted command and all that came of it.

    `link` is the chain link that this record discloses, leaving `links_left`. `anchor` starts a new
    chain: before the link in record 0, and after it in any other. In format 2 a second chain does
    the same for secret rolls, and `salt` keeps the body from being guessed from its hash. A chapter
    that is the first to hide something anchors that chain, as record 0 otherwise does.
    """

    seq: int
    time_ms: int
    rules_version: str
    command: Request
    events: tuple[E, ...]
    dice: tuple[Die, ...] = ()
    link: bytes | None = None
    links_left: int | None = None
    anchor: Anchor | None = None
    secret_link: bytes | None = None
    secret_links_left: int | None = None
    secret_anchor: Anchor | None = None
    salt: bytes = b""


Body: TypeAlias = BodyOf[Event]


def secret_half(body: Body) -> Body:
    """The body with its secret chain in place of the public one, for code that knows just one."""
    dice = tuple([die.but(source="chain") for die in body.dice if die.source == "secret"])
    return body.but(
        dice=dice,
        link=body.secret_link,
        links_left=body.secret_links_left,
        anchor=body.secret_anchor,
    )


encode = msgspec.msgpack.Encoder().encode


class Codec:
    """Decodes one rule set's records and snapshots."""

    def __init__(self, rules: AnyRules) -> None:
        # The types are built at run time, from the rule set's own.
        union: Any = Union
        in_fight = union[(*FIGHT_EVENTS, *rules.events)]
        board = rules.board_type
        with_boards = (_of(Opened, board), _of(ChapterBegan, board), _of(Rewound, board, in_fight))
        any_event = union[(in_fight, *with_boards, *PLAIN_TABLE_EVENTS)]
        self.body_type = _of(BodyOf, any_event)
        self._body = msgspec.msgpack.Decoder(self.body_type)
        self._table = msgspec.msgpack.Decoder(_of(TableOf, board, in_fight))

    def body(self, seq: int, data: bytes) -> Body:
        try:
            body: Body = self._body.decode(data)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise self._unreadable(seq, data, error) from None
        return body

    def check_storable(self, body: Body) -> None:
        """Raise a `TypeError` for a record that, once stored, could never be read."""
        try:
            self._body.decode(encode(body))
        except msgspec.DecodeError as error:
            raise TypeError(f"the rules made a record that cannot be read back: {error}") from None

    def _unreadable(self, seq: int, data: bytes, error: Exception) -> Refusal:
        with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            plainly = msgspec.msgpack.decode(data)
            for part in unknown_parts(plainly, self._type_info):
                message = f"Record {seq} needs a newer Fraylog: it has {part[:200]}."
                return Refusal("", message, Reason.TOO_NEW)
        return Refusal("", f"Record {seq} cannot be read: {str(error)[:200]}", Reason.DAMAGED)

    @cached_property
    def _type_info(self) -> msgspec.inspect.Type:
        return msgspec.inspect.type_info(self.body_type)

    def snapshot(self, data: bytes) -> Table | None:
        """A table saved with `encode`, or None if this release cannot read it."""
        try:
            table: Table = self._table.decode(data)
        except (msgspec.DecodeError, UnicodeDecodeError):
            return None
        return table


ENGINE_EVENTS = frozenset({*FIGHT_EVENTS, *PLAIN_TABLE_EVENTS, Opened, ChapterBegan, Rewound})


def _of(generic: Any, *parameters: Any) -> Any:
    return generic[parameters]


@cache
def codec(rules: AnyRules) -> Codec:
    return Codec(rules)


_OPENING_FAULTS = (msgspec.DecodeError, UnicodeDecodeError, IndexError, RecursionError)


class _RulesNamed(msgspec.Struct):
    rules: str


class _Format(msgspec.Struct):
    format: int


class _Opening(msgspec.Struct):
    identity: _RulesNamed


class _FirstRecord(msgspec.Struct):
    events: list[msgspec.Raw]


def format_of(first_body: bytes) -> int | None:
    """The format that a log's first record names, if it names one."""
    with suppress(*_OPENING_FAULTS):
        return msgspec.msgpack.decode(_first_event(first_body), type=_Format).format
    return None


def rules_name(first_body: bytes) -> str:
    """The rule set that a log's first record names."""
    number = format_of(first_body)
    if number not in (None, FORMAT, SECRET_FORMAT):
        message = f"This fight is in format {number}: it needs a newer Fraylog."
        raise Refusal("", message, Reason.TOO_NEW)
    with suppress(*_OPENING_FAULTS):
        if number:
            return msgspec.msgpack.decode(_first_event(first_body), type=_Opening).identity.rules
    raise Refusal("", "Record 0 does not open a fight.", Reason.DAMAGED)


def _first_event(body: bytes) -> msgspec.Raw:
    return msgspec.msgpack.decode(body, type=_FirstRecord).events[0]


def plain(value: Any) -> Any:
    """Structs as dicts and lists, without the fields that equal their defaults."""
    if isinstance(value, msgspec.Struct):
        config = value.__struct_config__
        fields = {config.tag_field: config.tag} if config.tag is not None else {}
        for name, key, default in _fields(type(value)):
            if (item := getattr(value, name)) != default:
                fields[key] = plain(item)
        return fields
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    if isinstance(value, Enum):
        return value.value
    return value.hex() if isinstance(value, bytes) else value


@cache
def _fields(kind: type[msgspec.Struct]) -> list[tuple[str, str, Any]]:
    return [
        (
            field.name,
            field.encode_name,
            field.default
            if field.default_factory is msgspec.NODEFAULT
            else field.default_factory(),
        )
        for field in msgspec.structs.fields(kind)
    ]


def digest(fight: Fight) -> str:
    """A hash of the fight alone, which later releases keep even as they add fields."""
    bare = fight.but(board=as_stored(fight.board))
    return sha256(_canonical(plain(bare)).encode()).hexdigest()


_to_json = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode
_ITEMS_AT_ONCE = 1_000


def _canonical(value: Any, depth: int = 3) -> str:
    """`_to_json`, in pieces. One call for a whole map would hold Python's lock for too long."""
    if depth and isinstance(value, dict) and all(type(key) is str for key in value):
        entries = (f"{_to_json(key)}:{_canonical(value[key], depth - 1)}" for key in sorted(value))
        return f"{{{','.join(entries)}}}"
    if isinstance(value, list):
        starts = range(0, len(value), _ITEMS_AT_ONCE)
        return f"[{','.join(_to_json(value[n : n + _ITEMS_AT_ONCE])[1:-1] for n in starts)}]"
    return _to_json(value)
