"""Checks records' hashes, dice and lines, with no rules and nothing on the server's word."""

from collections.abc import Callable
from hashlib import sha256
from typing import NamedTuple, TypeVar

from fraylog.v1.record_pb2 import TableInfo, Update
from fraylog.v1.view_pb2 import ROLE_GM

from .bodies import Body, Die, Seal, read_body, read_seal
from .chains import Chain, lie_in_dice, lie_in_rolls, lie_in_sealed_rolls
from .chains import faces as faces
from .errors import BadRecord, HistoryChanged
from .showings import Showing
from .stories import chapter_shown, lie_in_story

T = TypeVar("T")
_GENESIS = bytes(32)
_EVERY_RECORD = 2**32


class Head(NamedTuple):
    """A record's number and hash, which vouch for the whole log up to there."""

    seq: int
    hash: bytes


class History:
    """Every hash that a server has shown one client, in updates, receipts or otherwise.

    `showings` are those of the sealed records that have yet to be checked in full. `open_to` is the
    last record that the seat may read whole. `hides` is what the table last said, and `plain_to`
    the last record at which it said that it hid nothing: a later chapter may.
    """

    def __init__(self) -> None:
        self._hashes: dict[int, bytes] = {}
        self.head: Head | None = None
        self.joined_at: int | None = None
        self.failed: set[int] = set()
        self.showings: dict[int, set[Showing]] = {}
        self.hides: bool | None = None
        self.plain_to = -1
        self.open_to = -1

    def saw(self, seq: int, record_hash: bytes) -> None:
        if self._hashes.setdefault(seq, record_hash) != record_hash:
            raise HistoryChanged(seq, f"The log was rewritten: record {seq} is not as it was.")
        if self.head is None or seq > self.head.seq:
            self.head = Head(seq, record_hash)

    def saw_table(self, table: TableInfo, before: Head | None) -> None:
        """`before` is the head when the table was asked for: a receipt may overtake the reply."""
        if before and table.head_seq < before.seq:
            message = f"The log was cut short: it ends at {table.head_seq}, not {before.seq}."
            raise HistoryChanged(before.seq, message)
        self.saw(table.head_seq, table.head_hash)
        if self.joined_at is None:
            self.joined_at = table.head_seq
        self.meet(table)

    def meet(self, table: TableInfo) -> None:
        """Take in what the table says that it hides, and has revealed."""
        self.hides = bool(table.hide)
        if not table.hide:
            self.plain_to = max(self.plain_to, table.head_seq)
        self.open_to = max(self.open_to, _last_open(table))

    def saw_update(self, update: Update) -> None:
        seq = update.seq
        digest = update.sealed.digest if update.HasField("sealed") else sha256(update.body).digest()
        if len(digest) != 32 or update.hash != sha256(update.previous_hash + digest).digest():
            raise BadRecord(seq, "chain", "it does not match its hash")
        if seq > 0:
            self.saw(seq - 1, update.previous_hash)
        elif update.previous_hash != _GENESIS:
            raise BadRecord(seq, "chain", "it does not start the hash chain")
        self.saw(seq, update.hash)


