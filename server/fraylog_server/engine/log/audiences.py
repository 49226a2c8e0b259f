"""Who may know what at a table that hides something. Every read of such a table starts here."""

from collections.abc import Collection
from typing import cast

from .. import limits
from ..names import fold_name, match_name
from ..refusal import Reason, Refusal
from ..ruleset import AnyRules
from ..rulings import sides
from ..secrets import hides
from ..sight import Audience
from ..table import SERVER, Table
from ..values import GM, Board, Frozen, Id


class Viewer(Frozen):
    """Someone who may not read a record whole. The seat counts only for what is private to it."""

    seat: str
    audience: Audience


def viewer_of(table: Table, head: Table, seat: str, as_side: str = "") -> Viewer | None:
    """How a seat is shown the record that led to `table`, or None if it may read all of it."""
    if not head.secrecy:
        return None
    if seat in (GM, SERVER) or table.seq <= head.secrecy.revealed:
        return Viewer(as_side, audience_of(table, as_side)) if as_side else None
    # A figure that is handed over brings no knowledge of the past with it. A new seat has no past.
    return Viewer(seat, audience_of(table if seat in table.seating.seats else head, seat))


def side_named(head: Table, seat: str, typed: str) -> str:
    """A side to be shown the table as. Only the GM's is looked up: a hint would list them all."""
    if not typed:
        return ""
    known = {fold_name(side): side for side in sides(head.fight.board)}
    if seat == GM:
        return match_name(typed, [*known.values(), *head.seating.seats], "side", "as_side")
    return known.get(fold_name(typed), typed[: limits.NAME_CHARACTERS])


def seats_and_sides(table: Table) -> set[tuple[str, str]]:
    """Each seat with the sides of its figures.

    One that is away from its `own_side` counts for the seat that it left there too. That seat
    would otherwise watch as a spectator, and so perhaps through the eyes of its enemy.
    """
    pairs = set()
    for who, figure in table.fight.board.figures.items():
        pairs.add((table.seat_of(who), figure.side))
        if own_side := getattr(figure, "own_side", ""):
            pairs.add((table.seating.seat_of(who, own_side), own_side))
    return pairs


def audience_of(table: Table, seat: str) -> Audience:
    """The sides of a seat's figures. A seat with none knows what every player's side knows."""
    keepers, seats = seats_and_sides(table), table.seating.seats
    if own := {side for keeper, side in keepers if seat in (keeper, side)}:
        return Audience(tuple(sorted(own)))
    people = {name for name, each in seats.items() if each.role == "player" and not each.bot}
    played = {side for keeper, side in keepers if keeper in people}
    watched = tuple(sorted(played or {side for _, side in keepers}))
    return Audience(watched, every=len(watched) > 1)


def observed_board(
    rules: AnyRules, board: Board, audience: Audience, unseen: Collection[Id] = ()
) -> Board:
    if unseen or audience.reads_sheets or len(audience.sides) != 1:
        return cast(Board, rules.sight.observe(board, audience, unseen))
    return cast(Board, rules.observe(board, audience.sides[0]))


def observed_table(
    rules: AnyRules, table: Table, audience: Audience, unseen: Collection[Id] = ()
) -> Table:
    """The table with the board as they know it, and only their own figures' waiting modifiers."""
    fight = table.fight
    board = observed_board(rules, fight.board, audience, unseen)
    tweaks = [each for each in fight.tweaks if owns(fight.board, audience, each.figure)]
    return table.but(fight=fight.but(board=board, tweaks=tuple(tweaks)))


def judged_as(table: Table, seat: str) -> Audience | None:
    """Whose knowledge a seat's commands go by, whatever has been revealed. None is all of it."""
    return audience_of(table, seat) if table.secrecy and seat not in (GM, SERVER) else None


def unknown_sides(rules: AnyRules, table: Table, audience: Audience) -> set[str]:
    """The sides with no seat and no figure in view, whose very names would warn of them."""
    figures = table.fight.board.figures
    known = {figures[who].side for who in rules.sight.known_figures(table.fight.board, audience)}
    return {each.side for each in figures.values()} - known - table.seating.seats.keys()


def owns(board: Board, audience: Audience, who: Id) -> bool:
    return who in board.figures and audience.owns(board.figures[who].side)


def withholds_sheet(board: Board, audience: Audience, who: Id) -> bool:
    is_enemy = who in board.figures and not owns(board, audience, who)
    return is_enemy and hides(board, "sheets") and not audience.reads_sheets


def not_revealed(verb: str) -> Refusal:
    message = f"This table hides things, so you can {verb} only records that the GM has revealed."
    return Refusal("sight.reveal", message, Reason.NOT_YOURS)
