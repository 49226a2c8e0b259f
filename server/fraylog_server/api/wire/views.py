"""The map, and the view of a table."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import msgspec

from fraylog.v1 import command_pb2
from fraylog.v1 import view_pb2 as pb

from ...engine.drawing import Drawing, GroundItem, Link, Map, Token
from ...engine.offers import Offer
from ...engine.referee.automatic import deadline_ms
from ...engine.referee.decisions import Decision, offers, open_decisions, question_text
from ...engine.ruleset import AnyRules
from ...engine.table import Seating, Table
from ...engine.values import Board, Command, Figure, Id
from . import commands
from .commands import cell
from .joining import field
from .meanings import Answering, answering, forms_for

ROLES = {"gm": pb.ROLE_GM, "player": pb.ROLE_PLAYER, "spectator": pb.ROLE_SPECTATOR}
_PARTS_KEPT = 8192
_AS_DECISION = field(pb.View.DECISIONS_FIELD_NUMBER)
_AS_ID = field(command_pb2.Decision.ID_FIELD_NUMBER)
_AS_OFFER = field(command_pb2.Decision.OFFERS_FIELD_NUMBER)
_AS_DEFAULT = field(command_pb2.Decision.DEFAULT_COMMAND_FIELD_NUMBER)
_AS_COMMAND = field(command_pb2.Offer.COMMAND_FIELD_NUMBER)
_AS_DECISION_ID = field(command_pb2.Command.DECISION_ID_FIELD_NUMBER)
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
    return pb.View.FromString(ViewWriter(rules).view(table, with_decisions=with_decisions))


class ViewWriter:
    """Serializes views. Most of a view is as it was in the last one, and is not drawn again."""

    def __init__(self, rules: AnyRules) -> None:
        self.rules = rules
        self._setting: object = None
        self._tokens: dict[Id, tuple[Figure, bytes]] = {}
        self._seated: tuple[Seating, list[tuple[Id, str]]] | None = None
        self._seats = b""

    def view(self, table: Table, *, with_decisions: bool = True) -> bytes:
        rules, board = self.rules, table.fight.board
        drawing = rules.draw(board)
        parts = [_overview(table, drawing), *self._tokens_of(board, drawing.figures)]
        seated = (table.seating, [(each, board.figures[each].side) for each in drawing.figures])
        if seated != self._seated:
            self._seated, self._seats = seated, _seats(*seated)
        parts.append(self._seats)
        if with_decisions:
            parts += [_decision(rules, table, each) for each in open_decisions(rules, table)]
        return b"".join(parts)

    def _tokens_of(self, board: Board, figures: Sequence[Id]) -> list[bytes]:
        setting = self.rules.token_setting(board)
        if setting != self._setting:
            self._setting, self._tokens = setting, {}
        parts = []
        for each in figures:
            figure, drawn = board.figures[each], self._tokens.get(each)
            if drawn is None or drawn[0] is not figure:
                drawn = self._tokens[each] = (figure, _token(self.rules.token(board, each)))
            parts.append(drawn[1])
        return parts


def _overview(table: Table, drawing: Drawing) -> bytes:
    fight = table.fight
    part = pb.View(
        caption=drawing.caption,
        turn=fight.board.turn,
        deadline_ms=deadline_ms(table) or 0,
        take_back_seat=table.activity.undo_seat or "",
        result=pb.Result(winner=fight.ended.winner) if fight.ended else None,
    )
    return b"".join([part.SerializeToString(), *map(_prop, drawing.links + drawing.items)])


def _decision(rules: AnyRules, table: Table, decision: Decision) -> bytes:
    owner, question = decision.owner, question_text(rules, table, decision)
    name = decision.id.encode()
    answers, what = _AS_DECISION_ID(name), answering(table, decision.id)
    parts = [
        _AS_ID(name),
        _asking(owner, table.seat_of(owner), question, table.fight.paused is not None),
        _AS_DEFAULT(answers + _command(rules, what, _pack(decision.default))),
    ]
    for offer in offers(rules, table, decision):
        command, rest = _offer(rules, what, _pack(offer))
        parts.append(_AS_OFFER(_AS_COMMAND(answers + command) + rest))
    return _AS_DECISION(b"".join(parts))


@lru_cache(maxsize=_PARTS_KEPT)
def _asking(owner: Id, seat: str, question: str, interrupts: bool) -> bytes:
    part = command_pb2.Decision(owner=owner, seat=seat, question=question, interrupts=interrupts)
    return part.SerializeToString()


@lru_cache(maxsize=_PARTS_KEPT)
def _prop(prop: Link | GroundItem) -> bytes:
    part = pb.View()
    if isinstance(prop, Link):
        part.links.add(by=prop.by, on=prop.on, label=prop.label)
    else:
        part.items.add(item=prop.item, at=cell(prop.at))
    return part.SerializeToString()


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
def _offer(rules: AnyRules, what: Answering, packed: bytes) -> tuple[bytes, bytes]:
    """Its command, which has yet to name a decision, and the rest of it."""
    (offer,) = commands.offers([msgspec.msgpack.decode(packed, type=Offer)], forms_for(rules, what))
    command = offer.command.SerializeToString()
    offer.ClearField("command")
    return command, offer.SerializeToString()


@lru_cache(maxsize=_PARTS_KEPT)
def _command(rules: AnyRules, what: Answering, packed: bytes) -> bytes:
    plain = msgspec.msgpack.decode(packed, type=Command)
    return commands.command(plain, "", forms_for(rules, what)).SerializeToString()


def _seats(seating: Seating, sides: Sequence[tuple[Id, str]]) -> bytes:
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