class Checker:
    """Checks a run of consecutive records. In mid-log, it learns a chain from its first link.

    Make it before its records are asked for: one revealed after that may rightly come sealed.
    With `as_side` they were asked for sealed, and what they show is not remembered.
    """

    def __init__(self, history: History, next_seq: int | None = None, as_side: str = "") -> None:
        self.next_seq = next_seq
        self.open_to = history.open_to
        self._history = history
        self._as_side = as_side
        self._public, self._secret = Chain(), Chain()
        self._dice: dict[int, list[Die]] = {}
        self._sealed: set[int] = set()
        self._first_seq: int | None = None
        self._hides: bool | None = None

    def meet(self, table: TableInfo) -> None:
        """Hold the records that follow to what the table says has been revealed."""
        self.open_to = max(self.open_to, _last_open(table))

    def check(self, update: Update) -> None:
        seq, history = update.seq, self._history
        if self.next_seq not in (None, seq):
            raise BadRecord(seq, "chain", f"it came where record {self.next_seq} was due")
        history.saw_update(update)
        if self._first_seq is None:
            self._first_seq = seq
        if update.HasField("revealed_to"):
            if update.revealed_to > seq:
                raise BadRecord(seq, "story", "it reveals records that come after it")
            self.open_to = max(self.open_to, update.revealed_to)
        record = self._check_sealed(update) if update.HasField("sealed") else self._check(update)
        if record.failed:
            history.failed.add(seq)
        history.open_to = max(history.open_to, self.open_to)
        self.next_seq = seq + 1

    def _check(self, update: Update) -> Body:
        seq, history = update.seq, self._history
        body = _read(seq, lambda: read_body(update.body))
        if body.seq != seq:
            raise BadRecord(seq, "chain", "it holds the body of another record")
        forks = self._may_fork(seq, body)
        hid = self._hid_before(seq)
        starts = _starts_secrets(body, hid)
        hides = seq > history.plain_to and (
            starts or (seq > 0 and hid is not False and body.salted)
        )
        links = {"chain": body.link, "secret": body.secret_link}
        if lie := (
            self._public.follow(seq == 0, body.link, body.anchor, forks)
            or self._follow_secret_chain(body, hides, starts, forks)
            or lie_in_dice(body.dice, links, body.failed)
            or lie_in_rolls(body, update)
            or self._lie_in_reuse(body)
        ):
            raise BadRecord(seq, "dice", lie)
        if lie := lie_in_story(body, update):
            raise BadRecord(seq, "story", lie)
        for showing in history.showings.get(seq, ()):
            if not hides:
                raise BadRecord(seq, "unreadable", "it was sealed, but hides nothing")
            showing.check(body)
        if self._first_seq == 0 and not self._sealed:
            history.showings.pop(seq, None)
        self._hides = hid or hides
        if body.dice:
            self._dice[seq] = body.dice
        return body

    def _check_sealed(self, update: Update) -> Seal:
        seq = update.seq
        if update.body:
            raise BadRecord(seq, "unreadable", "it comes both sealed and with a body")
        if not self._may_hide(update):
            raise BadRecord(seq, "unreadable", "it is sealed, at a table that hides nothing")
        if seq <= self.open_to and not self._as_side:
            raise BadRecord(seq, "unreadable", "it is sealed, though this seat may read it")
        seal = _read(seq, lambda: read_seal(update))
        if lie := (
            self._public.follow(seq == 0, seal.link, seal.anchor, self._may_fork(seq, seal))
            or lie_in_dice(seal.dice, {"chain": seal.link}, seal.failed)
            or lie_in_sealed_rolls(seal.dice, update)
        ):
            raise BadRecord(seq, "dice", lie)
        self._secret.tip, self._hides = None, True
        self._sealed.add(seq)
        if not self._as_side:
            self._history.showings.setdefault(seq, set()).add(Showing.of(update, seal))
        return seal

    def _hid_before(self, seq: int) -> bool | None:
        """Whether the log hid anything just before that record, if this checker can tell."""
        return False if 0 < seq <= self._history.plain_to + 1 else self._hides

    def _may_hide(self, update: Update) -> bool:
        """A log that hid nothing may start to only with the first record of a chapter."""
        seq, history = update.seq, self._history
        if self._as_side and history.hides:
            return True
        hid = self._hid_before(seq)
        goes_on = history.hides is not False if hid is None else hid
        return seq > history.plain_to and (goes_on or chapter_shown(update) is not None)

    def _follow_secret_chain(
        self, body: Body, hides: bool, starts: bool, forks: bool
    ) -> str | None:
        if hides:
            return self._secret.follow(starts, body.secret_link, body.secret_anchor, forks)
        if body.secret_link or body.secret_anchor:
            return "it has secret dice, in a log that hides nothing"
        return None

    def _may_fork(self, seq: int, record: Body | Seal) -> bool:
        if record.lost_history and not self._from_before_joining(seq):
            message = f"The server lost records, and went on with new dice at record {seq}."
            raise HistoryChanged(seq, message)
        return record.kind == "fork" and self._from_before_joining(seq)

    def _from_before_joining(self, seq: int) -> bool:
        return self._history.joined_at is None or seq <= self._history.joined_at

    def _lie_in_reuse(self, body: Body) -> str | None:
        for die in body.dice:
            if die.source != "reused":
                continue
            if len(die.of) != 2 or min(die.of) < 0 or die.of[0] >= body.seq:
                return "it reuses a die without naming an earlier one"
            seq, index = die.of
            named = [(old.sides, old.face) for old in self._dice.get(seq, [])[index : index + 1]]
            was_read = seq >= (self._first_seq or 0) and seq not in self._sealed
            if was_read and named != [(die.sides, die.face)]:
                return f"it reuses a die that record {seq} did not roll"
        return None


def _read(seq: int, read: Callable[[], T]) -> T:
    try:
        return read()
    except ValueError as error:
        raise BadRecord(seq, "unreadable", str(error) or "it is not msgpack") from None


def _starts_secrets(body: Body, hid: bool | None) -> bool:
    """Whether it anchors the log's first secret chain, which comes before any link that it has."""
    if body.seq == 0:
        number = body.events[0].get("format") if body.events else None
        return isinstance(number, int) and number >= 2
    # With nothing known of the records before, it may instead follow a chain that it uses up.
    follows = hid or (hid is None and body.secret_link is not None and body.secret_link.left == 0)
    return bool(body.chapter and body.salted and body.secret_anchor and not follows)


def _last_open(table: TableInfo) -> int:
    if table.role == ROLE_GM:
        return _EVERY_RECORD
    if not table.hide:
        return table.head_seq
    return table.revealed_to if table.HasField("revealed_to") else -1
