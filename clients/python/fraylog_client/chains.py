"""The checks of a record's links and dice, which are the same for either chain."""

import hmac
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import count

from fraylog.v1.record_pb2 import Update

from .bodies import Body, Die, Position

_WORDS = 2**32
_CHAINS = ("chain", "secret")


def faces(link: bytes, sides: list[int]) -> Iterator[int]:
    """What a link rolls on dice with these numbers of sides."""
    blocks = (hmac.digest(link, counter.to_bytes(4, "big"), "sha256") for counter in count())
    words = (int.from_bytes(block[:4], "big") for block in blocks)
    for each in sides:
        yield next(word for word in words if word < _WORDS - _WORDS % each) % each + 1


class Chain:
    """One dice chain. With no `tip`, it takes the next link on trust."""

    def __init__(self) -> None:
        self.tip: Position | None = None

    def follow(
        self, starts: bool, link: Position | None, anchor: Position | None, forks: bool
    ) -> str | None:
        """The anchor comes before the link in the record that `starts` a chain, and else after."""
        if starts:
            if not anchor:
                return "it anchors no dice chain"
            self.tip = anchor
        if link:
            if link.left < 0 or self.tip not in (None, (sha256(link.hash).digest(), link.left + 1)):
                return "its link is not the next in the dice chain"
            self.tip = link
        if anchor and not starts:
            if not forks and (link is None or link.left != 0):
                return "it starts a new dice chain before the old one is used up"
            self.tip = anchor
        return None


def lie_in_dice(
    dice: Sequence[Die], links: Mapping[str, Position | None], failed: bool
) -> str | None:
    """`links` go by the source of their dice."""
    if lie := _impossible_die(dice):
        return lie
    for source in _CHAINS:
        link = links.get(source)
        if drawn := [die for die in dice if die.source == source]:
            if not link:
                return "it rolls without disclosing a link"
            if [die.face for die in drawn] != list(faces(link.hash, [die.sides for die in drawn])):
                return "its link rolls other faces"
        elif link and not failed:
            return "it throws a link away without saying so"
    return None


def lie_in_rolls(body: Body, update: Update) -> str | None:
    """Holds the rolls of a whole record, and those of its lines, to its dice."""
    thrown = [die.face for die in body.dice]
    if body.rolled_faces != thrown:
        return "its rolls use other faces than it drew"
    for event, dice in body.rolls():
        other = "chain" if event.get("roll", {}).get("secret") is True else "secret"
        if any(die.source == other for die in dice):
            return "it draws a roll from the wrong chain"
    shown = [line.roll for line in update.lines if line.HasField("roll")]
    if shown and [face for roll in shown for face in roll.faces] != thrown:
        return "its story tells of other faces than it drew"
    return None


def lie_in_sealed_rolls(dice: list[Die], update: Update) -> str | None:
    """Each roll's public dice are a run of `dice`, after those of the roll before."""
    start = 0
    for roll in [line.roll for line in update.lines if line.HasField("roll")]:
        if len(roll.faces) != len(roll.sources):
            return "a die comes from nowhere"
        shown = [Die(roll.sides, *each, []) for each in zip(roll.faces, roll.sources, strict=True)]
        if lie := _impossible_die(shown):
            return lie
        run = [die for die in shown if die.source == "chain"]
        while dice[start : start + len(run)] != run:
            if (start := start + 1) >= len(dice):
                return "its story tells of other faces than it drew"
        start += len(run)
    return None


def _impossible_die(dice: Sequence[Die]) -> str | None:
    if not all(1 <= die.face <= die.sides <= _WORDS for die in dice):
        return "a die shows a face that it does not have"
    if any(die.source not in (*_CHAINS, "entered", "reused") for die in dice):
        return "a die comes from nowhere"
    return None
