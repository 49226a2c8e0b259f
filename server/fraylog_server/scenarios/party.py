"""Some figures as they stand, written as a scenario on a plain map."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from ..engine.drawing import Map
from ..engine.referee.chapters import departing
from ..engine.refusal import Refusal, invalid
from ..engine.ruleset import AnyRules
from ..engine.table import Table
from ..engine.values import Cell, Id
from ..kit.hexes import HexMap
from ..kit.maps import GridMap
from ..kit.scenario import scenario_under
from ..kit.squares import SquareMap
from ..kit.writing import without_empty
from .files import parse
from .writing import scenario_toml

_HEADING = """\
# Figures from a Fraylog table, with their harm and gear as they stood after record {seq}.
# Left out are their places, holds, effects, hiding and reloading, and what lay on the ground.

"""


def party_file(
    rules: AnyRules, table: Table, figures: Sequence[Id], file_names: Mapping[str, str]
) -> str:
    """`file_names` gives the name for each portrait's SHA-256."""
    table = departing(rules, table)
    board = table.fight.board
    own = rules.write_figures(board, figures)
    size, places = _places(rules, table, figures)
    tables = [
        _common_keys(table, figures, who, places[who], file_names) | keys
        for who, keys in zip(figures, own.pop("figure"), strict=True)
    ]
    head = {"title": "The party", "rules": rules.name} | without_empty({"map": size})
    text = _HEADING.format(seq=table.seq) + scenario_toml(head | own, tables)
    try:
        scenario_under(rules, parse(text.encode()))
    except Refusal as refusal:
        message = f'The rule set "{rules.name}" cannot write these figures as a scenario.'
        raise invalid("", f"{message} Reading it back gave: {refusal.message}") from None
    return text


def _common_keys(
    table: Table, party: Sequence[Id], who: Id, at: Cell, file_names: Mapping[str, str]
) -> dict[str, Any]:
    figures, seating = table.fight.board.figures, table.seating
    figure, seat = figures[who], table.seat_of(who)
    if seat != seating.assigned.get(who) or seat == figure.side:
        seat = ""
    elif all(figures[each].side != seat for each in party):
        seat = seating.label_of(seat)
    portrait = getattr(figure, "portrait", "")
    keys = {"id": who, "name": figure.name, "side": figure.side, "seat": seat, "at": at}
    seen = {"light": getattr(figure, "light", 0), "portrait": file_names.get(portrait, portrait)}
    return without_empty(keys | seen)


def _places(
    rules: AnyRules, table: Table, figures: Sequence[Id]
) -> tuple[dict[str, int], dict[Id, Cell]]:
    """The keys of the first plain map that has room, and where each figure is on it."""
    tokens = [rules.token(table.fight.board, who) for who in figures]
    sides = list(dict.fromkeys(token.side for token in tokens))
    for size, grid in _plain_maps(rules.kit().map):
        columns = grid.columns()
        free = {(q, first + row) for q, first, rows in columns for row in range(rows)}
        if len(free) < 3 * sum(len(token.cells) for token in tokens):
            continue
        places = {}
        for number, side in enumerate(sides, 1):
            q, first, rows = columns[number * len(columns) // (len(sides) + 1)]
            middle = (q, first + rows // 2)
            nearest = sorted(free, key=lambda cell: (grid.distance(middle, cell), cell))
            for token in [each for each in tokens if each.side == side]:
                at = next((at for at in nearest if free.issuperset(_moved(token.cells, at))), None)
                if at is not None:
                    places[token.id] = at
                    free.difference_update(_moved(token.cells, at))
        if len(places) == len(tokens):
            return size, places
    raise AssertionError("The maps grow without end.")


def _plain_maps(usual: Map) -> Iterator[tuple[dict[str, int], GridMap]]:
    for times in count(1):
        if usual.grid == "hex" and not usual.width:
            yield {"radius": usual.radius * times}, HexMap(radius=usual.radius * times)
        else:
            width, height = usual.width * times, usual.height * times
            kind = HexMap if usual.grid == "hex" else SquareMap
            yield {"width": width, "height": height}, kind(width=width, height=height)


def _moved(cells: Sequence[Cell], head: Cell) -> Iterator[Cell]:
    across, down = head[0] - cells[0][0], head[1] - cells[0][1]
    return ((q + across, r + down) for q, r in cells)
