"""A fight as text: Markdown for people, and JSON lines for programs."""

import json
import re
from collections.abc import Sequence

from ..engine.log.narration import Line, narrate
from ..engine.log.records import digest, plain
from ..engine.log.timeline import Undone, jump_of
from ..engine.ruleset import AnyRules
from .log import Page

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#@$]|:(?=//)|(?<=www)\.")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


def json_lines(rules: AnyRules, pages: Sequence[Page]) -> str:
    undone = undone_in(pages)
    return "".join(
        json.dumps(
            {
                **plain(page.moment.body),
                "hash": page.record.hash.hex(),
                "previous_hash": page.previous_hash.hex(),
                "abandoned": undone.is_abandoned(page.moment),
                "upheld": undone.is_upheld(page.moment.body),
                "lines": [line.text for line in _lines(rules, page)],
            }
        )
        + "\n"
        for page in pages
    )


def markdown(rules: AnyRules, pages: Sequence[Page]) -> str:
    head, undone = pages[-1], undone_in(pages)
    abandoned = {page.seq for page in pages if undone.is_abandoned(page.moment)}
    identity = head.table.identity
    out = [f"# {_escaped(identity.title)}", ""]
    out += [_escaped(identity.about), ""] if identity.about else []
    out.append(f"Rules: {rules.book.title}. Each entry starts with its record's number.")
    out += ["Entries that a rewind left behind are struck through."] if abandoned else []
    turn = None
    for page in pages:
        lines = _lines(rules, page)
        if not lines:
            continue
        now = (page.moment.before or page.table).fight.board.turn
        if now != turn:
            turn = now
            out += ["", f"## Turn {turn}", ""]
        text = " ".join(map(_cited, lines))
        text += " (upheld)" if undone.is_upheld(page.moment.body) else ""
        out.append(f"- **{page.seq}** " + (f"~~{text}~~" if page.seq in abandoned else text))
    out += ["", f"{len(pages)} records. Head `{head.record.hash.hex()}`."]
    out.append(f"State `{digest(head.table.fight)}`.")
    return "\n".join(out) + "\n"


def undone_in(pages: Sequence[Page]) -> Undone:
    jumps = [jump for page in pages if (jump := jump_of(page.moment.body))]
    return Undone(pages[-1].seq, jumps)


def _lines(rules: AnyRules, page: Page) -> list[Line]:
    return narrate(rules, page.moment.before, page.table, page.moment.body)


def _cited(line: Line) -> str:
    text = _escaped(line.text)
    return f"{text} ({_escaped(line.rule)})" if line.rolled else text


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _UNPRINTABLE.sub(" ", text))
