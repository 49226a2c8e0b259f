"""Holds what an update shows to its hashed body, as far as that can be done with no rules."""

import re
from collections.abc import Iterator
from typing import Any

from fraylog.v1.record_pb2 import Line, Update
from fraylog.v1.view_pb2 import Chapter

from .bodies import Body

# The kinds of event that each have one line, which must name the values of these keys in order.
_NUMBERS = {
    "rolled": ("total", "needs"),
    "roll-changed": ("face", "total"),
    "noted": ("on",),
    "rewound": (),
    "ruled": (),
    "ended": (),
    "failed": (),
    "won": (),
    "chapter-began": (),
}
_QUOTED = {"noted": "text", "ruled": "why", "rewound": "why"}
_NUMBER = re.compile(r"-?[0-9]+")


def lie_in_story(body: Body, update: Update) -> str | None:
    """An update that holds a record and nothing else, as an archive does, shows nothing false."""
    shown = heading(update)
    is_headed = shown != heading(Update()) or update.HasField("view")
    if is_headed and shown != true_heading(body):
        return "it is shown as another command than it holds"
    if not _shows_chapter(body, update):
        return "it is shown in another chapter than it leads to"
    if not (is_headed or update.lines):
        return None
    return next(_lies_in_lines(body, update), None)


def heading(update: Update) -> tuple[object, ...]:
    rewound_to, pinned_to = optional(update, "rewound_to"), optional(update, "pinned_to")
    given = (update.seat, update.origin, update.kind, update.time_ms)
    revealed_to = optional(update, "revealed_to")
    return (*given, rewound_to, pinned_to, update.ruling, revealed_to, chapter_shown(update))


def true_heading(body: Body) -> tuple[object, ...]:
    first = body.events[0] if body.events else {"event": ""}
    rewound_to = first.get("to") if first["event"] == "rewound" else None
    pinned_to = first.get("on") if first["event"] == "noted" else None
    revealed_to = first.get("to") if first["event"] == "revealed" else None
    given = (body.seat, body.origin, body.kind, body.time_ms)
    return (*given, rewound_to, pinned_to, first["event"] == "ruled", revealed_to, body.chapter)


def chapter_shown(update: Update) -> tuple[object, ...] | None:
    """The chapter that an update says that it begins, as `Body.chapter` would give it."""
    begins = update.HasField("chapter") and update.chapter.first_seq == update.seq > 0
    return _parts(update.chapter) if begins else None


def _parts(chapter: Chapter) -> tuple[object, ...]:
    return (chapter.number, chapter.title, chapter.about, chapter.first_seq)


def _shows_chapter(body: Body, update: Update) -> bool:
    if body.chapter:
        return not update.HasField("view") or _parts(update.view.chapter) == body.chapter
    if not update.HasField("chapter"):
        return True
    return update.HasField("rewound_to") and update.chapter.first_seq <= update.rewound_to


def _lies_in_lines(body: Body, update: Update) -> Iterator[str]:
    events = [event for event in body.events if event["event"] in _NUMBERS]
    lines = [line for line in update.lines if _kind(line) in _NUMBERS]
    if [event["event"] for event in events] != list(map(_kind, lines)):
        yield "its story leaves out or adds a roll, a note, a ruling, an ending or a chapter"
    sources = iter([die.source for die in body.dice])
    for event, line in zip(events, lines, strict=False):
        kind = event["event"]
        if kind == "rolled" and not _shows_roll(
            line, event, [next(sources) for _ in event["faces"]]
        ):
            yield "its story shows another roll than it holds"
        words = line.text
        if quoted := event.get(_QUOTED.get(kind, "")):
            words = line.text.removesuffix(f'"{quoted}"')
            if words == line.text or '"' in words.replace(body.seat, ""):
                yield "its story quotes other words than it holds"
        numbers = iter(_NUMBER.findall(words))
        if not all(str(event[key]) in numbers for key in _NUMBERS[kind] if key in event):
            yield "its story tells of other numbers than it holds"
        if kind == "ended" and not _shows_ending(line, update, event.get("winner")):
            yield "it is shown with another winner than it holds"
        if kind == "won" and str(event.get("winner") or "") not in line.text:
            yield "it is shown with another winner than it holds"
        if kind == "chapter-began" and not _names_chapter(line, event["chapter"]):
            yield "its story names another chapter than it holds"


def _kind(line: Line) -> str:
    return "rolled" if line.HasField("roll") else line.kind


def _shows_roll(line: Line, event: dict[str, Any], sources: list[str]) -> bool:
    if not isinstance(roll := event.get("roll"), dict):
        return True
    shown, modifiers = line.roll, roll.get("modifiers", [])
    return (
        (shown.figure, shown.style) == (roll.get("figure"), roll.get("style"))
        and line.rule == shown.rule == roll.get("rule")
        and (shown.dice, shown.sides) == (len(sources), roll.get("sides", 6))
        and (list(shown.faces), list(shown.sources)) == (event["faces"], sources)
        and optional(shown, "base") == roll.get("base")
        and all(optional(shown, key) == event.get(key) for key in ("needs", "total", "success"))
        and [(each.rule, each.value, each.on) for each in shown.modifiers]
        == [(each.get("rule"), each.get("value"), each.get("on", "needs")) for each in modifiers]
    )


def _names_chapter(line: Line, chapter: dict[str, Any]) -> bool:
    before, title, _ = line.text.partition(f'"{chapter.get("title", "")}"')
    return bool(title) and _NUMBER.findall(before) == [str(chapter.get("number"))]


def _shows_ending(line: Line, update: Update, winner: object) -> bool:
    view = update.view
    in_view = view.HasField("result") and optional(view.result, "winner") == winner
    return str(winner or "") in line.text and (in_view or not update.HasField("view"))


def optional(message: Any, field: str) -> object:
    return getattr(message, field) if message.HasField(field) else None
