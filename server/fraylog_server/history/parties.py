"""Which figures a seat may take away from a table, and the files of their portraits."""

from collections.abc import Iterable, Sequence

from ..engine import limits
from ..engine.log.audiences import seats_and_sides
from ..engine.names import match_name
from ..engine.referee.chapters import departing, party
from ..engine.refusal import invalid, over_limit
from ..engine.ruleset import AnyRules
from ..engine.table import Table
from ..engine.values import GM, Id
from .images import NAME, TableImages

_SUFFIXES = {b"\x89": "png", b"\xff": "jpg", b"R": "webp"}
_HASH_CHARACTERS = 12


def own_sides(table: Table, seat: str) -> set[str]:
    """The sides of a player's figures, and any that has its name."""
    is_player = seat != GM and seat in table.seating.seats
    pairs = seats_and_sides(table) if is_player else ()
    return {side for keeper, side in pairs if seat in (keeper, side)}


def chosen_figures(
    rules: AnyRules, table: Table, named: Sequence[str] | None, sides: set[str], *, sealed: bool
) -> list[Id]:
    """The party of a seat with those `sides`, or those `named`. If `sealed`, it knows no others."""
    board, exploring = departing(rules, table).fight.board, rules.exploring
    own = [who for who, each in board.figures.items() if each.side in sides]
    if named is None:
        living = [who for who in own if not exploring or exploring.is_alive(board, who)]
        if chosen := living if sides else party(rules, table):
            return chosen
        raise invalid("", "No player's figure is left alive here, so name those that you want.")
    if not named:
        raise invalid("figures", "name at least one.")
    if len(named) > limits.FIGURES:
        raise over_limit("figures", limits.FIGURES)
    here = table.fight.board.figures
    staying = [who for who, each in here.items() if who not in board.figures and each.side in sides]
    known, noun = (own + staying, "figure of your side") if sealed else (list(here), "figure")
    chosen = list(dict.fromkeys(match_name(each, known, noun) for each in named))
    if left := [who for who in chosen if who not in board.figures]:
        raise invalid("", f"{here[left[0]].name} cannot leave this fight, and so cannot be saved.")
    return chosen


async def portrait_files(
    images: TableImages, table: Table, figures: Iterable[Id]
) -> dict[str, str]:
    """A file name for each portrait, by its SHA-256. Two tables' files can share a folder."""
    portraits = [getattr(table.fight.board.figures[who], "portrait", "") for who in figures]
    names = {}
    for image in filter(NAME.fullmatch, dict.fromkeys(portraits)):
        suffix = _SUFFIXES.get((await images.start_of(image))[:1], "png")
        names[image] = f"portrait-{image[:_HASH_CHARACTERS]}.{suffix}"
    return names
