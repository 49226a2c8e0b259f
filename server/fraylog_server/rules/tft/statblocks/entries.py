"""The things that a section lists: "2 daggers", "Short sword (2d-1)", "Hide stops 1"."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from .plain_text import BULLET, has_words, split_outside_brackets, tidy

_COUNTS = {"a": 1, "an": 1, "one": 1, "two": 2, "a pair of": 2, "pair of": 2, "three": 3, "four": 4}
_COUNTS |= {"five": 5, "six": 6}
_LONGEST_ENTRY_CHARACTERS = 400
_SEPARATOR = re.compile(rf"[,;|{BULLET}]|\.(?=\s|$)|\s/\s")
_LINE_BREAK = re.compile(r"\n")
_AND = re.compile(r"(?<!\S)(?:and|or|plus|&|\+(?=\s[a-z]))\s", re.IGNORECASE)
_VERB = re.compile(r"(?:(?:and|wears|wearing|carries|wields|uses|has|armed with) )+", re.IGNORECASE)
_COUNT = re.compile(
    rf"(?:([0-9]{{1,4}}) ?x?|({'|'.join(sorted(_COUNTS, reverse=True))})) "
    r"(?!hand|hex|hits?\b|di[ec])",
    re.IGNORECASE,
)
_TIMES = re.compile(r"\bx ?([0-9]{1,4})\b", re.IGNORECASE)
_DAMAGE = re.compile(
    r"\b(?P<dice>[0-9]{1,2})(?:d6?| di(?:e|ce))(?![a-z0-9])"
    r"(?: ?(?P<adds>[+-] ?[0-9]{1,3})\b(?! ?dx))?"
    # The first edition prints "2d-1" as "2-1".
    r"|(?<=\()(?P<old>[1-9][+-][0-9])(?=\))",
    re.IGNORECASE,
)
_STOPS = re.compile(
    r"\b(?:stop(?:s|ping)?|absorbs?):? ([0-9]{1,3})\b|(?<![\w+])-?([0-9]{1,3}) hits?\b",
    re.IGNORECASE,
)
_LONE_NUMBER = re.compile(r"\(?-?([0-9]{1,3})\)?")
_END_OF_NAME = re.compile(r"[(:=]| - | (?:with|does|doing|for|which|that|in|on) ", re.IGNORECASE)
_FILLER = re.compile(
    r"\b(?:hits?|damage|dmg|does|doing|for|which|that|per attack|points?|of|stopped|total)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Entry:
    """`number` is one that stands alone, as in "Sword (2)". `rest` is all else that it says."""

    text: str
    name: str
    count: int = 1
    damage: str = ""
    stops: int | None = None
    number: int | None = None
    rest: str = ""


IsKnown: TypeAlias = Callable[[str], bool]


def entries(text: str, is_known: IsKnown) -> Iterator[Entry]:
    for listed in split_outside_brackets(text, _SEPARATOR):
        for line in _unwrapped(listed, is_known):
            yield from _parted_at_and(line, is_known)


def _unwrapped(listed: str, is_known: IsKnown) -> Iterator[str]:
    """A line break may be in the middle of one thing, or all that parts it from the next."""
    current = ""
    for line in filter(has_words, split_outside_brackets(listed, _LINE_BREAK)):
        if current and _stands_apart(current, line, is_known):
            yield current
            current = ""
        current = f"{current} {line}"
    if current:
        yield current


def _stands_apart(above: str, line: str, is_known: IsKnown) -> bool:
    if len(above) > _LONGEST_ENTRY_CHARACTERS:
        return True
    last = split_outside_brackets(above, _AND)[-1]
    first = split_outside_brackets(line, _AND)[0]
    if not (has_words(last) and has_words(first)):
        return False
    before, after, joined = map(read_entry, (last, first, f"{last} {first}"))
    if is_known(joined.name) and (joined.name != before.name or joined.rest == before.rest):
        return False
    if not after.name or first.lstrip().startswith("("):
        return False
    return _is_whole(before, is_known) or is_known(after.name) or first.lstrip()[:1].isupper()


def _is_whole(entry: Entry, is_known: IsKnown) -> bool:
    return bool(entry.damage) or entry.stops is not None or is_known(entry.name)


def _parted_at_and(line: str, is_known: IsKnown) -> list[Entry]:
    """ "Sword and small shield" is two things, but "Flint and steel" is one."""
    parts = [read_entry(each) for each in split_outside_brackets(line, _AND) if has_words(each)]
    if any(is_known(each.name) for each in parts) or any(
        _is_whole(each, is_known) for each in parts[:-1]
    ):
        return parts
    return [read_entry(line)]


def read_entry(printed: str) -> Entry:
    text = rest = tidy(printed)
    if len(text) > _LONGEST_ENTRY_CHARACTERS:
        return Entry(text, "", rest=text)
    count, damage, stops = 1, "", None
    if found := _VERB.match(rest):
        rest = rest[found.end() :]
    if found := _COUNT.match(rest):
        count, rest = int(found[1] or _COUNTS[found[2].lower()]), rest[found.end() :]
    elif found := _TIMES.search(rest):
        count, rest = int(found[1]), _without(found)
    if found := _DAMAGE.search(rest):
        old = found["old"] and f"{found['old'][0]}d{found['old'][1:]}"
        damage = old or f"{int(found['dice'])}d{(found['adds'] or '').replace(' ', '')}"
        rest = _without(found)
    if found := _STOPS.search(rest):
        stops, rest = int(found[1] or found[2]), _without(found)
    name, rest = _name_and_rest(rest)
    if lone := _LONE_NUMBER.fullmatch(rest or name):
        return Entry(text, name if rest else "", count, damage, stops, int(lone[1]))
    return Entry(text, name, count, damage, stops, rest=rest if has_words(rest) else "")


def _without(found: re.Match[str]) -> str:
    """What was taken out leaves a mark that ends the name."""
    return f"{found.string[: found.start()]}:{found.string[found.end() :]}"


def _name_and_rest(text: str) -> tuple[str, str]:
    text = text.lstrip(": ")
    end = found.start() if (found := _END_OF_NAME.search(text)) else len(text)
    name = tidy(text[:end])
    return name if has_words(_FILLER.sub("", name)) else "", tidy(_FILLER.sub("", text[end:]))
