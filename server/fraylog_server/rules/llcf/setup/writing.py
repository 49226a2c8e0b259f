"""Writing figures back as a scenario's keys."""

from collections.abc import Sequence
from typing import Any

from ....engine.values import Id
from ....kit.writing import keys_of, own_entries, without_empty
from ..board import Board, Figure
from ..catalog import STANDARD_CATALOG, STANDARD_ITEMS, Catalog

_STANDARD = STANDARD_CATALOG.but(items=STANDARD_ITEMS)
_SHEET = (
    *("pc", "luck", "aptitudes", "talents", "armor", "ready", "carried"),
    *("injuries", "fatigue", "out", "notes"),
)


def write_figures(board: Board, figures: Sequence[Id]) -> dict[str, Any]:
    party = [board.figures[each] for each in figures]
    house_rules = {"options": keys_of(board.options), "numbers": board.numbers}
    own = without_empty(house_rules | _own_data(board.catalog, party))
    return own | {"figure": [_figure_keys(each) for each in party]}


def _figure_keys(figure: Figure) -> dict[str, Any]:
    sheet = {key: getattr(figure, key) for key in _SHEET}
    return {"speed": figure.speed} | without_empty(
        sheet | {"posture": figure.down and figure.posture}
    )


def _own_data(catalog: Catalog, party: Sequence[Figure]) -> dict[str, Any]:
    gear = [item for each in party for item in each.ready + each.carried]
    used: dict[str, Sequence[str | None]] = {
        "weapons": gear,
        "armor": [each.armor for each in party],
        "shields": gear,
        "items": gear,
        "talents": [name for each in party for name in each.talents],
        "aptitudes": [name for each in party for name in each.aptitudes],
    }
    return {
        key: own_entries(getattr(catalog, key), names, getattr(_STANDARD, key))
        for key, names in used.items()
    }
