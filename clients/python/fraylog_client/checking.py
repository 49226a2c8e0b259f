"""Checks records' hashes, dice and lines, with no rules and nothing on the server's word."""

import hmac
from collections.abc import Iterator
from hashlib import sha256
from itertools import count
from typing import NamedTuple

from fraylog.v1.record_pb2 import TableInfo, Update

from .bodies import Body, Die, Position, read_body
from .errors import BadRecord, HistoryChanged
from .stories import lie_in_story

_GENESIS = bytes(32)
_WORDS = 2**32


class Head(NamedTuple):
    """A record's number and hash, which vouch for the whole log up to there."""

    seq: int
    hash: bytes


class History:
    """Every hash that a server has shown one client, in updates, receipts or otherwise."""

    def __init__(self) -> None:
        self._hashes: dict[int, bytes] = {}
        self.head: Head | None = None
        self.joined_at: int | None = None
        self.failed: set[int] = set()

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

    def saw_update(self, update: Update) -> None:
        seq = update.seq
        if update.hash != sha256(update.previous_hash + sha256(update.body).digest()).digest():
            raise BadRecord(seq, "chain", "it does not match its hash")
        if seq > 0:
            self.saw(seq - 1, update.previous_hash)
        elif update.previous_hash != _GENESIS:
            raise BadRecord(seq, "chain", "it does not start the hash chain")
        self.saw(seq, update.hash)


class Checker:
    """Checks a run of consecutive records. In mid-log, it learns the chain from its first link."""

    def __init__(self, history: History, next_seq: int | None = None) -> None:
        self.next_seq = next_seq
        self._history = history
        self._tip: Position | None = None
        self._dice: dict[int, list[Die]] = {}
        self._first_seq: int | None = None

    def check(self, update: Update) -> None:
        seq = update.seq
        if self.next_seq not in (None, seq):
            raise BadRecord(seq, "chain", f"it came where record {self.next_seq} was due")
        self._history.saw_update(update)
        try:
            body = read_body(update.body)
        except ValueError as error:
            raise BadRecord(seq, "unreadable", str(error) or "it is not msgpack") from None
        if body.seq != seq:
            raise BadRecord(seq, "chain", "it holds the body of another record")
        if self._first_seq is None:
            self._first_seq = seq
        if body.lost_history and not self._from_before_joining(seq):
            message = f"The server lost records, and went on with new dice at record {seq}."
            raise HistoryChanged(seq, message)
        lie = self._follow_chain(body) or _lie_in_faces(body, update) or self._lie_in_reuse(body)
        if lie:
            raise BadRecord(seq, "dice", lie)
        if lie := lie_in_story(body, update):
            raise BadRecord(seq, "story", lie)
        if body.failed:
            self._history.failed.add(seq)
        if body.dice:
            self._dice[seq] = body.dice
        self.next_seq = seq + 1

    def _follow_chain(self, body: Body) -> str | None:
        link, anchor = body.link, body.anchor
        if body.seq == 0:
            if not anchor:
                return "it anchors no dice chain"
            self._tip = anchor
        if link:
            if link.left < 0 or self._tip not in (
                None,
                (sha256(link.hash).digest(), link.left + 1),
            ):
                return "its link is not the next in the dice chain"
            self._tip = link
        if anchor and body.seq > 0:
            forked = body.kind == "fork" and self._from_before_joining(body.seq)
            if not forked and (link is None or link.left != 0):
                return "it starts a new dice chain before the old one is used up"
            self._tip = anchor
        return None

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
            if seq >= (self._first_seq or 0) and named != [(die.sides, die.face)]:
                return f"it reuses a die that record {seq} did not roll"
        return None


def faces(link: bytes, sides: list[int]) -> Iterator[int]:
    """What a link rolls on dice with these numbers of sides."""
    blocks = (hmac.digest(link, counter.to_bytes(4, "big"), "sha256") for counter in count())
    words = (int.from_bytes(block[:4], "big") for block in blocks)
    for each in sides:
        yield next(word for word in words if word < _WORDS - _WORDS % each) % each + 1


def _lie_in_faces(body: Body, update: Update) -> str | None:
    if not all(1 <= die.face <= die.sides <= _WORDS for die in body.dice):
        return "a die shows a face that it does not have"
    if any(die.source not in ("chain", "entered", "reused") for die in body.dice):
        return "a die comes from nowhere"
    if drawn := [die for die in body.dice if die.source == "chain"]:
        if not body.link:
            return "it rolls without disclosing a link"
        if [die.face for die in drawn] != list(faces(body.link.hash, [die.sides for die in drawn])):
            return "its link rolls other faces"
    elif body.link and not body.failed:
        return "it throws a link away without saying so"
    thrown = [die.face for die in body.dice]
    if body.rolled_faces != thrown:
        return "its rolls use other faces than it drew"
    shown = [line.roll for line in update.lines if line.HasField("roll")]
    if shown and [face for roll in shown for face in roll.faces] != thrown:
        return "its story tells of other faces than it drew"
    return None
