"""The fight as a picture, and as facts for a case file."""

from collections.abc import Iterator
from typing import Any

from ....engine.drawing import Drawing, GroundItem, Link, Stat, Token
from ....kit.hexes import HEADINGS
from ..board import Board, Figure, Hold
from ..combat.shock import in_shock
from ..combat.weapons import armor_stops
from ..grappling.holds import holds_by, size_of
from ..stats import adj_dx, ma


def draw(board: Board) -> Drawing:
    return Drawing(
        f"Turn {board.turn}: {_caption(board)}",
        board.roster,
        tuple([Link(hold.by, hold.on, _grip(hold)) for hold in board.holds]),
        tuple([GroundItem(each.item, each.at) for each in board.ground]),
    )


def _caption(board: Board) -> str:
    if board.phase == "movement":
        return f"{board.side} to move" if board.side else "movement"
    if board.phase == "actions":
        return f"{actor.name} acts" if (actor := board.figures.get(board.actor)) else "actions"
    return "forced retreats" if board.phase == "retreats" else "initiative"


def _grip(hold: Hold) -> str:
    verb = "has a developed hold on" if hold.developed else "holds"
    return {"body": verb, "leg": f"{verb} a leg of"}.get(hold.part, f"{verb} the {hold.part} of")


def token(board: Board, figure: Figure) -> Token:
    return Token(
        figure.id,
        figure.name,
        figure.side,
        figure.cells,
        "flying" if figure.flying else figure.posture,
        not figure.conscious,
        HEADINGS[figure.facing],
        (figure.current_st, figure.st),
        _sheet(board, figure),
        tuple(_conditions(board, figure)),
    )


def _sheet(board: Board, figure: Figure) -> tuple[Stat, ...]:
    body, dx, stops = figure.body, adj_dx(board, figure), armor_stops(board, figure)
    stats = {
        "ST": f"{figure.current_st} of {figure.st}",
        "adjDX": str(dx) if dx == figure.dx else f"{dx} (DX {figure.dx})",
        "MA": str(ma(board, figure)),
        "Ready": ", ".join(filter(None, figure.ready)),
        "Attack": body.attack and f"{body.attack} {body.damage}",
        "Armor": f"{figure.armor or 'natural'}, stops {stops}" if figure.armor or stops else "",
        "Carried": ", ".join(figure.carried),
        "Talents": ", ".join(figure.talents),
        "Size": "" if body.size == (1, 1) else str(size_of(figure)),
        "Fatigue": str(figure.fatigue or ""),
    }
    return tuple([Stat(label, value) for label, value in stats.items() if value])


def _conditions(board: Board, figure: Figure) -> Iterator[str]:
    if not figure.active:
        yield figure.status
    if not figure.conscious:
        return
    turn = figure.turn
    if turn.guard:
        yield "defending" if turn.guard == "defend" else "dodging"
    if in_shock(board, figure):
        yield "in shock"
    if figure.floored_until >= board.turn:
        yield "knocked down"
    if figure.off_balance_until >= board.turn:
        yield "off balance"
    if turn.rising:
        yield "getting up"
    if turn.stooping:
        yield "picking up"
    if figure.reloading:
        yield "reloading"


def report(board: Board, figure: Figure) -> dict[str, Any]:
    return {
        "at": figure.at,
        "facing": figure.facing,
        "posture": figure.posture,
        "status": figure.status,
        "ready": figure.in_hand,
        "carried": figure.carried,
        "holding": list(dict.fromkeys(hold.on for hold in holds_by(board, figure))),
        "st": figure.current_st,
        "adj_dx": adj_dx(board, figure),
        "ma": ma(board, figure),
        "flying": figure.flying,
        "wounds": figure.wounds,
        "fatigue": figure.fatigue,
        "talents": figure.talents,
    }
