"""The view of a table."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TypeAlias

from msgspec.structs import astuple

from fraylog.v1 import view_pb2 as pb

from ...engine.drawing import Drawing, GroundItem, Link, Map
from ...engine.fight import Chapter
from ...engine.log.audiences import (
    Viewer,
    observed_board,
    observed_table,
    owns,
    unknown_sides,
    withholds_sheet,
)
from ...engine.referee.automatic import standing_orders
from ...engine.referee.clock import deadline_ms
from ...engine.ruleset import AnyRules
from ...engine.sight import Audience
from ...engine.table import Seat, Seating, Table
from ...engine.values import Board, Id
from .commands import cell
from .decisions import serialized_decisions
from .joining import field
from .maps import serialized_fog, serialized_map
from .tokens import TokenWriter

ROLES = {"gm": pb.ROLE_GM, "player": pb.ROLE_PLAYER, "spectator": pb.ROLE_SPECTATOR}
Keepers: TypeAlias = Sequence[tuple[Id, str]]
"""Figures, each with the seat that decides for it."""

_PARTS_KEPT = 8192
_AUDIENCES_KEPT = 16
_AS_MAP = field(pb.View.MAP_FIELD_NUMBER)
_AS_FOG = field(pb.View.FOG_FIELD_NUMBER)


def view(
    rules: AnyRules, table: Table, viewer: Viewer | None = None, *, with_decisions: bool = True
) -> pb.View:
    return pb.View.FromString(ViewWriter(rules).view(table, viewer, with_decisions=with_decisions))


class ViewWriter:
    """Serializes views. Most of a view is as it was in the last one, and is not drawn again."""

    def __init__(self, rules: AnyRules) -> None:
        self.rules = rules
        self._lasting: dict[Audience | None, _LastingParts] = {}

    def view(
        self,
        table: Table,
        viewer: Viewer | None = None,
        *,
        with_decisions: bool = True,
        all_offers: bool = True,
    ) -> bytes:
        rules, audience = self.rules, viewer.audience if viewer else None
        known = observed_table(rules, table, audience) if audience else table
        board, lasting = known.fight.board, self._lasting_for(audience)
        drawing = rules.draw(board)
        if audience and _names_any(drawing.caption, unknown_sides(rules, table, audience)):
            drawing = drawing.but(caption="Out of sight")
        parts = [overview(rules, table, drawing, viewer).SerializeToString()]
        parts += map(prop, drawing.links + drawing.items)
        parts += lasting.tokens(table.fight.board, board, drawing.figures)
        parts.append(lasting.seats(*seated(rules, table, drawing.figures, audience)))
        if audience or has_own_map(rules, table):
            parts.append(lasting.map(rules.draw_map(board)))
        if audience:
            parts.append(lasting.fog(table.fight.board, audience))
        if with_decisions:
            parts += serialized_decisions(rules, table, audience, all_offers)
        return b"".join(parts)

    def _lasting_for(self, audience: Audience | None) -> "_LastingParts":
        if audience not in self._lasting:
            if len(self._lasting) > _AUDIENCES_KEPT:
                self._lasting.clear()
            self._lasting[audience] = _LastingParts(self.rules, audience)
        return self._lasting[audience]


class _LastingParts:
    """What one audience was last sent."""

    def __init__(self, rules: AnyRules, audience: Audience | None) -> None:
        self._rules = rules
        self._audience = audience
        self._tokens = TokenWriter(rules)
        self._outward_tokens = TokenWriter(rules, outward=True)
        self._latest: dict[str, tuple[object, bytes]] = {}

    def tokens(self, board: Board, known: Board, shown: Sequence[Id]) -> list[bytes]:
        """An enemy's condition comes from its true sheet, but it must name nobody unknown."""
        audience = self._audience
        enemies = (
            [who for who in shown if withholds_sheet(board, audience, who)] if audience else []
        )
        if not (audience and enemies):
            return self._tokens.write(known, shown)
        undisguised = observed_board(self._rules, board, audience.but(reads_sheets=True))
        tokens = dict(zip(enemies, self._outward_tokens.write(undisguised, enemies), strict=True))
        others = [who for who in shown if who not in tokens]
        tokens |= zip(others, self._tokens.write(known, others), strict=True)
        return [tokens[who] for who in shown]

    def seats(self, seating: Seating, keepers: Keepers) -> bytes:
        return self._kept("seats", _seats, seating, keepers)

    def map(self, plain: Map) -> bytes:
        return self._kept("map", lambda plain: _AS_MAP(serialized_map(plain)), plain)

    def fog(self, board: Board, audience: Audience) -> bytes:
        if (in_sight := self._rules.sight.in_sight(board, audience)) is None:
            return b""
        known = self._rules.sight.known_cells(board, audience)
        return self._kept("fog", lambda *cells: _AS_FOG(serialized_fog(*cells)), in_sight, known)

    def _kept(self, part: str, serialize: Callable[..., bytes], *of: object) -> bytes:
        latest = self._latest.get(part)
        if latest is None or latest[0] != of:
            latest = self._latest[part] = (of, serialize(*of))
        return latest[1]


