"""The map, and the view of a table."""

from collections import defaultdict
from functools import lru_cache

import msgspec

from fraylog.v1 import command_pb2
from fraylog.v1 import view_pb2 as pb

from ...engine.automatic import deadline_ms
from ...engine.decisions import Decision, offers, open_decisions, question_text
from ...engine.drawing import Map, Token
from ...engine.offers import Offer
from ...engine.ruleset import AnyRules
from ...engine.table import Seating, Table
from ...engine.values import Command, Id
from . import commands
from .commands import cell

ROLES = {"gm": pb.ROLE_GM, "player": pb.ROLE_PLAYER, "spectator": pb.ROLE_SPECTATOR}
_PARTS_KEPT = 8192
_SEATINGS_KEPT = 256
# A Struct that holds a dict cannot be hashed, so its bytes are its key.
_pack = msgspec.msgpack.Encoder().encode


def ground(plain: Map) -> pb.Map:
    return pb.Map(
        grid=pb.GRID_HEX if plain.grid == "hex" else pb.GRID_SQUARE,
        radius=plain.radius,
        width=plain.width,
        height=plain.height,
        terrain=[
            pb.Terrain(
                key=each.key,
                label=each.label,
                look=each.look,
                cells=map(cell, each.cells),
                edges=[pb.Edge(a=cell(a), b=cell(b)) for a, b in each.edges],
            )
            for each in plain.terrain
        ],
    )


def view(rules: AnyRules, table: Table, *, with_decisions: bool = True) -> pb.View:
    message = pb.View()
    fill_view(message, rules, table, with_decisions=with_decisions)
    return message


def fill_view(message: pb.View, rules: AnyRules, table: Table, *, with_decisions: bool) -> None:
    """Most of a view is the same as in the last one, so its parts are kept serialized. Protobuf
    reads serialized messages, joined, as one message with all their fields."""
    fight, seating = table.fight, table.seating
    drawing = rules.draw(fight.board)
    sides = tuple([(token.id, token.side) for token in drawing.tokens])
    message.MergeFromString(
        b"".join([*map(_token, drawing.tokens), _seating(_pack(seating), sides)])
    )
    message.caption = drawing.caption
    message.turn = fight.board.turn
    message.deadline_ms = deadline_ms(table) or 0
    message.take_back_seat = table.pace.undo_seat or ""
    for link in drawing.links:
        message.links.add(by=link.by, on=link.on, label=link.label)
    for item in drawing.items:
        message.items.add(item=item.item, at=cell(item.at))
    if fight.ended:
        message.result.CopyFrom(pb.Result(winner=fight.ended.winner))
    for decision in open_decisions(rules, table) if with_decisions else ():
        _fill_decision(message.decisions.add(), rules, table, decision)


def _fill_decision(
    message: command_pb2.Decision, rules: AnyRules, table: Table, decision: Decision
) -> None:
    parts = [_offer(_pack(offer)) for offer in offers(rules, table, decision)]
    message.MergeFromString(b"".join([*parts, _default(_pack(decision.default))]))
    message.id = message.default_command.decision_id = decision.id
    message.owner = decision.owner
    message.seat = table.seat_of(decision.owner)
    message.question = question_text(rules, table, decision)
    message.interrupts = table.fight.paused is not None
    for offer in message.offers:
        offer.command.decision_id = decision.id


@lru_cache(maxsize=_PARTS_KEPT)
def _token(token: Token) -> bytes:
    health, full_health = token.health or (0, 0)
    part = pb.View()
    message = part.tokens.add(
        id=token.id,
        name=token.name,
        side=token.side,
        heading=token.heading,
        posture=token.posture,
        out=token.out,
        health=health,
        full_health=full_health,
        tags=token.tags,
    )
    for x, y in token.cells:
        message.cells.add(x=x, y=y)
    for stat in token.stats:
        message.stats.add(label=stat.label, value=stat.value)
    return part.SerializeToString()


@lru_cache(maxsize=_PARTS_KEPT)
def _offer(packed: bytes) -> bytes:
    offer = msgspec.msgpack.decode(packed, type=Offer)
    return command_pb2.Decision(offers=commands.offers([offer])).SerializeToString()


@lru_cache(maxsize=_PARTS_KEPT)
def _default(packed: bytes) -> bytes:
    command = commands.command(msgspec.msgpack.decode(packed, type=Command))
    return command_pb2.Decision(default_command=command).SerializeToString()


@lru_cache(maxsize=_SEATINGS_KEPT)
def _seating(packed: bytes, sides: tuple[tuple[Id, str], ...]) -> bytes:
    seating = msgspec.msgpack.decode(packed, type=Seating)
    figures = defaultdict(list)
    for figure, side in sides:
        figures[seating.seat_of(figure, side)].append(figure)
    return pb.View(
        seats=[
            pb.Seat(
                name=name,
                role=ROLES[seat.role],
                figures=figures[name],
                bot=seat.bot,
                hand_dice=seat.hand_dice,
            )
            for name, seat in seating.seats.items()
        ],
        orders=[
            pb.StandingOrder(figure=figure, topic=topic, order=order)
            for figure, orders in seating.orders.items()
            for topic, order in orders.items()
        ],
        time_limit_seconds=seating.time_limit_seconds,
    ).SerializeToString()
