"""Records, their lines and their rolls."""

from collections.abc import Iterable
from functools import lru_cache
from hashlib import sha256
from typing import Literal, TypeAlias

from msgspec.structs import asdict

from fraylog.v1 import record_pb2 as pb

from ...engine.log.audiences import Viewer, observed_board
from ...engine.log.evolve import revealed_by
from ...engine.log.fight_sentences import modifier_text
from ...engine.log.narration import Line, importance, narrate
from ...engine.log.table_events import Noted
from ...engine.log.timeline import jump_of
from ...engine.odds import Forecast
from ...engine.referee.preview import ruling_offers, seat_offers
from ...engine.rolls import Roll
from ...engine.ruleset import AnyRules
from ...engine.rulings import sides
from ...engine.secrets import Secrets, secrets_of
from ...engine.table import Table
from ...engine.values import GM
from ...history.disputes import RecordContext
from ...history.log import LoggedRecord
from ...history.stories import told
from ..features import table_features
from . import commands, facts, views
from .joining import field
from .maps import ground
from .meanings import forms_for

Detail: TypeAlias = Literal["no view", "one decision's offers", "all offers"]
"""How much an update holds besides its record and its lines."""

_IMPORTANCE = {"routine": pb.IMPORTANCE_ROUTINE, "blow": pb.IMPORTANCE_BLOW}
_AS_LINE = field(pb.Update.LINES_FIELD_NUMBER)
_AS_ROLL = field(pb.Line.ROLL_FIELD_NUMBER)
_AS_VIEW = field(pb.Update.VIEW_FIELD_NUMBER)


def update(
    rules: AnyRules, logged: LoggedRecord, viewer: Viewer | None = None, *, with_view: bool = True
) -> pb.Update:
    detail: Detail = "all offers" if with_view else "no view"
    return pb.Update.FromString(serialized_update(views.ViewWriter(rules), logged, detail, viewer))


def serialized_update(
    view_writer: views.ViewWriter,
    logged: LoggedRecord,
    detail: Detail,
    viewer: Viewer | None = None,
) -> bytes:
    """With a `viewer` it is sealed, and holds only what they may know."""
    rules, moment, body = view_writer.rules, logged.moment, logged.moment.body
    jump, first = jump_of(body), body.events[0] if body.events else None
    message = pb.Update(
        seq=logged.seq,
        previous_hash=logged.previous_hash,
        hash=logged.record.hash,
        time_ms=body.time_ms,
        rewound_to=jump[1] if jump else None,
        revealed_to=revealed_by(body),
        chapter=views.chapter(moment.after.chapter) if moment.changes_chapter else None,
    )
    if viewer:
        story, names_command = told(rules, logged, viewer)
        message.sealed.CopyFrom(_sealed(logged))
    else:
        story, names_command = narrate(rules, moment.before, moment.after, body), True
        message.body = logged.record.body
    if names_command:
        request = body.command
        message.seat, message.origin, message.kind = request.seat, request.origin, request.kind
        message.ruling = moment.is_ruling
        if isinstance(first, Noted):
            message.pinned_to = first.on
    data = message.SerializeToString()
    for line in story:
        data += _AS_LINE(_serialized_line(rules, line))
    if detail == "no view":
        return data
    view = view_writer.view(moment.after, viewer, all_offers=detail == "all offers")
    return data + _AS_VIEW(view)


def _sealed(logged: LoggedRecord) -> pb.Sealed:
    body, anchor = logged.moment.body, logged.moment.body.anchor
    return pb.Sealed(
        digest=sha256(logged.record.body).digest(),
        link=body.link or b"",
        links_left=body.links_left,
        anchor=pb.Anchor(**asdict(anchor)) if anchor else None,
        dice=[pb.Die(sides=die.sides, face=die.face) for die in body.dice if die.source == "chain"],
        failed=logged.moment.failed,
    )


def lines(rules: AnyRules, plain: Iterable[Line]) -> list[pb.Line]:
    return [pb.Line.FromString(_serialized_line(rules, line)) for line in plain]


