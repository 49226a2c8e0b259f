"""The kit's events, rulings and sentences all together, for a game that takes them as they are."""

from typing import Any

from ..engine.actions import Action
from ..engine.values import Event, NameOf
from .boards import BaseFigure
from .events import narrate_ruling, ruling_events
from .exploring import GridExploring, TurnsReset
from .map_events import MAP_EVENTS, narrate_map
from .map_rulings import MAP_RULINGS
from .rulings import RemoveFigure, SetOption
from .sight import GridSight
from .sight_events import SIGHT_EVENTS, SIGHT_RULINGS, narrate_sight
from .squares import placement_fault

GRID_EVENTS = (*MAP_EVENTS, *SIGHT_EVENTS, TurnsReset)
"""None of these tells anything of a figure's sheet."""
RULINGS: tuple[type[Action[Any]], ...] = (RemoveFigure, SetOption, *MAP_RULINGS, *SIGHT_RULINGS)
"""Those that need nothing from a subclass."""


def events(figure_type: type[BaseFigure]) -> tuple[type[Event], ...]:
    return (*ruling_events(figure_type), *GRID_EVENTS)


def exploring(sight: GridSight[Any]) -> GridExploring[Any]:
    """For a game on squares whose actions include `pass`, `move`, `open` and `shut`."""
    return GridExploring(sight, ("pass", "move", "open", "shut"), placement_fault)


def narrate(event: Event, name: NameOf) -> str | None:
    return narrate_ruling(event, name) or narrate_map(event, name) or narrate_sight(event, name)
