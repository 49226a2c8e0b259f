"""The map, and the view of a table."""

from collections import defaultdict

from fraylog.v1 import command_pb2
from fraylog.v1 import view_pb2 as pb

from ...engine.automatic import deadline_ms
from ...engine.decisions import offers, open_decisions, question_text
from ...engine.drawing import Map, Token
from ...engine.ruleset import AnyRules
from ...engine.table import Table
from . import commands
from .commands import cell

ROLES = {"gm": pb.ROLE_GM, "player": pb.ROLE_PLAYER, "spectator": pb.ROLE_SPECTATOR}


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
    fight, seating = table.fight, table.seating
    drawing = rules.draw(fight.board)
    return pb.View(
        caption=drawing.caption,
        turn=fight.board.turn,
        tokens=map(_token, drawing.tokens),
        links=[pb.Link(by=each.by, on=each.on, label=each.label) for each in drawing.links],
        items=[pb.GroundItem(item=each.item, at=cell(each.at)) for each in drawing.items],
        decisions=_decisions(rules, table) if with_decisions else (),
        result=pb.Result(winner=fight.ended.winner) if fight.ended else None,
        seats=_seats(table),
        orders=[
            pb.StandingOrder(figure=figure, topic=topic, order=order)
            for figure, orders in seating.orders.items()
            for topic, order in orders.items()
        ],
        time_limit_seconds=seating.time_limit_seconds,
        deadline_ms=deadline_ms(table) or 0,
        take_back_seat=table.pace.undo_seat or "",
    )


def _token(token: Token) -> pb.Token:
    health, full_health = token.health or (0, 0)
    return pb.Token(
        id=token.id,
        name=token.name,
        side=token.side,
        cells=map(cell, token.cells),
        heading=token.heading,
        posture=token.posture,
        out=token.out,
        health=health,
        full_health=full_health,
        stats=[pb.Stat(label=stat.label, value=stat.value) for stat in token.stats],
        tags=token.tags,
    )


def _decisions(rules: AnyRules, table: Table) -> list[command_pb2.Decision]:
    return [
        command_pb2.Decision(
            id=decision.id,
            owner=decision.owner,
            seat=table.seat_of(decision.owner),
            question=question_text(rules, table, decision),
            offers=commands.offers(offers(rules, table, decision), decision.id),
            default_command=commands.command(decision.default, decision.id),
            interrupts=table.fight.paused is not None,
        )
        for decision in open_decisions(rules, table)
    ]


def _seats(table: Table) -> list[pb.Seat]:
    figures = defaultdict(list)
    for figure in table.fight.board.figures:
        figures[table.seat_of(figure)].append(figure)
    return [
        pb.Seat(
            name=name,
            role=ROLES[seat.role],
            figures=figures[name],
            bot=seat.bot,
            hand_dice=seat.hand_dice,
        )
        for name, seat in table.seating.seats.items()
    ]
