"""The map, drawn."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from fraylog.v1.command_pb2 import Cell
from fraylog.v1.view_pb2 import Map, Token, View

from .figures import Marks, show_figures
from .grids import Canvas, Place, place
from .ground import cells_in, ground_now, occupied, paint_ground, surroundings
from .screen import Screen, text

_COVERED = ("xxx", "bold magenta")


def show_board(screen: Screen, ground: Map, view: View, focus: str | None = None) -> None:
    """The map and the figures: with a `focus`, only that figure's sheet is given in full."""
    screen.say((view.caption, "bold"))
    show_map(screen, ground, view, focus)
    show_figures(screen, view, None if focus is None else [focus])


def show_map(
    screen: Screen,
    ground: Map,
    view: View,
    focus: str | None = None,
    labels: Mapping[Place, tuple[str, str]] = {},
) -> Canvas:
    """`ground` is the first map. `labels` are short texts with styles, to write on cells."""
    ground = ground_now(ground, view)
    canvas = canvas_for(screen, ground, view, focus, list(labels))
    legend = paint_ground(canvas, ground, view)
    taken = occupied(ground)
    standing: dict[Place, list[Token]] = defaultdict(list)
    for token in sorted(view.tokens, key=lambda token: token.out):
        for cell in token.cells:
            standing[place(cell)].append(token)
    for item in view.items:
        at = place(item.at)
        canvas.fill(at, [("*", "bold yellow")], low=at in standing or at in taken)
    marks = Marks(view)
    for at, tokens in standing.items():
        canvas.fill(at, _pieces(view, marks, at, tokens))
    taken |= {*standing, *(place(item.at) for item in view.items)}
    for at, label in labels.items():
        canvas.fill(at, [label], low=at in taken)
    for line in canvas.lines():
        screen.say(line)
    if beyond := [
        t.name for at, tokens in standing.items() if not canvas.shows(at) for t in tokens
    ]:
        legend.append(text(f"Beyond this part of the map: {', '.join(dict.fromkeys(beyond))}"))
    if legend:
        screen.hang("", text("   ").join(legend))
    return canvas


def show_area(
    screen: Screen, ground: Map, view: View, focus: str | None, area: Iterable[Cell]
) -> None:
    show_map(screen, ground, view, focus, dict.fromkeys(map(place, area), _COVERED))
    screen.say(_COVERED, " what it would cover")


def canvas_for(
    screen: Screen, ground: Map, view: View, focus: str | None, also: list[Place]
) -> Canvas:
    tokens = sorted(view.tokens, key=lambda token: token.id != focus)
    cells = [*(cell for token in tokens for cell in token.cells), *(i.at for i in view.items)]
    ground, wanted = ground_now(ground, view), [*map(place, cells), *also]
    known = cells_in(view.fog.known) if view.fog.hides_map else None
    return Canvas(ground, wanted, screen.width, surroundings(ground, view), known)


def _pieces(view: View, marks: Marks, at: Place, tokens: list[Token]) -> list[tuple[str, str]]:
    """What stands in one cell, in three characters."""
    ids = {token.id for token in tokens}
    hold = [("&", "bold")] if any({link.by, link.on} & ids for link in view.links) else []
    letters = [(marks.letter(token), marks.style(token)) for token in tokens]
    if len(tokens) == 1:
        letter, style = letters[0]
        if at != place(tokens[0].cells[0]):
            return [(f"({letter})"[:3], style)]
        piece = (marks.piece(tokens[0]) + "?" * tokens[0].hidden)[:3]
        return [(piece, style), *hold[: 3 - len(piece)]]
    length = sum(len(letter) for letter, _ in letters)
    if length == 2:
        return [letters[0], *(hold or [(" ", "")]), letters[1]]
    return letters if length == 3 else [letters[0], ("+", "bold")]
