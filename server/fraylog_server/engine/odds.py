"""Exact chances, from the same rolls and the same test that resolve an action."""

import math
from collections import Counter
from collections.abc import Callable, Collection
from fractions import Fraction
from functools import cache
from itertools import product

from .rolls import Roll, Rolled, Tweak
from .values import Cell, Frozen, RuleId


class Caution(Frozen):
    """Something to know before committing, such as the step of a path that provokes an attack."""

    rule: RuleId
    text: str
    cell: Cell | None = None


def all_succeed(*rolled: Rolled) -> bool:
    return all(each.success for each in rolled)


class Forecast(Frozen):
    """The rolls that decide an action. `wins` takes their outcomes in order, and names success.

    `goal` finishes the phrase "the chance ...", such as "to hit".
    """

    rolls: tuple[Roll, ...] = ()
    wins: Callable[..., bool] = all_succeed
    goal: str = "of success"
    cautions: tuple[Caution, ...] = ()

    def chance(self) -> Fraction | None:
        return chance(self.rolls, self.wins) if self.rolls else None

    def tweaked(self, tweaks: tuple[Tweak, ...], side_rolls: Collection[RuleId] = ()) -> "Forecast":
        """The forecast once the GM's waiting modifiers are used."""
        rolls = list(self.rolls)
        for tweak in tweaks:
            fitting = (n for n, roll in enumerate(rolls) if tweak.fits(roll, rolls[:n], side_rolls))
            if (index := next(fitting, None)) is not None:
                rolls[index] = tweak.change(rolls[index])
        return self.but(rolls=tuple(rolls))


def chance(rolls: tuple[Roll, ...], wins: Callable[..., bool] = all_succeed) -> Fraction:
    """The exact chance that `wins` holds. It sees totals and successes, but no faces."""
    if wins is all_succeed and len(rolls) > 1:
        return math.prod((chance((roll,)) for roll in rolls), start=Fraction(1))
    spreads = [
        [(roll.outcome((), kept), ways) for kept, ways in _spread(roll.dice, roll.sides, roll.edge)]
        for roll in rolls
    ]
    winning = sum(
        math.prod([ways for _, ways in combination])
        for combination in product(*spreads)
        if wins(*[rolled for rolled, _ in combination])
    )
    return Fraction(winning, math.prod([roll.sides**roll.count for roll in rolls]))


@cache
def _spread(dice: int, sides: int, edge: int) -> tuple[tuple[int, int], ...]:
    """Each sum that the kept dice can show, with the number of ways to throw it."""
    faces = range(1, sides + 1)
    if edge:
        spare = min if edge > 0 else max
        throws = product(faces, repeat=dice + 1)
        return tuple(Counter(sum(throw) - spare(throw) for throw in throws).items())
    sums = Counter({0: 1})
    for _ in range(dice):
        grown: Counter[int] = Counter()
        for (total, ways), face in product(sums.items(), faces):
            grown[total + face] += ways
        sums = grown
    return tuple(sums.items())
