"""The labelled parts of a stat block, such as "Talents:" and "Armor:"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from .plain_text import BULLET, has_words, masked, tidy

Kind: TypeAlias = Literal[
    "talents",
    "spells",
    "attacks",
    "ready",
    "weapons",
    "armor",
    "carried",
    "gear",
    "heading",
    "other",
    "bare",
]
"""A "bare" section follows the attributes with no label, and may hold anything."""

_AND = r"\s?(?:and|&|/)\s?"
_LABELS: dict[Kind, str] = {
    "talents": rf"talents?(?:{_AND}(?:spells|skills|languages))?|skills?|spells{_AND}talents",
    "spells": r"(?:known\s)?spells?(?:\slist)?",
    "attacks": rf"attacks?(?:{_AND}damage)?|damage|natural\s(?:weapons?|attacks?)",
    "ready": r"read(?:y|ied)(?:\sweapons?)?|in\shand",
    "weapons": rf"weapons?(?:\(_\))?(?:{_AND}(?:armou?r|equipment|gear))?",
    "armor": rf"(?:natural\s)?armou?r(?:{_AND}shields?)?(?:\sworn)?|shields?|protection|wears",
    "carried": r"carrie[ds](?:\sitems)?",
    "gear": r"(?:other\s)?(?:equipment|gear|possessions|inventory)|(?:magic(?:al)?\s)?items?",
    "heading": "race|people|species|size|age",
    "other": r"languages?|notes?|description|weakness(?:es)?"
    rf"|special(?:\sabilit(?:y|ies))?(?:{_AND}weakness(?:es)?)?",
}
_KNOWN = "|".join([f"(?P<{kind}>{spelled})" for kind, spelled in _LABELS.items()])
LABEL = re.compile(
    rf"(?<![a-z])(?:{_KNOWN})(?:\s(?:includes?|known)\b\s?:?|\s?(?:\(_{{1,20}}\)\s?)?:)",
    re.IGNORECASE,
)
# With no colon, "Weapons" may be the end of a talent that wrapped, and "armor" of "Leather armor".
_LABEL_WITHOUT_COLON = re.compile(
    r"(?<!missile\n)(?<!thrown\n)(?<!pole\n)(?<!two\n)(?<!leather\n)(?<!cloth\n)(?<!plate\n)"
    r"(?<!break\n)(?<!drop\n)(?<!death\n)"
    rf"^{BULLET}? ?(?!spell\sshield|shield|ready|damage|age|in\s)(?:{_KNOWN})"
    r"(?: ?- |$|(?<=talents) |(?<=spells) )",
    re.IGNORECASE | re.MULTILINE,
)
# "Dagger: 1d-1" and "Leather: stops 2" are entries of a list.
_OTHER_LABEL = re.compile(
    rf"(?:^{BULLET}? ?|(?<=[.;] ))[a-z][a-z/&' ]{{0,30}}+:(?! ?(?:[0-9]+d|stops))",
    re.IGNORECASE | re.MULTILINE,
)
_PARAGRAPH = re.compile(rf"\n\n(?![\n{BULLET}])")


@dataclass(frozen=True)
class Section:
    kind: Kind
    label: str
    text: str


def sections(body: str) -> Iterator[Section]:
    """What follows a block's attributes. A blank line ends a section."""
    labels = _labels(masked(body))
    ends = [*(start for start, _, _ in labels), len(body)]
    for (start, end, kind), stop in zip([(0, 0, "bare"), *labels], ends, strict=True):
        first, *prose = _PARAGRAPH.split(body[end:stop].strip())
        label = tidy(body[start:end])
        if has_words(first):
            yield Section(kind, label, first)
        yield from (Section("other", "", each) for each in prose if has_words(each))


def has_label(text: str) -> bool:
    hidden = masked(text)
    return bool(LABEL.search(hidden) or _LABEL_WITHOUT_COLON.search(hidden))


def _labels(hidden: str) -> list[tuple[int, int, Kind]]:
    """Where each label starts and ends. Of two that overlap, a known one wins."""
    taken = bytearray(len(hidden))
    labels: list[tuple[int, int, Kind]] = []
    for pattern in (LABEL, _LABEL_WITHOUT_COLON, _OTHER_LABEL):
        for found in pattern.finditer(hidden):
            start, end = found.span()
            if not any(taken[start:end]):
                taken[start:end] = b"\1" * (end - start)
                kinds = (kind for kind in _LABELS if found.groupdict().get(kind))
                labels.append((start, end, next(kinds, "other")))
    return sorted(labels)
