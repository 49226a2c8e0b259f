"""Spells on the map, on tokens and on sheets."""

from ....engine.drawing import Look, Terrain
from ....engine.values import Cell
from ....kit.traits import trait_text
from .. import spell
from ..board import Board, Figure
from ..casting import Casting
from ..counting import counted
from ..magic.in_force import castings_on, spell_of, trait_now
from ..trait import TRAIT_LABELS

_TERRAINS: dict[spell.Terrain, tuple[str, Look]] = {
    "slippery": ("Slippery floor", "slick"),
    "fire": ("Fire", "flames"),
    "wall": ("Created wall", "glow"),
    "rope": ("Rope", "cords"),
    "shadow": ("Shadow", "gloom"),
}


def spell_terrain(board: Board) -> tuple[Terrain, ...]:
    cells: dict[spell.Terrain | None, set[Cell]] = {}
    for each in board.magic:
        subject = board.figures.get(each.subject)
        cells.setdefault(each.terrain, set()).update(subject.cells if subject else each.cells)
    # The GM may have taken a created wall away.
    cells.get("wall", set()).intersection_update(board.map.wall_set)
    return tuple(
        [
            Terrain(f"created-{key}", label, look, tuple(sorted(cells[key])))
            for key, (label, look) in _TERRAINS.items()
            if cells.get(key)
        ]
    )


def _turns_left(board: Board, casting: Casting) -> str:
    """This one is counted."""
    if casting.last_turn is None:
        return ""
    return counted(casting.last_turn - board.turn + 1, "turn", "turns")


def spell_tags(board: Board, figure: Figure) -> tuple[str, ...]:
    tags = []
    for each in castings_on(board, figure):
        name, turns = spell_of(board, each).makes or each.spell, _turns_left(board, each)
        tags.append(f"{name} ({turns})" if turns else name)
    return tuple(tags)


def spells_text(board: Board, figure: Figure) -> str:
    """For a sheet: "Dazzle (DX -3; 2 turns left); Blur (while it is kept up)"."""
    texts = []
    for each in castings_on(board, figure):
        turns, upkeep = _turns_left(board, each), spell_of(board, each).upkeep
        parts = [
            f"ST {each.st:+}" * bool(each.st),
            trait_text(trait_now(board, each), TRAIT_LABELS),
        ]
        parts.append(f"{turns} left" if turns else "while it is kept up" * bool(upkeep))
        details = "; ".join(filter(None, parts))
        texts.append(spell.spell_title(each.spell) + f" ({details})" * bool(details))
    return "; ".join(texts)


def upkeep_text(board: Board, figure: Figure) -> str:
    """What it pays in each turn: "Blur 1, Summon Wolf 1"."""
    costs = {
        (each.first_turn, each.spell): f"{spell.spell_title(each.spell)} {upkeep}"
        for each in board.magic
        if each.caster == figure.id and (upkeep := spell_of(board, each).upkeep)
    }
    return ", ".join(costs.values())
