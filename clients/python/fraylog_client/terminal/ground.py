"""Terrain, doors and fog, drawn."""

from collections.abc import Iterable

from rich.text import Text

from fraylog.v1.view_pb2 import CellRun, Door, Map, Terrain, View

from .grids import Canvas, Place, place
from .screen import text

_CELL_LOOKS = {
    "solid": ("###", "white"),
    "rough": (",,,", "yellow"),
    "mist": ("~~~", "cyan"),
    "foliage": ("%%%", "green"),
    "dark": (":::", "blue"),
}
_CONJURED_LOOKS = {
    "flames": ("^^^", "bold red"),
    "gloom": ("▒▒▒", "magenta"),
    "glow": ("#*#", "bold cyan"),
    "cords": ("8-8", "yellow"),
    "slick": ("///", "bright_cyan"),
}
"""What play puts on the ground. It goes over the rest, and shows even where a figure stands."""
_EDGE_LOOKS = {"low-wall": ("╌", "╎"), "high-wall": ("━", "┃"), "barrier": ("█", "█")}
_OTHER_CELL = ("???", "magenta")
_OTHER_EDGE = ("=", "!")
_OUT_OF_SIGHT = ("░░░", "dim")


def ground_now(opened_with: Map, view: View) -> Map:
    return view.map if view.HasField("map") else opened_with


def cells_in(runs: Iterable[CellRun]) -> set[Place]:
    return {(run.x, y) for run in runs for y in range(run.y, run.y + run.count)}


def surroundings(ground: Map, view: View) -> list[Place]:
    """The cells that are worth showing where there is room: the rooms, and what is in sight."""
    walls = [edge for each in ground.terrain if each.look == "barrier" for edge in each.edges]
    edges = [*walls, *(door.between for door in ground.doors)]
    runs = view.fog.known if view.fog.hides_map else view.fog.in_sight
    return [
        *(place(cell) for edge in edges for cell in (edge.a, edge.b)),
        *((run.x, y) for run in runs for y in (run.y, run.y + run.count - 1)),
    ]


def occupied(ground: Map) -> set[Place]:
    """The cells whose terrain a label should not cover."""
    return {place(cell) for each in ground.terrain if each.look != "dark" for cell in each.cells}


def paint_ground(canvas: Canvas, ground: Map, view: View) -> list[Text]:
    """Gives the legend."""
    legend = []
    if view.HasField("fog"):
        unseen = canvas.known - cells_in(view.fog.in_sight)
        legend += _paint_cells(canvas, unseen, _OUT_OF_SIGHT, "out of sight")
    stood_on = {place(cell) for token in view.tokens for cell in token.cells}
    for terrain in sorted(ground.terrain, key=_height):
        conjured = _CONJURED_LOOKS.get(terrain.look)
        look = conjured or _CELL_LOOKS.get(terrain.look, _OTHER_CELL)
        for at in stood_on.intersection(map(place, terrain.cells)) if conjured else ():
            canvas.fill(at, [look], low=True)
        legend += _paint_cells(canvas, map(place, terrain.cells), look, terrain.label)
        legend += _paint_edges(canvas, terrain)
    doors = {}
    for door in ground.doors:
        a, b = place(door.between.a), place(door.between.b)
        if canvas.shows(a) or canvas.shows(b):
            mark, label = _door_look(door)
            canvas.edge(a, b, mark, mark, "bold yellow")
            doors[mark] = text((mark, "bold yellow"), f" {label}")
    return [*legend, *doors.values()]


def _height(terrain: Terrain) -> int:
    return 2 if terrain.look in _CONJURED_LOOKS else int(terrain.look != "dark")


def _paint_cells(
    canvas: Canvas, cells: Iterable[Place], look: tuple[str, str], label: str
) -> list[Text]:
    shown = list(filter(canvas.shows, cells))
    for at in shown:
        canvas.fill(at, [look])
    return [text(look, f" {label}")] if shown else []


def _paint_edges(canvas: Canvas, terrain: Terrain) -> list[Text]:
    across, upright = _EDGE_LOOKS.get(terrain.look, _OTHER_EDGE)
    edges = [(place(edge.a), place(edge.b)) for edge in terrain.edges]
    shown = [edge for edge in edges if any(map(canvas.shows, edge))]
    for a, b in shown:
        canvas.edge(a, b, across, upright, "bold", joined=terrain.look == "barrier")
    marks = "".join(dict.fromkeys(across + upright))
    return [text((marks, "bold"), f" {terrain.label}")] if shown else []


def _door_look(door: Door) -> tuple[str, str]:
    if door.open:
        return "'", "open door"
    if door.secret:
        return "§", "secret door"
    return ("¤", "locked door") if door.locked else ("+", "shut door")
