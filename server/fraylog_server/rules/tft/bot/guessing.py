"""What the bot supposes of an enemy whose sheet is hidden, and how it keeps its own secrets."""

from zlib import crc32

from ..board import Board, Figure
from ..bodies import body_of
from ..catalog import STANDARD_CREATURES
from ..sight import Disguised

_ODDS_OF_A_FIGMENT = 0.5


def presumed(board: Board, figure: Figure) -> Figure:
    """The figure with likely numbers. A creation is taken for the creature that it is named as."""
    if not isinstance(figure, Disguised):
        return figure
    kind = figure.name.rstrip("0123456789 ").lower()
    if figure.created and kind in STANDARD_CREATURES and kind in board.catalog.creatures:
        creature = board.catalog.creatures[kind]
        return figure.but(
            st=creature.st,
            dx=creature.dx,
            wounds=creature.st * figure.wounds // figure.st,
            body=body_of(board.catalog, creature).but(shape=figure.body.shape),
            nature=creature.nature,
        )
    if figure.body.grips_with == "jaws" or figure.body.legs > 2:
        nature = board.nature_of(figure).but(kind="animal")
        return figure.but(body=figure.body.but(attack="bite", damage="1d+1"), nature=nature)
    # Nobody puts on armor without the DX to carry it.
    burden = board.catalog.armor[figure.armor].dx if figure.armor else 0
    return figure.but(dx=figure.dx + 2 - burden // 2)


def looks_like_a_wizard(board: Board, figure: Figure) -> bool:
    is_person = figure.body.grips_with == "hands" and figure.body.legs == 2 and not figure.created
    is_unarmed = all(item in board.catalog.staffs for item in figure.in_hand)
    return isinstance(figure, Disguised) and is_person and is_unarmed and not figure.armor


def odds_of_a_figment(figure: Figure) -> float:
    """That it is an image or an illusion. One that is hurt has likely been doubted already."""
    if isinstance(figure, Disguised) and figure.created:
        return _ODDS_OF_A_FIGMENT / (2 if figure.wounds else 1)
    return figure.created in ("image", "illusion")


def with_figments_as_real(board: Board, side: str) -> Board:
    """On this board, a side's images and illusions cannot play in a way that gives them away."""
    figments = {
        each.id: each.but(created="summoned")
        for each in board.everyone()
        if each.side == side and each.created in ("image", "illusion")
    }
    return board.but(figures={**board.figures, **figments}) if figments else board


def feels_like_bluffing(board: Board, me: Figure) -> bool:
    """A coin that one board always tosses alike, but that an enemy cannot well foresee."""
    places = [each.at for each in board.everyone()]
    return bool(crc32(repr((board.turn, board.sides, me.current_st, me.mana, places)).encode()) & 8)