def has_own_map(rules: AnyRules, table: Table) -> bool:
    """Whether the map may differ from that of record 0."""
    return table.fight.chapter is not None or rules.map_varies(table.fight.board)


def chapter(plain: Chapter) -> pb.Chapter:
    number, title, about, first = astuple(plain)
    return pb.Chapter(number=number, title=title, about=about, first_seq=first)


def _names_any(text: str, names: Iterable[str]) -> bool:
    return any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) for name in names)


def seated(
    rules: AnyRules, table: Table, shown: Sequence[Id], audience: Audience | None = None
) -> tuple[Seating, Keepers]:
    """The seating, with the standing orders in force that the audience may know."""
    seating, orders = table.seating, standing_orders(rules, table)
    if audience:
        board = table.fight.board
        orders = {who: each for who, each in orders.items() if owns(board, audience, who)}
    keepers = [(each, table.seat_of(each)) for each in shown]
    return seating if orders is seating.orders else seating.but(orders=orders), keepers


def overview(
    rules: AnyRules, table: Table, drawing: Drawing, viewer: Viewer | None = None
) -> pb.View:
    fight, undo_seat = table.fight, table.activity.undo_seat or ""
    return pb.View(
        caption=drawing.caption,
        turn=fight.board.turn,
        deadline_ms=deadline_ms(rules, table) or 0,
        clock_paused=table.clock.paused_ms is not None,
        sharing_forbidden=not table.seating.sharing,
        take_back_seat="" if viewer and viewer.seat != undo_seat else undo_seat,
        result=pb.Result(winner=fight.ended.winner) if fight.ended else None,
        chapter=chapter(fight.chapter) if fight.chapter else None,
        exploring=rules.is_exploring(fight.board) and not fight.ended,
    )


@lru_cache(maxsize=_PARTS_KEPT)
def prop(plain: Link | GroundItem) -> bytes:
    part = pb.View()
    if isinstance(plain, Link):
        part.links.add(by=plain.by, on=plain.on, label=plain.label)
    else:
        part.items.add(item=plain.item, at=cell(plain.at))
    return part.SerializeToString()


def figures_by_seat(keepers: Keepers) -> dict[str, list[Id]]:
    figures = defaultdict(list)
    for figure, keeper in keepers:
        figures[keeper].append(figure)
    return figures


def seat(name: str, plain: Seat, figures: Sequence[Id]) -> pb.Seat:
    role = ROLES[plain.role]
    return pb.Seat(
        name=name,
        role=role,
        figures=figures,
        bot=plain.bot,
        hand_dice=plain.hand_dice,
        label=plain.label,
    )


def _seats(seating: Seating, keepers: Keepers) -> bytes:
    figures = figures_by_seat(keepers)
    return pb.View(
        seats=[seat(name, plain, figures[name]) for name, plain in seating.seats.items()],
        orders=[
            pb.StandingOrder(figure=figure, topic=topic, order=order)
            for figure, orders in seating.orders.items()
            for topic, order in orders.items()
        ],
        time_limit_seconds=seating.time_limit_seconds,
    ).SerializeToString()
