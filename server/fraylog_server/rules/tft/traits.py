"""The traits that a figure has from talents, items, effects and spells, and what they add."""

from collections.abc import Collection, Sequence
from typing import Literal

from ...engine.rolls import Modifier
from ...engine.values import RuleId
from .board import Board, Figure
from .magic.in_force import spell_traits
from .trait import Trait, highest_levels

TALENT, EFFECT = "talent.traits", "gm.effect"


def traits_of(board: Board, figure: Figure) -> Sequence[tuple[RuleId, str, Trait]]:
    """Each with its rule and its name. An item counts once, however many the figure has."""
    catalog = board.catalog
    if not (figure.talents or figure.effects or catalog.items_with_traits or board.magic):
        return ()
    found = []
    for name in highest_levels(figure.talents):
        if name in catalog.talents:
            found.append((TALENT, name, catalog.talents[name]))
    for name in dict.fromkeys(figure.ready + figure.carried) if catalog.items_with_traits else ():
        if name in catalog.items:
            found.append((TALENT, name, catalog.items[name]))
    for effect in figure.effects:
        found.append((EFFECT, effect.name, effect.trait))
    return found + spell_traits(board, figure) if board.magic else found


def trait_modifiers(
    board: Board,
    figure: Figure,
    key: Literal["dx", "iq", "ma", "stops", "to_hit", "damage", "to_be_hit"],
    using: Collection[str] | None = None,
) -> list[Modifier]:
    """With `using`, a trait that has `with` counts only if that names one of these."""
    if not (traits := traits_of(board, figure)):
        return []
    return [
        Modifier(rule, amount, name, "total" if key == "damage" else "needs")
        for rule, name, trait in traits
        if (amount := getattr(trait, key))
        and (using is None or not trait.with_ or any(each in using for each in trait.with_))
    ]


def skills_of(board: Board, figure: Figure) -> Collection[str]:
    """The first edition has no table of talents: there a talent is the skill of its name."""
    if not (traits := traits_of(board, figure)) and not figure.talents:
        return ()
    granted = [skill for _, _, trait in traits for skill in trait.grants]
    return granted if board.edition > 1 else [*figure.talents, *granted]


def has_skill(board: Board, figure: Figure, skill: str) -> bool:
    return skill in skills_of(board, figure)
