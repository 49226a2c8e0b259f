"""How figures are marked on the map, and their sheets."""

from collections.abc import Collection
from itertools import chain, cycle, product
from string import ascii_uppercase

from rich.text import Text

from fraylog.v1.command_pb2 import Cell
from fraylog.v1.view_pb2 import Token, View

from .screen import Screen, text

_ARROWS = "↑↗→↘↓↙←↖"
_COLORS = ("red", "blue", "green", "yellow", "magenta", "cyan")
_HEALTH_BLOCKS = 6


def arrow(heading: int) -> str:
    return _ARROWS[round(heading / 45) % len(_ARROWS)]


def coordinates(cell: Cell) -> str:
    return f"{cell.x},{cell.y}"


def name_of(view: View, figure: str) -> str:
    names = (token.name for token in view.tokens if token.id == figure)
    return next(names, "the GM" if figure == "gm" else figure or "Someone unseen")


class Marks:
    """A letter for each figure and a color for each side."""

    def __init__(self, view: View) -> None:
        self._letters: dict[str, str] = {}
        unused = dict.fromkeys(
            [*ascii_uppercase, *map("".join, product(ascii_uppercase, repeat=2))]
        )
        for token in view.tokens:
            wishes = chain(token.name.upper(), unused)
            self._letters[token.id] = next((each for each in wishes if each in unused), "?")
            unused.pop(self._letters[token.id], None)
        # Seats keep their order, while a figure may change its side.
        met = [token.side for token in view.tokens]
        sides = list(dict.fromkeys([*(seat.name for seat in view.seats if seat.name in met), *met]))
        spare = cycle([color for color in _COLORS if color not in sides] or _COLORS)
        self._colors = {side: side if side in _COLORS else next(spare) for side in sides}

    def style(self, token: Token) -> str:
        color = self._colors[token.side]
        return f"dim {color}" if token.out else f"bold bright_{color}"

    def letter(self, token: Token) -> str:
        """Its letter, which is small while it is down."""
        letter = self._letters[token.id]
        return letter.lower() if token.out or token.posture == "prone" else letter

    def piece(self, token: Token) -> str:
        """Its letter and the way that it faces."""
        facing = arrow(token.heading) if token.HasField("heading") else ""
        return self.letter(token) + ("†" if token.out else facing)


def show_figures(screen: Screen, view: View, in_full: Collection[str] | None = None) -> None:
    """A line for each figure, and the whole sheet of those `in_full`, or of all."""
    marks = Marks(view)
    longest = max((text(token.name, token.side).cell_len for token in view.tokens), default=0)
    for token in view.tokens:
        style = marks.style(token)
        gap = " " * (longest - text(token.name, token.side).cell_len)
        where = coordinates(token.cells[0]) if token.cells else ""
        posture = [] if token.posture in ("", "standing") else [token.posture]
        tags = ", ".join(dict.fromkeys([*posture, *["hidden"] * token.hidden, *token.tags]))
        screen.hang(
            text((f"{marks.piece(token):<4}", style)),
            text((token.name, style), f" ({token.side}){gap}  at {where:<7}", _health(token)),
            (tags and f"  {tags}", "italic"),
        )
        if token.stats and (in_full is None or token.id in in_full):
            stats = [text((f"{stat.label} ", "dim"), stat.value) for stat in token.stats]
            screen.hang("    ", text((" · ", "dim")).join(stats))
    for link in view.links:
        screen.hang("&   ", f"{name_of(view, link.by)} {link.label} {name_of(view, link.on)}.")
    if view.items:
        lying = ", ".join(f"{each.item} at {coordinates(each.at)}" for each in view.items)
        screen.hang("*   ", f"On the ground: {lying}.")


def _health(token: Token) -> Text:
    if not token.full_health:
        return text((token.condition, "green" if token.condition == "unhurt" else "red"))
    share = min(max(token.health / token.full_health, 0), 1)
    blocks = max(round(share * _HEALTH_BLOCKS), share > 0)
    return text(
        ("█" * blocks, "green" if share > 0.5 else "red"),
        ("░" * (_HEALTH_BLOCKS - blocks), "dim"),
        f" {token.health}/{token.full_health}",
    )
