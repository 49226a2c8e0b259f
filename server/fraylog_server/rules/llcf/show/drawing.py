"""The board as a drawing, and the kit for setting one up."""

from functools import lru_cache

from ....engine.drawing import Drawing, GroundItem, Kit, Link, Map, Preset, Stat, Terrain, Token
from ....engine.values import Id
from ....kit import squares
from ..board import Board, Figure, TerrainMap
from ..luck import BEST_FACE
from ..setup.scenario import PRESETS
from .facts import FigureFacts, figure_facts


def draw_map(grid: TerrainMap) -> Map:
    return squares.draw_map(
        grid,
        Terrain("difficult", "Difficult ground", "rough", grid.difficult),
        Terrain("obscured", "Fog, smoke or darkness", "mist", grid.obscured),
        Terrain("shrouded", "Light foliage", "foliage", grid.shrouded),
        Terrain("half_cover", "Waist-high wall", "low-wall", edges=grid.half_cover),
        Terrain("full_cover", "Chest-high wall", "high-wall", edges=grid.full_cover),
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
    return _token(drawn, figure_facts(board, drawn), _stamina(board))


def kit() -> Kit:
    presets = [
        Preset(name.capitalize(), each["summary"], each["keys"]) for name, each in PRESETS.items()
    ]
    return Kit(draw_map(TerrainMap()), tuple(presets))


def _caption(board: Board) -> str:
    if len({each.side for each in board.figures.values() if not each.out}) < 2:
        return f"Round {board.turn}: the fight is over"
    if board.actor:
        return f"Round {board.turn}: {board.figures[board.actor].name}'s turn"
    return f"Round {board.turn}: {board.side} to act" if board.side else "Rolling for initiative"


def _stamina(board: Board) -> int:
    """How many hits from a plain weapon put a plain figure out, whatever it rolls."""
    return max(1, BEST_FACE + 2 - board.core.harm_threshold)


@lru_cache(maxsize=4096)
def _token(figure: Figure, facts: FigureFacts, stamina: int) -> Token:
    stats = {
        "Defense": str(facts.defense),
        "Injuries": str(figure.injuries),
        "Fatigue": str(figure.fatigue),
        "Luck": str(figure.luck or ""),
        "Speed": f"{figure.speed} feet",
        "In hand": ", ".join(figure.ready) or "nothing",
        "Carried": ", ".join(figure.carried),
        "Armor": figure.armor or "",
        "Aptitudes": ", ".join(figure.aptitudes),
    }
    tags = {
        "dominant": figure.holding,
        "subordinate": figure.held_by,
        "owes a move action": "move" in figure.owed,
        "owes a main action": "main" in figure.owed,
        "free attack used": figure.struck,
    }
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