def _serialized_line(rules: AnyRules, line: Line) -> bytes:
    data = _sentence(line.kind, line.text, line.rule, importance(rules, line)) + facts.of_line(line)
    if rolled := line.rolled:
        total = None if line.withheld == "sheet" else rolled.total
        made = _outcome(rolled.faces, line.sources, total, rolled.success, bool(line.withheld))
        data += _AS_ROLL(_serialized_roll(rules, rolled.roll) + made)
    return data


@lru_cache(maxsize=4096)
def _sentence(kind: str, text: str, rule: str, matters: str) -> bytes:
    weight = _IMPORTANCE.get(matters, pb.IMPORTANCE_UNSPECIFIED)
    return pb.Line(kind=kind, text=text, rule=rule, importance=weight).SerializeToString()


@lru_cache(maxsize=4096)
def _outcome(
    faces: tuple[int, ...],
    sources: tuple[str, ...],
    total: int | None,
    success: bool | None,
    withheld: bool,
) -> bytes:
    made = pb.Roll(faces=faces, sources=sources, total=total, success=success, withheld=withheld)
    return made.SerializeToString()


@lru_cache(maxsize=4096)
def _serialized_roll(rules: AnyRules, plain: Roll) -> bytes:
    return roll(rules, plain).SerializeToString()


def roll(rules: AnyRules, plain: Roll) -> pb.Roll:
    return pb.Roll(
        figure=plain.figure,
        rule=plain.rule,
        style=plain.style,
        dice=plain.count,
        sides=plain.sides,
        base=plain.base,
        needs=plain.needs,
        purpose=rules.roll_purpose(plain.rule),
        lowest_dropped=plain.counted.start,
        highest_dropped=plain.count - plain.counted.stop,
        modifiers=[
            pb.Modifier(
                rule=each.rule, value=each.value, text=modifier_text(rules, each), on=each.on
            )
            for each in plain.modifiers
        ],
    )


def chance(forecast: Forecast) -> pb.Chance | None:
    odds = forecast.chance()
    if odds is None:
        return None
    exact = f"{odds.numerator}/{odds.denominator}"
    return pb.Chance(exact=exact, value=float(odds), goal=forecast.goal)


def table_info(
    rules: AnyRules,
    head: LoggedRecord,
    seat: str,
    opening: Table | None = None,
    viewer: Viewer | None = None,
) -> pb.TableInfo:
    """`opening` is the table at record 0, which is needed if its map varies, and `viewer` is how
    the seat is shown that record."""
    table, identity = head.table, head.table.identity
    forms, first = forms_for(rules, "nothing"), (opening or table).fight.board
    secrets, revealed = secrets_of(table.fight.board), -1
    if table.secrecy:
        secrets, revealed = secrets or Secrets(("secrets",)), table.secrecy.revealed
    known = observed_board(rules, first, viewer.audience) if viewer else first
    every_side = sides(first) + (sides(table.fight.board) if seat == GM else [])
    return pb.TableInfo(
        table_id=identity.table_id,
        title=identity.title,
        about=identity.about,
        rules=identity.rules,
        practice=identity.practice,
        map=ground(rules.draw_map(known)),
        seat=seat,
        role=views.ROLES[table.seating.seats[seat].role],
        offers=commands.offers(seat_offers(rules, table, seat), forms),
        rulings=commands.offers(ruling_offers(rules), forms),
        order_topics=[pb.OrderTopic(topic=k, label=v) for k, v in rules.order_topics.items()],
        head_seq=head.seq,
        head_hash=head.record.hash,
        features=dict.fromkeys(table_features(rules, table)),
        hide=secrets.hide if secrets else (),
        revealed_to=revealed if revealed >= 0 else None,
        sides=dict.fromkeys(every_side) if secrets and not viewer else (),
    )


def explanation(
    rules: AnyRules,
    logged: LoggedRecord,
    record_context: RecordContext,
    viewer: Viewer | None = None,
    *,
    with_view: bool = True,
) -> pb.Explanation:
    """Without the view before and the rules cited, which a whole replay holds only once."""
    return pb.Explanation(
        update=update(rules, logged, viewer, with_view=with_view),
        chance=chance(record_context.forecast),
        notes=lines(rules, record_context.notes),
        began_at=record_context.began_at,
        abandoned=record_context.abandoned,
        upheld=record_context.upheld,
    )
