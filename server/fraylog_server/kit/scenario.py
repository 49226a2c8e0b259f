"""A scenario: a rule set, a board, and who sits where."""

from collections.abc import Collection
from typing import Any

from ..engine import limits
from ..engine.names import fold_name, match_name
from ..engine.reading import Name, read, split_keys
from ..engine.referee.chapters import NextScenario
from ..engine.refusal import invalid, over_limit
from ..engine.ruleset import AnyRules
from ..engine.rulings import sides
from ..engine.secrets import Hide
from ..engine.table import RESERVED_SEATS, SPECTATOR, Identity, Seat, Seating
from ..engine.values import GM, Board, Cell, Frozen, Id

# A case file opens as the scenario that it starts from.
_OWN_KEYS = ("title", "about", "rules", "hide", "explore", "step", "covers")


class Scenario(Frozen):
    """`seat_names` holds the figures that the file gives a `seat` of their own, and `start` the
    cells for those that come from an earlier fight."""

    rules: AnyRules
    title: str
    about: str
    board: Board
    seat_names: dict[Id, str]
    explore: bool = False
    start: tuple[Cell, ...] = ()

    def as_next(self) -> NextScenario:
        return NextScenario(
            self.title, self.about, self.board, self.seat_names, self.explore, self.start
        )

    def check_can_open(self) -> None:
        """Only the next fight at a table may count on figures from elsewhere."""
        count = len(sides(self.board))
        if count < 2 and not self.rules.exploring:
            raise invalid("figure", "a fight needs figures on at least two sides.")
        if not count:
            raise invalid("figure", "a table needs at least one figure.")

    def identity(self, table_id: str, *, practice: bool) -> Identity:
        return Identity(table_id, self.rules.name, self.title, self.about, practice)

    def seating(self, bots: Collection[str] = (), time_limit_seconds: int = 0) -> Seating:
        """The GM, a spectator, and a player for each side or named seat. The bot plays `bots`."""
        seats = {GM: Seat("gm"), SPECTATOR: Seat("spectator")}
        for figure_id, figure in self.board.figures.items():
            name = self.seat_names.get(figure_id, figure.side)
            if name not in RESERVED_SEATS:
                seats[name] = Seat("player")
        if len(seats) > limits.SEATS:
            raise over_limit("seats", limits.SEATS)
        if time_limit_seconds > limits.TIME_LIMIT_SECONDS:
            raise over_limit("seconds in the time limit", limits.TIME_LIMIT_SECONDS)
        playable = [name for name in seats if name != SPECTATOR]
        for name in [match_name(bot, playable, "seat") for bot in bots]:
            seats[name] = seats[name].but(bot=True)
        return Seating(seats, self.seat_names, {}, time_limit_seconds)


def scenario_under(rules: AnyRules, document: dict[str, Any]) -> Scenario:
    """A parsed scenario file, read by that rule set whichever it names."""
    own, rest = split_keys(document, _OWN_KEYS)
    seats, start = _take_seats(rest), _take_start(rest)
    board = _hiding(rules, rules.set_up(rest), own.get("hide", ()))
    explore = read(bool, own.get("explore", False), place="explore")
    if rules.exploring:
        rules.exploring.check_start(board, start)
    elif explore:
        raise invalid("explore", f'the rule set "{rules.name}" has no exploring.')
    for figure in board.figures.values():
        if fold_name(figure.side) == SPECTATOR:
            raise invalid("side", f'"{figure.side}" is the name of the seat that only watches.')
    reserved = {fold_name(name): name for name in RESERVED_SEATS}
    sides = {figure_id: figure.side for figure_id, figure in board.figures.items()}
    spellings = {fold_name(side): side for side in sides.values()} | reserved
    # The side "Bot" is the bot's, as "bot" is.
    seat_names = {
        figure: seat
        for figure, side in sides.items()
        if (seat := spellings[fold_name(side)]) != side
    }
    seat_names |= {
        match_name(figure, board.figures, "figure"): spellings.setdefault(fold_name(seat), seat)
        for figure, seat in seats
    }
    title = read(str, own.get("title", ""), place="title") or "Untitled fight"
    about = read(str, own.get("about", ""), place="about")
    return Scenario(rules, title, about, board, seat_names, explore, start)


def _hiding(rules: AnyRules, board: Board, given: object) -> Board:
    hide = read(tuple[Hide, ...], given, place="hide")
    hiding: Board | None = rules.sight.hiding(board, hide)
    if hiding is None and (hide or any(getattr(f, "hidden", 0) for f in board.figures.values())):
        raise invalid("hide", f'the rule set "{rules.name}" cannot hide anything.')
    return hiding or board


def _take_start(document: dict[str, Any]) -> tuple[Cell, ...]:
    """Remove the map's `start`, which is not kept once the figures have arrived."""
    for key, table in document.items():
        if fold_name(key) == "map" and isinstance(table, dict):
            own, document[key] = split_keys(table, ("start",), "map")
            return read(tuple[Cell, ...], own.get("start", ()), place="map, start")
    return ()


def _take_seats(document: dict[str, Any]) -> list[tuple[str, str]]:
    """Remove each figure's `seat`, which is no business of a rule set's."""
    seats = []
    for key, figures in document.items():
        if fold_name(key) != "figure" or not isinstance(figures, list):
            continue
        if len(figures) > limits.FIGURES:
            raise over_limit("figures", limits.FIGURES)
        document[key] = []
        for number, figure in enumerate(figures, 1):
            place = f"figure {number}"
            own, rest = split_keys(figure, ("seat",), place)
            document[key].append(rest)
            if own:
                seat = read(Name, own["seat"], place=f"{place}, seat")
                if fold_name(seat) == SPECTATOR:
                    raise invalid(f"{place}, seat", "a spectator cannot have a figure.")
                figure_id = next((rest[each] for each in rest if fold_name(each) == "id"), "")
                seats.append((str(figure_id), seat))
    return seats
