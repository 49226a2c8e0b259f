"""What a stat block says before its numbers: a name, a people or creature, and a size."""

import re

from ....engine import limits
from .draft import Draft, known
from .magic import read_mana
from .plain_text import has_words, tidy

_PARTS = re.compile(r"[,;()|]| - ")
_LABEL = re.compile(r"\A(?:name|race|people|species) ?: ?", re.IGNORECASE)
_SIZE = re.compile(r"\b([0-9]{1,2})[- ]hex(?:es)?\b|\Asize:? ?([0-9]{1,2})\b", re.IGNORECASE)
_AGE = re.compile(r"\bage[d:]? ?[0-9]|\b[0-9]+ years\b", re.IGNORECASE)
_ADJECTIVES = {"elven": "elf", "elvish": "elf", "dwarven": "dwarf", "orcish": "orc"}


def describes(line: str) -> bool:
    """Whether it begins with a people and an age, or the like, and so holds no name."""
    first, *rest = [part for part in map(tidy, _PARTS.split(line)) if part] or [""]
    return bool(_AGE.match(first) or _SIZE.fullmatch(first) or (rest and known(first, "people")))


def read_title(draft: Draft, title: str) -> None:
    name, *rest = [part for part in map(tidy, _PARTS.split(title)) if has_words(part)] or ["Figure"]
    name = _LABEL.sub("", name) or "Figure"
    if len(name) > limits.NAME_CHARACTERS:
        draft.set_aside(name)
        name = name[: limits.NAME_CHARACTERS].rstrip()
    draft.keys["name"] = name
    for part in rest:
        read_description(draft, part)
    if not draft.keys.keys() & {"people", "creature"}:
        _read_kind(draft, name)


def read_description(draft: Draft, line: str) -> None:
    for part in [part for part in map(tidy, _PARTS.split(line)) if has_words(part)]:
        if not (read_mana(draft, part) or _read_kind(draft, _LABEL.sub("", part))):
            draft.set_aside(part)


def _read_kind(draft: Draft, text: str) -> bool:
    """Take any creature, people or size from it. Returns whether that was all that it said."""
    if creature := known(text, "creature"):
        return bool(draft.keys.setdefault("creature", creature) == creature)
    if size := _SIZE.search(text):
        draft.keys["size"] = int(size[1] or size[2])
        return size[0] == text
    words = text.lower().split()
    for word in words[:4]:
        if people := known(_ADJECTIVES.get(word, word), "people"):
            return draft.keys.setdefault("people", people) == people and len(words) == 1
    return False
