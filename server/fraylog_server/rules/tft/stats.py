"""A figure's numbers as they stand: adjDX, IQ, MA and skill."""

from ...engine.rolls import Modifier, present
from .board import Board, Figure
from .catalog import MOST_MA
from .combat.shock import in_shock
from .grappling.holds import hobbled, hold_modifiers
from .magic.in_force import flying_ma, paced, terrain_modifiers
from .traits import skills_of, trait_modifiers

_UNARMED_LEVELS = {f"unarmed combat {level}": level for level in range(1, 6)}
_CLOTH_STOPS = 1


def dx_modifiers(board: Board, figure: Figure) -> tuple[Modifier, ...]:
    """What turns DX into adjDX."""
    catalog, modifiers = board.catalog, []
    if figure.armor and (dx := catalog.armor[figure.armor].dx):
        modifiers.append(Modifier("figure.stats", dx, figure.armor))
    for item in figure.ready:
        if (shield := catalog.shields.get(item)) and shield.dx:
            modifiers.append(Modifier("figure.stats", shield.dx, item))
    if in_shock(board, figure):
        modifiers += present(board.modifier("injury.shock.dx"))
    if (figure.wounds or figure.fatigue) and figure.current_st <= board.number("injury.weak.st"):
        modifiers += present(
            board.modifier("injury.weak.dx", board.house_wording("injury.weak.st"))
        )
    if figure.off_balance_until >= board.turn:
        modifiers += present(board.modifier("grapple.blunder.dx"))
    if figure.talents or figure.effects or catalog.items_with_traits or board.magic:
        modifiers += trait_modifiers(board, figure, "dx")
    if board.magic or figure.turn.scorched:
        modifiers += present(*terrain_modifiers(board, figure))
    return (*modifiers, *hold_modifiers(board, figure)) if board.holds else tuple(modifiers)


def adj_dx(board: Board, figure: Figure) -> int:
    dx = figure.dx
    for each in dx_modifiers(board, figure):
        dx += each.value
    return dx


def iq(board: Board, figure: Figure) -> int:
    traits = trait_modifiers(board, figure, "iq")
    return board.nature_of(figure).iq + sum([each.value for each in traits])


def ma(board: Board, figure: Figure) -> int:
    """A trait that quickens counts before armor's limit, and one that slows counts after it."""
    walking, slowed = figure.body.ma, 0
    for each in trait_modifiers(board, figure, "ma"):
        walking, slowed = walking + max(0, each.value), slowed + min(0, each.value)
    if figure.flying:
        return _paced(board, figure, max(0, flying_ma(board, figure) + slowed))
    if figure.armor:
        armor = board.catalog.armor[figure.armor]
        spare = max(0, walking - board.number("figure.stats.quick")) if armor.supple else 0
        walking = min(walking, armor.ma + spare)
    walking = _paced(board, figure, max(0, min(walking + slowed, MOST_MA)))
    if board.holds and (legs := hobbled(board, figure)):
        most = board.number("grapple.legs.ma" if legs == "half" else "grapple.legs.most_ma")
        return min(walking, most)
    return walking


def _paced(board: Board, figure: Figure, allowance: int) -> int:
    return min(paced(board, figure, allowance), MOST_MA) if board.magic else allowance


def half_ma(board: Board, allowance: int) -> int:
    """How much of that MA a figure may use and still act."""
    return allowance * board.number("turn.options.percent") // 100


def uc_level(board: Board, figure: Figure, *, brawling_only: bool = False) -> int:
    if not (skills := skills_of(board, figure)):
        return 0
    brawling = board.number("talent.unarmed.brawling") if "brawling" in skills else 0
    if brawling_only or (figure.armor and board.catalog.armor[figure.armor].stops > _CLOTH_STOPS):
        return brawling
    return max(brawling, *[_UNARMED_LEVELS.get(skill, 0) for skill in skills])


def uc_difference(board: Board, figure: Figure, other: Figure) -> int:
    return uc_level(board, figure) - uc_level(board, other)
