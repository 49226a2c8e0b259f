"""A fight as text: Markdown for people, and JSON lines for programs."""

import json
import re
from collections.abc import Sequence

from ..engine.log.narration import Line, narrate
from ..engine.log.records import digest, plain
from ..engine.log.timeline import Undone, jump_of
from ..engine.ruleset import AnyRules
from .log import LoggedRecord

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#@$]|:(?=//)|(?<=www)\.")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


def json_lines(rules: AnyRules, logged_records: Sequence[LoggedRecord]) -> str:
    undone = undone_in(logged_records)
    return "".join(
        json.dumps(
            {
                **plain(logged.moment.body),
                "hash": logged.record.hash.hex(),
                "previous_hash": logged.previous_hash.hex(),
                "abandoned": undone.is_abandoned(logged.moment),
                "upheld": undone.is_upheld(logged.moment.body),
                "lines": [line.text for line in _lines(rules, logged)],
            }
        )
        + "\n"
        for logged in logged_records
    )


def markdown(rules: AnyRules, logged_records: Sequence[LoggedRecord]) -> str:
    head, undone = logged_records[-1], undone_in(logged_records)
    abandoned = {logged.seq for logged in logged_records if undone.is_abandoned(logged.moment)}
    identity = head.table.identity
    out = [f"# {_escaped(identity.title)}", ""]
    out += [_escaped(identity.about), ""] if identity.about else []
    out.append(f"Rules: {rules.book.title}. Each entry starts with its record's number.")
    out += ["Entries that a rewind left behind are struck through."] if abandoned else []
    turn = None
    for logged in logged_records:
        lines = _lines(rules, logged)
        if not lines:
            continue
        now = (logged.moment.before or logged.table).fight.board.turn
        if now != turn:
            turn = now
            out += ["", f"## Turn {turn}", ""]
        text = " ".join(map(_cited, lines))
        text += " (upheld)" if undone.is_upheld(logged.moment.body) else ""
        out.append(f"- **{logged.seq}** " + (f"~~{text}~~" if logged.seq in abandoned else text))
    out += ["", f"{len(logged_records)} records. Head `{head.record.hash.hex()}`."]
    out.append(f"State `{digest(head.table.fight)}`.")
    return "\n".join(out) + "\n"


def undone_in(logged_records: Sequence[LoggedRecord]) -> Undone:
    jumps = [jump for logged in logged_records if (jump := jump_of(logged.moment.body))]
    return Undone(logged_records[-1].seq, jumps)


def _lines(rules: AnyRules, logged: LoggedRecord) -> list[Line]:
    return narrate(rules, logged.moment.before, logged.table, logged.moment.body)


def _cited(line: Line) -> str:
    text = _escaped(line.text)
    return f"{text} ({_escaped(line.rule)})" if line.rolled else text


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _UNPRINTABLE.sub(" ", text))
