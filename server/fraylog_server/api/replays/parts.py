"""A table's view as the parts that a replay stores. What has not changed is not made again."""

from collections.abc import Sequence
from functools import lru_cache

from fraylog.v1 import command_pb2
from fraylog.v1 import view_pb2 as pb

from ...engine.fight import Chapter
from ...engine.offers import Prompt
from ...engine.referee.decisions import Decision, open_decisions, question_text
from ...engine.ruleset import AnyRules
from ...engine.table import Seat, Seating, Table
from ...engine.values import Figure, Id
from ..wire import views
from ..wire.tokens import TokenWriter
from .map_parts import MapWriter

_PARTS_KEPT = 8192


class PartWriter:
    def __init__(self, rules: AnyRules) -> None:
        self._rules = rules
        self._tokens = TokenWriter(rules)
        self._map = MapWriter()
        self._seated: tuple[Seating, views.Keepers] | None = None
        self._seats: Sequence[bytes] = ()
        self._orders: Sequence[bytes] = ()
        self._setting: object = None
        self._texts: dict[Id, tuple[tuple[Prompt, Figure | None], str]] = {}

    def write(self, table: Table) -> tuple[pb.View, list[Sequence[bytes]]]:
        """What `ViewStore.add` takes."""
        board = table.fight.board
        drawing = self._rules.draw(board)
        rest = views.overview(self._rules, table, drawing)
        rest.time_limit_seconds = table.seating.time_limit_seconds
        self._seat(*views.seated(self._rules, table, drawing.figures))
        tokens = self._tokens.write(board, drawing.figures)
        links, items = (list(map(views.prop, each)) for each in (drawing.links, drawing.items))
        paused = table.fight.paused is not None
        decisions = [
            _decision(owner, table.seat_of(owner), text, paused, rest.exploring and not paused)
            for owner, text in self._questions(table)
        ]
        lists = [tokens, links, items, decisions, self._seats, self._orders]
        if views.has_own_map(self._rules, table):
            rest.ClearField("chapter")
            chapter = [_chapter(table.fight.chapter)] if table.fight.chapter else []
            lists.append([*chapter, *self._map.write(self._rules.draw_map(board))])
        return rest, lists

    def _seat(self, seating: Seating, keepers: views.Keepers) -> None:
        if (seating, keepers) != self._seated:
            self._seated, kept = (seating, keepers), views.figures_by_seat(keepers)
            self._seats = [
                part
                for name, seat in seating.seats.items()
                for part in (_seat(name, seat), *map(_seated_figure, kept[name]))
            ]
            self._orders = [
                _order(figure, topic, order)
                for figure, orders in seating.orders.items()
                for topic, order in orders.items()
            ]

    def _questions(self, table: Table) -> list[tuple[Id, str]]:
        """The owner and the text of each open decision."""
        rules, board = self._rules, table.fight.board
        if table.fight.ended or table.fight.question:
            return [(e.owner, question_text(rules, table, e)) for e in open_decisions(rules, table)]
        setting = rules.prompt_setting(board)
        if setting != self._setting:
            self._texts = {}
        self._setting, found = setting, []
        for prompt in rules.open_prompts(board):
            asked, known = (prompt, board.figures.get(prompt.owner)), self._texts.get(prompt.owner)
            if known is None or known[0] != asked:
                text = question_text(rules, table, Decision("", prompt))
                known = self._texts[prompt.owner] = (asked, text)
            found.append((prompt.owner, known[1]))
        return found


@lru_cache(maxsize=_PARTS_KEPT)
def _chapter(chapter: Chapter) -> bytes:
    return pb.View(chapter=views.chapter(chapter)).SerializeToString()


@lru_cache(maxsize=_PARTS_KEPT)
def _decision(owner: Id, seat: str, question: str, interrupts: bool, optional: bool) -> bytes:
    """Nobody answers it in a replay, so it has no id, offers or default."""
    part = command_pb2.Decision(
        owner=owner, seat=seat, question=question, interrupts=interrupts, optional=optional
    )
    return pb.View(decisions=[part]).SerializeToString()


@lru_cache(maxsize=_PARTS_KEPT)
def _seat(name: str, seat: Seat) -> bytes:
    return pb.View(seats=[views.seat(name, seat, ())]).SerializeToString()


@lru_cache(maxsize=_PARTS_KEPT)
def _seated_figure(figure: Id) -> bytes:
    return pb.View(seats=[pb.Seat(figures=[figure])]).SerializeToString()


@lru_cache(maxsize=_PARTS_KEPT)
def _order(figure: Id, topic: str, order: str) -> bytes:
    part = pb.StandingOrder(figure=figure, topic=topic, order=order)
    return pb.View(orders=[part]).SerializeToString()
