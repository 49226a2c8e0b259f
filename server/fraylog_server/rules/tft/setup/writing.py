"""Writing figures back as a scenario's keys."""

from collections.abc import Collection, Sequence
from typing import Any, TypeVar

from ....engine.values import Id
from ....kit.writing import keys_of, own_entries, without_empty
from ..board import Board, Figure
from ..bodies import body_of
from ..catalog import STANDARD_SPELLS, Catalog, Creature
from ..numbers import BOOK
from ..spell import Spell
from ..trait import Trait
from .catalog_files import first_catalog, standard_catalog
from .catalog_names import catalog_names

T = TypeVar("T", bound=Trait)


def write_figures(board: Board, figures: Sequence[Id]) -> dict[str, Any]:
    board = board.but(edition=BOOK.edition)  # The file will open under it.
    party = [board.figures[each] for each in figures]
    house_rules = {"options": keys_of(board.options), "numbers": board.numbers}
    own = without_empty(house_rules | _own_data(board, party))
    return own | {"figure": [_figure_keys(board, each) for each in party]}


def _figure_keys(board: Board, figure: Figure) -> dict[str, Any]:
    """They name no `creature`, which a log does not keep, but say all that one would."""
    body, nature = figure.body, board.nature_of(figure)
    stats = {"st": figure.st, "dx": figure.dx, "iq": nature.iq, "ma": body.ma}
    build = keys_of(body.but(shape=None))
    if "size" in build:
        build["size"] = body.size[0] if body.size[1] == 1 else "{}/{}".format(*body.size)
    if body.grips_with == "jaws":
        build["grips"] = body.grips
    rest = {
        "people": figure.people,
        "talents": figure.talents,
        "armor": figure.armor,
        "ready": figure.in_hand,
        "carried": figure.carried,
        "spells": figure.spells,
        "mana": figure.mana,
        "silver": figure.silver,
        "wounds": figure.wounds,
        "fatigue": figure.fatigue,
        "posture": not figure.standing and figure.posture,
        "flying": figure.flying,
        "notes": figure.notes,
    }
    return {"facing": figure.facing} | stats | build | keys_of(nature) | without_empty(rest)


def _own_data(board: Board, party: Sequence[Figure]) -> dict[str, Any]:
    stored, standard = board.stored_catalog, catalog_names(standard_catalog(), "weapon or kind")
    spells = _spells_needed(board, party)
    summoned = {
        each.creature: board.catalog.creatures[each.creature]
        for each in spells.values()
        if each.creature
    }
    bodies = [each.body for each in party] + [body_of(board.catalog, c) for c in summoned.values()]
    gear = {item for each in party for item in each.ready + each.carried}
    gear |= {item for each in summoned.values() for item in each.ready}
    gear |= {each.gives for each in spells.values() if each.gives}
    talents = {name for each in party for name in each.talents}
    # A weapon that a trait merely names must be in the file too, and it may be a secret.
    others = () if board.secrets else (*stored.weapons, *stored.shields)
    known = {*standard, *gear, *others, *(each.attack for each in bodies)}
    stored = stored.but(
        items={name: _naming_only(each, known) for name, each in stored.items.items()},
        talents={name: _naming_only(each, known) for name, each in stored.talents.items()},
        spells={
            n: s.but(trait=_naming_only(s.trait, known))
            for n, s in spells.items()
            if n in stored.spells
        },
    )
    traits = [*map(stored.items.get, gear), *map(stored.talents.get, talents)]
    traits += [each.trait for each in stored.spells.values()]
    named = {name for each in traits if each for name in each.with_}.difference(standard)
    gear |= named
    # A trait can name only those natural weapons that some creature has.
    stored = stored.but(
        creatures={
            body.attack: Creature(each.st, each.dx, attack=body.attack, damage=body.damage)
            for each in party
            if (body := each.body).attack in named
        }
        | {name: each for name, each in stored.creatures.items() if name in summoned}
    )
    shapes = [each.shape for each in bodies]
    used: dict[str, Collection[str]] = {
        "weapons": gear,
        "shields": gear,
        "armor": [each.armor for each in party],
        "items": gear,
        "creatures": stored.creatures,
        "talents": talents,
        "peoples": [each.people for each in party],
        "shapes": [size for size, shape in stored.shapes.items() if shape in shapes],
        "spells": spells,
        "bare_hands": stored.bare_hands,
    }
    return {key: _own_entries(stored, key, names) for key, names in used.items()}


def _spells_needed(board: Board, party: Sequence[Figure]) -> dict[str, Spell]:
    """With the spells that they replace, unless those may be a secret. A file needs this order."""
    spells, needed = board.catalog.spells, {name for each in party for name in each.spells}
    while not board.secrets and (more := {spells[n].replaces or n for n in needed} - needed):
        needed |= more
    nameable = {*needed, *STANDARD_SPELLS}
    return {
        name: spell if spell.replaces in nameable else spell.but(replaces=None)
        for name in {**board.stored_catalog.spells, **spells}
        if name in needed
        for spell in [spells[name]]
    }


def _own_entries(stored: Catalog, key: str, names: Collection[str]) -> dict[str, Any]:
    first, standard = getattr(first_catalog(), key), getattr(standard_catalog(), key)
    return own_entries(getattr(stored, key), names, first, standard)


def _naming_only(trait: T, known: Collection[str]) -> T:
    left = tuple([each for each in trait.with_ if each in known])
    if trait.with_ and not left:
        trait = trait.but(stops=0, to_hit=0, damage=0, to_be_hit=0)
    return trait.but(with_=left)
