"""The board as a drawing, and the kit for setting one up."""

from functools import lru_cache

from ....engine.drawing import Drawing, GroundItem, Kit, Link, Map, Preset, Stat, Terrain, Token
from ....engine.values import Cell, Id
from ....kit import squares
from ....kit.traits import effect_text, trait_text
from ..board import Board, Figure, TerrainMap
from ..setup.forms import FIGURE_FIELDS, SCENARIO_FIELDS
from ..setup.scenario import PRESETS
from ..sight import stamina
from .facts import FigureFacts, figure_facts


def draw_map(grid: TerrainMap, unlit: tuple[Cell, ...] = ()) -> Map:
    return squares.draw_map(
        grid,
        Terrain("difficult", "Difficult ground", "rough", grid.difficult),
        Terrain("obscured", "Fog, smoke or darkness", "mist", grid.obscured),
        Terrain("shrouded", "Light foliage", "foliage", grid.shrouded),
        Terrain("half_cover", "Waist-high wall", "low-wall", edges=grid.half_cover),
        Terrain("full_cover", "Chest-high wall", "high-wall", edges=grid.full_cover),
        dark=unlit,
    )


def draw(board: Board) -> Drawing:
    figures = board.everyone()
    return Drawing(
        _caption(board),
        tuple([each.id for each in figures]),
        tuple([Link(each.id, each.holding, "holds") for each in figures if each.holding]),
        tuple([GroundItem(each.item, each.at) for each in board.ground]),
    )


def token(board: Board, figure: Id) -> Token:
    drawn = board.figures[figure]
    talents = ", ".join([_talent_text(board, each) for each in drawn.talents])
    return _token(drawn, figure_facts(board, drawn), stamina(board), talents)


def kit() -> Kit:
    presets = [
        Preset(name.capitalize(), each["summary"], each["keys"]) for name, each in PRESETS.items()
    ]
    return Kit(draw_map(TerrainMap()), tuple(presets), {}, FIGURE_FIELDS, SCENARIO_FIELDS)


def _caption(board: Board) -> str:
    if board.exploring:
        return "Exploring"
    if board.is_decided:
        return f"Round {board.turn}: the fight is over"
    if board.actor:
        return f"Round {board.turn}: {board.figures[board.actor].name}'s turn"
    return f"Round {board.turn}: {board.side} to act" if board.side else "Rolling for initiative"


def _talent_text(board: Board, name: str) -> str:
    does = trait_text(board.catalog.talents[name])
    return f"{name} ({does})" if does else name


@lru_cache(maxsize=4096)
def _token(figure: Figure, facts: FigureFacts, stamina: int, talents: str) -> Token:
    stats = {
        "Defense": str(facts.defense),
        "Injuries": str(figure.injuries),
        "Fatigue": str(figure.fatigue),
        "Luck": str(figure.luck or ""),
        "Speed": f"{facts.speed_feet} feet",
        "Light": f"{figure.light} squares" if figure.light else "",
        "In hand": ", ".join(figure.ready) or "nothing",
        "Carried": ", ".join(figure.carried),
        "Armor": figure.armor or "",
        "Aptitudes": ", ".join(figure.aptitudes),
        "Talents": talents,
        "Effects": ", ".join([effect_text(each, turn="round") for each in figure.effects]),
        "Notes": figure.notes,
    }
    tags = {
        "dominant": figure.holding,
        "subordinate": figure.held_by,
        "owes a move action": "move" in figure.owed,
        "owes a main action": "main" in figure.owed,
        "free attack used": figure.struck,
    } | dict.fromkeys(facts.effects, True)
    left = 0 if figure.out else max(1, stamina - max(figure.injuries, figure.fatigue))
    return Token(
        figure.id,
        figure.name,
        figure.side,
        (figure.at,),
        figure.posture,
        figure.out,
        health=(left, stamina),
        stats=tuple([Stat(label, value) for label, value in stats.items() if value]),
        tags=() if figure.out else tuple([tag for tag, applies in tags.items() if applies]),
        facts=facts,
    )
