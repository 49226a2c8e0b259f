"""Folding records into a table's state. Nothing here consults a rule, so a replay never changes."""

from typing import Any

from ..fight import (
    FIGHT_EVENTS,
    Answered,
    Ended,
    ExploringBegan,
    Fight,
    FightBegan,
    FightOf,
    evolve_fight,
)
from ..refusal import Reason, Refusal
from ..rolls import RollChanged, Rolled
from ..secrets import Discovery
from ..table import Activity, ChainPosition, Secrecy, Table, TableOf
from ..values import GM, Event
from .decision_ids import owner_of
from .editions import edition_in, under_edition
from .records import Body, secret_half
from .rewinds import fight_after
from .seating import reclock, reseat, with_giver_joined
from .table_events import (
    PLAIN_TABLE_EVENTS,
    SECRET_FORMAT,
    ChapterBegan,
    EditionSet,
    Failed,
    Forked,
    HistoryLost,
    Joined,
    Noted,
    Opened,
    Revealed,
    Rewound,
    Ruled,
    TimeLimitSet,
)

_NEW_EPOCH_EVENTS = frozenset({Opened, Forked, HistoryLost, Rewound})
_TABLE_EVENTS = _NEW_EPOCH_EVENTS.union(PLAIN_TABLE_EVENTS, [ChapterBegan])
_NOT_JUST_THE_BOARD = _TABLE_EVENTS.union(FIGHT_EVENTS) - {Rolled, RollChanged, Answered}
_FROM_TURN_1 = frozenset({ChapterBegan, ExploringBegan, FightBegan})
_BY_A_PERSON = ("person", "plan")


def fold(table: Table | None, body: Body) -> Table:
    """The table after one more record; `table` is None before record 0."""
    try:
        return _fold(table or opening(body), body)
    except (LookupError, ValueError, TypeError, AttributeError, ArithmeticError) as error:
        message = f"Record {body.seq} does not fit the fight before it."
        raise Refusal("", message, Reason.DAMAGED) from error


def opening(body: Body) -> Table:
    """The table that record 0 starts from."""
    opened = body.events[0] if body.events else None
    if not isinstance(opened, Opened):
        raise Refusal("", "Record 0 does not open a fight.", Reason.DAMAGED)
    edition = edition_in(body.command.args)
    fight = under_edition(FightOf(opened.board, explores=opened.explore), edition)
    secrecy = Secrecy(first_chain(secret_half(body))) if opened.format == SECRET_FORMAT else None
    chain = first_chain(body)
    return TableOf(
        -1, opened.identity, fight, opened.seating, chain, Activity(), edition, secrecy=secrecy
    )


def first_chain(body: Body) -> ChainPosition:
    """The dice chain that record 0 anchors."""
    if body.anchor is None:
        raise Refusal("", "Record 0 anchors no dice.", Reason.DAMAGED)
    return ChainPosition(body.anchor.hash, body.anchor.links, 0)


def _fold(table: Table, body: Body) -> Table:
    fight, had_secrecy = table.fight, table.secrecy is not None
    is_plain = fight.paused is None and _NOT_JUST_THE_BOARD.isdisjoint(map(type, body.events))
    if is_plain:
        # Most records are whole actions, and this path sets the speed of a replay.
        board = fight.board
        for event in body.events:
            board = event.apply(board)
        fight = FightOf(board, None, fight.tweaks, fight.ended, fight.explores, fight.chapter)
    else:
        for event in body.events:
            if type(event) in _TABLE_EVENTS:
                table = reclock(evolve(table.but(fight=fight), event), event, body.time_ms)
                fight = table.fight
            else:
                fight = evolve_fight(fight, event)
    after = TableOf(
        table.seq + 1,
        table.identity,
        fight,
        table.seating,
        chain_after(table.chain, body, first=table.seq < 0),
        _activity(table, body),
        table.edition,
        with_giver_joined(table.clock, body),
        None,
        table.chapters,
        table.restarted_at,
    )
    after = after if is_plain else _with_any_restart(after, body)
    if table.secrecy:
        return _with_secrecy(after, table.secrecy, body, first=after.seq == 0 or not had_secrecy)
    return after


def _with_any_restart(table: Table, body: Body) -> Table:
    """Turns are counted from 1 again, so the ids of decisions need a new epoch."""
    seq, kinds = table.seq, set(map(type, body.events))
    if kinds & _FROM_TURN_1:
        person_turn = table.activity.person_turn and 1
        activity = Activity(seq, seq, {}, None, body.time_ms, person_turn)
        return table.but(pace=activity, restarted_at=seq)
    is_rewind = Rewound in kinds and not takes_back(body)
    return table.but(restarted_at=seq) if is_rewind or Ended in kinds else table


