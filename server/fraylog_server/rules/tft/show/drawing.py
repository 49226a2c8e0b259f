"""The fight as a picture, and as facts for a case file."""

from fractions import Fraction
from functools import lru_cache
from typing import Any

from ....engine.drawing import Drawing, GroundItem, Link, Stat, Token
from ....engine.values import Id
from ....kit.hexes import HEADINGS
from ....kit.traits import Effect, effect_text
from ..board import Board, Body, Figure, Hold
from ..catalog import Nature
from ..counting import counted
from ..grappling.holds import holds_by
from ..magic.in_force import castings_on, spell_of
from ..sight import SIGHT
from ..spell import spell_title
from ..stats import adj_dx, iq, ma
from ..trait import TRAIT_LABELS, Trait
from .facts import FigureFacts, figure_facts
from .magic import spell_tags, spells_text, upkeep_text


def draw(board: Board) -> Drawing:
    return Drawing(
        "Exploring" if board.exploring else f"Turn {board.turn}: {_caption(board)}",
        board.roster,
        tuple([Link(hold.by, hold.on, _grip(hold)) for hold in board.holds]),
        tuple([GroundItem(each.item, each.at) for each in board.ground]),
    )


def _caption(board: Board) -> str:
    if board.phase == "movement":
        return f"{board.side} to move" if board.side else "before movement"
    if board.phase == "actions":
        return f"{actor.name} acts" if (actor := board.figures.get(board.actor)) else "actions"
    return "forced retreats" if board.phase == "retreats" else "initiative"


def _grip(hold: Hold) -> str:
    verb = "has a developed hold on" if hold.developed else "holds"
    return {"body": verb, "leg": f"{verb} a leg of"}.get(hold.part, f"{verb} the {hold.part} of")


def token(board: Board, figure: Figure) -> Token:
    facts = figure_facts(board, figure)
    tags = tuple([each.replace("-", " ") for each in facts.conditions]) + (facts.effects or ())
    lasting = facts.but(moved=False, acted=False, hexes_moved=None, facing="n")
    light = SIGHT.light_of(board, figure)
    sheet = _sheet(lasting, figure.body, board.nature_of(figure), figure.effects, light)
    if board.magic:
        tags += spell_tags(board, figure)
        spells = {"Magic": spells_text(board, figure), "Upkeep": upkeep_text(board, figure)}
        sheet += tuple([Stat(label, text) for label, text in spells.items() if text])
    return Token(
        figure.id,
        figure.name,
        figure.side,
        figure.cells,
        "flying" if figure.flying else figure.posture,
        not figure.conscious,
        HEADINGS[figure.facing],
        (facts.st, facts.full_st),
        sheet,
        tags if figure.active else (figure.status, *tags),
        facts,
    )


@lru_cache(maxsize=4096)
def _sheet(
    facts: FigureFacts, body: Body, nature: Nature, effects: tuple[Effect[Trait], ...], light: int
) -> tuple[Stat, ...]:
    """Give it the facts without those that change in every turn, so that it is seldom made."""
    dx, stops = facts.adj_dx, facts.armor_stops
    stats = {
        "ST": f"{facts.st} of {facts.full_st}",
        "adjDX": str(dx) if dx == facts.dx else f"{dx} (DX {facts.dx})",
        "MA": str(facts.ma),
        "IQ": str(facts.iq),
        "People": facts.people,
        "Ready": ", ".join(facts.ready),
        "Attack": body.attack and f"{body.attack} {body.damage}",
        "Breath": nature.breath and f"{nature.breath}, for {nature.breath_cost} fatigue",
        "Tail": "sweeps its rear hexes" * nature.tail,
        "Armor": f"{facts.armor or 'natural'}, stops {stops}" if facts.armor or stops else "",
        "Carried": ", ".join(facts.carried),
        "Talents": ", ".join(facts.talents),
        "Spells": ", ".join(map(spell_title, facts.spells or ())),
        "Mana": str(facts.mana or ""),
        "Size": str(Fraction(*facts.size)) if facts.size else "",
        "Light": counted(light, "hex", "hexes") if light else "",
        "Fatigue": str(facts.fatigue or ""),
        "Effects": "; ".join([effect_text(each, TRAIT_LABELS) for each in effects]),
        "Notes": facts.notes,
    }
    return tuple([Stat(label, value) for label, value in stats.items() if value])


def ties(board: Board) -> dict[Id, list[object]]:
    """The turn, for a figure in a state that passes with time, and its spells and holds."""
    turn = board.turn
    found: dict[Id, list[object]] = {
        each.id: [turn]
        for each in board.figures.values()
        if each.shocked_until >= turn
        or each.floored_until >= turn
        or each.off_balance_until >= turn
    }
    for casting in board.magic:
        shaded = board.occupants if casting.terrain == "shadow" else {}
        inside = [each.id for cell in casting.cells for each in shaded.get(cell, ())]
        for who in (casting.subject, casting.caster, *inside):
            found.setdefault(who, []).append((casting, turn))
    for hold in board.holds:
        found.setdefault(hold.by, []).append(hold)
        found.setdefault(hold.on, []).append((hold, board.figures[hold.by].body.size))
    return found


def report(board: Board, figure: Figure) -> dict[str, Any]:
    spells = dict.fromkeys(
        [c.spell for c in castings_on(board, figure) if not spell_of(board, c).makes]
    )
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
        "iq": iq(board, figure),
        "flying": figure.flying,
        "wounds": figure.wounds,
        "fatigue": figure.fatigue,
        "talents": figure.talents,
        "mana": figure.mana,
        "effects": [*[each.name for each in figure.effects], *spells],
    }
