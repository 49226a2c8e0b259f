"""The next fight at the same table: who comes along, and who plays the newcomers."""

from collections.abc import Mapping
from typing import Any, ClassVar, cast

from .. import limits
from ..fight import Chapter, FightOf
from ..log.editions import as_stored, under_edition
from ..log.table_events import ChapterBegan, EditionSet
from ..names import fold_name, match_name
from ..offers import Blank, Offer, Option
from ..reading import FigureId, Name
from ..refusal import Refusal, invalid, over_limit
from ..ruleset import AnyRules
from ..rulings import sides
from ..secrets import secrets_of
from ..table import BOT, Edition, Seating, Table
from ..values import Board, Cell, Frozen, Id
from .table_forms import Context, TableCommand, seat_names

NEXT = "table.next"


class NextScenario(Frozen):
    """A scenario once it has been read. `seats` holds the figures that it gives a seat."""

    title: str
    about: str
    board: Board
    seats: dict[Id, str] = {}
    explore: bool = False
    start: tuple[Cell, ...] = ()
    is_recorded: bool = False

    @classmethod
    def recorded_in(cls, event: ChapterBegan[Any]) -> "NextScenario":
        """With the kept figures already in their places, and any side left out."""
        chapter = event.chapter
        return cls(chapter.title, chapter.about, event.board, event.seats, event.explore, (), True)


class NextFight(TableCommand):
    """The record names the `scenario` only by its title: its event holds all of it.

    A scenario is read under the latest edition, so the server names that for the table to move to.
    """

    kind: ClassVar = "next-fight"
    title: ClassVar = "Bring in the next fight"
    blanks: ClassVar = (Blank("scenario", "A sample's name, or a scenario's text", "text"),)

    scenario: str
    keep: tuple[FigureId, ...] | None = None
    bots: tuple[Name, ...] = ()
    instead_of: str = ""
    why: str = ""
    edition: int = 1
    table_edition: int = 1

    @classmethod
    def offer(cls, state: Context) -> Offer | None:
        return cls.open_offer() if state.rules.exploring else None

    @classmethod
    def fill(cls, state: Context, who: str, blank: Blank, args: Mapping[str, Any]) -> Blank:
        return blank.among(Option(name, name) for name in state.rules.samples).but(multiline=True)

    def check(self, state: Context, who: str) -> None:
        if not state.rules.exploring:
            message = f'The rule set "{state.rules.name}" cannot go on to another scenario.'
            raise Refusal(NEXT, message)
        figures = state.table.fight.board.figures
        able = departing(state.rules, state.table).fight.board.figures if self.keep else ()
        if left := [who for who in self.keep or () if who not in able]:
            raise Refusal(NEXT, f"{figures[left[0]].name} cannot go on to another fight.")

    def edition_set(self, table: Table) -> tuple[EditionSet, ...]:
        now = table.edition
        later = Edition(max(now.rules, self.edition), max(now.table, self.table_edition))
        return () if later == now else (EditionSet(later),)

    def beginning(self, rules: AnyRules, table: Table, scenario: NextScenario) -> ChapterBegan[Any]:
        assert rules.exploring
        old = departing(rules, table).fight.board
        wanted = party(rules, table) if self.keep is None else self.keep
        kept = tuple([who for who in old.figures if who in wanted])
        new = under_edition(FightOf(scenario.board), table.edition).board
        side = "" if scenario.is_recorded else self.instead_of
        side = side and match_name(side, sides(new), "side", "instead_of")
        board = rules.exploring.arrived(old, new, kept, scenario.start, side)
        if not board.figures:
            raise Refusal(NEXT, "That scenario has no figures, and nobody comes along.")
        board = _hiding(rules, table, board)
        seats = _seats(table.seating, board, kept, scenario.seats, self.bots)
        chapter = Chapter(table.chapters + 1, scenario.title, scenario.about, table.seq + 1)
        return ChapterBegan(chapter, as_stored(board), kept, seats, scenario.explore)


def departing(rules: AnyRules, table: Table) -> Table:
    """The table with its figures as they would leave it."""
    if not rules.exploring:
        return table
    return table.but(fight=table.fight.but(board=rules.exploring.departing(table.fight.board)))


def party(rules: AnyRules, table: Table) -> list[Id]:
    """The living figures of the players' sides. A side that has lost to another stays behind."""
    at_the_end, table = table.fight.board, departing(rules, table)
    board, seats, exploring = table.fight.board, table.seating.seats, rules.exploring
    people = {name for name, seat in seats.items() if seat.role == "player" and not seat.bot}
    played = {each.side for who, each in board.figures.items() if table.seat_of(who) in people}
    if not exploring:
        return [who for who, each in board.figures.items() if each.side in played]
    unbeaten = played & {at_the_end.figures[who].side for who in exploring.explorers(at_the_end)}
    return [
        who
        for who, each in board.figures.items()
        if each.side in (unbeaten or played) and exploring.is_alive(board, who)
    ]


def _hiding(rules: AnyRules, table: Table, board: Board) -> Board:
    """Once a table seals its records it always does. No side has yet seen anything of this map."""
    secrets = secrets_of(board)
    if not (secrets or table.secrecy):
        return board
    return cast(Board, rules.sight.hiding(board, secrets.hide if secrets else ("secrets",)))


def _seats(
    seating: Seating,
    board: Board,
    kept: tuple[Id, ...],
    named: Mapping[Id, str],
    bots: tuple[str, ...],
) -> dict[Id, str]:
    """The seat of each new figure that does not simply go by its side."""
    new = {who: each.side for who, each in board.figures.items() if who not in kept}
    of_the_bot = {match_name(side, sides(board), "side", "bots") for side in bots}
    known = {fold_name(name): seating.by_label(name) for name in seat_names(seating)}
    removed = set(map(fold_name, seating.removed)) - known.keys()
    seats = {}
    for who, side in new.items():
        if who in named and fold_name(named[who]) in removed:
            raise invalid(
                "seat", f'"{named[who]}" was removed from this table. Add it again first.'
            )
        if who in named:
            seats[who] = known.get(fold_name(named[who]), named[who])
        elif side in of_the_bot:
            seats[who] = BOT
        elif known.get(fold_name(side), side) != side:
            seats[who] = known[fold_name(side)]
    if len({*seating.seats, *seats.values()} - {BOT}) > limits.SEATS:
        raise over_limit("seats", limits.SEATS)
    return seats