def _with_secrecy(table: Table, secrecy: Secrecy, body: Body, *, first: bool) -> Table:
    half, chain = secret_half(body), secrecy.chain
    if first and half.anchor:
        chain = first_chain(half).but(salt=chain.salt)
    chain = chain_after(chain, half, first=first)
    to = revealed_by(body)
    revealed = secrecy.revealed if to is None else max(secrecy.revealed, to)
    table = table.but(secrecy=Secrecy(chain, revealed))
    if table.activity.undo_seat and _teaches_its_giver(table, body):
        return table.but(pace=table.activity.but(undo_seat=None))
    return table


def revealed_by(body: Body) -> int | None:
    """The last record that this one reveals, if it is a reveal."""
    first = body.events[0] if body.events else None
    return first.to if isinstance(first, Revealed) else None


def _teaches_its_giver(table: Table, body: Body) -> bool:
    """What other sides learn cannot count, since that would show that they are watching."""
    giver = table.fight.board.figures.get(owner_of(body.command.decision))
    found = [each for each in body.events if isinstance(each, Discovery)]
    return bool(giver and any(getattr(each, "side", giver.side) == giver.side for each in found))


def evolve(table: Table, event: Event) -> Table:
    """The table after one event."""
    if type(event) not in _TABLE_EVENTS:
        return table.but(fight=evolve_fight(table.fight, event))
    if isinstance(event, Rewound):
        return table.but(fight=under_edition(fight_after(event, table.fight), table.edition))
    if isinstance(event, ChapterBegan):
        return _in_chapter(table, event)
    if isinstance(event, EditionSet):
        return table.but(fight=under_edition(table.fight, event.edition), edition=event.edition)
    if isinstance(event, Forked):
        identity = table.identity.but(
            table_id=event.table_id, practice=event.practice, copied_at=table.seq
        )
        return table.but(identity=identity)
    return table.but(seating=reseat(table.seating, event))


def _in_chapter(table: Table, event: ChapterBegan[Any]) -> Table:
    fight: Fight = FightOf(event.board, explores=event.explore, chapter=event.chapter)
    # `secrets_of` would tie snapshots to every line of the rules: see `history.fingerprint`.
    if getattr(event.board, "secrets", None):
        table = hiding_from_now(table, ChainPosition(b"", 0, 0, table.chain.salt))
    return table.but(
        fight=under_edition(fight, table.edition),
        seating=reseat(table.seating, event),
        chapters=event.chapter.number,
    )


def hiding_from_now(table: Table, secret_chain: ChainPosition) -> Table:
    """The records so far count as revealed."""
    return table if table.secrecy else table.but(secrecy=Secrecy(secret_chain, table.seq))


def chain_after(chain: ChainPosition, body: Body, *, first: bool) -> ChainPosition:
    if body.anchor and not first:
        salt = next((each.salt for each in body.events if type(each) is HistoryLost), chain.salt)
        return ChainPosition(body.anchor.hash, body.anchor.links, chain.generation + 1, salt)
    if body.link is not None:
        return ChainPosition(body.link, chain.left - 1, chain.generation, chain.salt)
    return chain


def _activity(table: Table, body: Body) -> Activity:
    activity, request, seq = table.activity, body.command, table.seq + 1
    by_person = request.origin in _BY_A_PERSON
    person_turn = table.fight.board.turn if by_person else activity.person_turn
    if request.decision:
        acted = {**activity.acted, owner_of(request.decision): seq}
        undo_seat = request.seat if by_person and body.link is None and not body.dice else None
        earlier_ms, further = activity.waiting_since_ms, 0
        if request.further:
            earlier_ms, further = activity.undo_waiting_since_ms, activity.undo_further + 1
            if (activity.undo_seat, activity.changed) != (undo_seat, seq - 1):
                undo_seat = None
        return Activity(
            activity.epoch, seq, acted, undo_seat, body.time_ms, person_turn, earlier_ms, further
        )
    kinds: set[type] = set(map(type, body.events))
    if table.edition.table >= 2 and takes_back(body):
        return Activity(seq, seq, {}, None, activity.undo_waiting_since_ms, person_turn)
    if kinds & _NEW_EPOCH_EVENTS:
        return Activity(seq, seq, {}, None, body.time_ms, person_turn)
    if kinds & {Ruled, Failed}:
        return Activity(activity.epoch, seq, activity.acted, None, body.time_ms, person_turn)
    if Joined in kinds or (table.edition.table >= 2 and Noted in kinds and request.seat != GM):
        return activity
    if TimeLimitSet in kinds:
        activity = activity.but(waiting_since_ms=body.time_ms, undo_waiting_since_ms=body.time_ms)
    return activity.but(person_turn=person_turn)


def takes_back(body: Body) -> bool:
    return any(isinstance(event, Rewound) and not event.why for event in body.events)
