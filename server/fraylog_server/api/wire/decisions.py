"""The open decisions of a view, with their offers."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import msgspec

from fraylog.v1 import command_pb2
from fraylog.v1 import view_pb2 as pb

from ...engine.fight import Question
from ...engine.log.audiences import observed_board, owns
from ...engine.offers import Offer
from ...engine.referee.decisions import Decision, name_of, offers, open_decisions, question_text
from ...engine.ruleset import AnyRules
from ...engine.sight import Audience
from ...engine.table import Table
from ...engine.values import GM, Command, Id
from . import commands
from .joining import field
from .meanings import Answering, answering, forms_for

_PARTS_KEPT = 8192
_AS_DECISION = field(pb.View.DECISIONS_FIELD_NUMBER)
_AS_ID = field(command_pb2.Decision.ID_FIELD_NUMBER)
_AS_OFFER = field(command_pb2.Decision.OFFERS_FIELD_NUMBER)
_AS_DEFAULT = field(command_pb2.Decision.DEFAULT_COMMAND_FIELD_NUMBER)
_AS_COMMAND = field(command_pb2.Offer.COMMAND_FIELD_NUMBER)
_AS_DECISION_ID = field(command_pb2.Command.DECISION_ID_FIELD_NUMBER)
_OFFERS_OMITTED = command_pb2.Decision(offers_omitted=True).SerializeToString()
_OPTIONAL = command_pb2.Decision(optional=True).SerializeToString()
# A Struct that holds a dict cannot be hashed, so its bytes are its key.
_pack = msgspec.msgpack.Encoder().encode


def serialized_decisions(
    rules: AnyRules, table: Table, audience: Audience | None, all_offers: bool
) -> list[bytes]:
    """Each as a view that holds it alone."""
    decisions, others = open_decisions(rules, table), []
    if audience:
        others = list(_of_others(rules, table, audience, decisions))
        decisions = [each for each in decisions if owns(table.fight.board, audience, each.owner)]
    chosen = None if all_offers else _next_to_answer(table, decisions)
    return [
        _decision(rules, table, each, all_offers or each is chosen) for each in decisions
    ] + others


def _of_others(
    rules: AnyRules, table: Table, audience: Audience, decisions: Sequence[Decision]
) -> Iterator[bytes]:
    """Only who is waited for. That an enemy is asked a question would say why it might be."""
    board, paused = table.fight.board, table.fight.paused
    known = observed_board(rules, board, audience).figures
    for decision in [each for each in decisions if not each.is_optional]:
        owner = decision.owner
        if owner == GM:
            shows = not paused or paused.actor == GM or paused.actor in known
        else:
            is_enemy = owner in known and not owns(board, audience, owner)
            shows = is_enemy and not isinstance(decision.source, Question)
        if shows:
            waiting = f"Waiting for {'the GM' if owner == GM else name_of(table, owner)}."
            yield _AS_DECISION(_asking(owner, table.seat_of(owner), waiting, paused is not None))


def decision_offers(rules: AnyRules, table: Table, decision: Decision) -> list[command_pb2.Offer]:
    whole = pb.View.FromString(_decision(rules, table, decision, with_offers=True))
    return list(whole.decisions[0].offers)


def _next_to_answer(table: Table, decisions: Sequence[Decision]) -> Decision | None:
    for decision in decisions:
        if not table.played_by_bot(decision.owner):
            return decision
    return decisions[0] if decisions else None


def _decision(rules: AnyRules, table: Table, decision: Decision, with_offers: bool) -> bytes:
    owner, question = decision.owner, question_text(rules, table, decision)
    name = decision.id.encode()
    answers, what = _AS_DECISION_ID(name), answering(table, decision.id)
    parts = [
        _AS_ID(name),
        _asking(owner, table.seat_of(owner), question, table.fight.paused is not None),
        _AS_DEFAULT(answers + _command(rules, what, _pack(decision.default))),
    ]
    if decision.is_optional:
        parts.append(_OPTIONAL)
    if with_offers:
        for offer in offers(rules, table, decision):
            parts += (_offer(rules, what, _pack(offer), len(answers)), answers)
    else:
        parts.append(_OFFERS_OMITTED)
    return _AS_DECISION(b"".join(parts))


@lru_cache(maxsize=_PARTS_KEPT)
def _asking(owner: Id, seat: str, question: str, interrupts: bool) -> bytes:
    part = command_pb2.Decision(owner=owner, seat=seat, question=question, interrupts=interrupts)
    return part.SerializeToString()


@lru_cache(maxsize=_PARTS_KEPT)
def _offer(rules: AnyRules, what: Answering, packed: bytes, id_bytes: int) -> bytes:
    """All but its last `id_bytes`, in which its command is to name a decision."""
    (offer,) = commands.offers([msgspec.msgpack.decode(packed, type=Offer)], forms_for(rules, what))
    command = offer.command.SerializeToString() + bytes(id_bytes)
    offer.ClearField("command")
    return _AS_OFFER(offer.SerializeToString() + _AS_COMMAND(command))[:-id_bytes]


@lru_cache(maxsize=_PARTS_KEPT)
def _command(rules: AnyRules, what: Answering, packed: bytes) -> bytes:
    plain = msgspec.msgpack.decode(packed, type=Command)
    return commands.command(plain, "", forms_for(rules, what)).SerializeToString()
