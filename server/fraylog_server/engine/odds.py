"""Exact chances, from the same rolls and the same test that resolve an action."""

import math
from collections.abc import Callable, Collection
from fractions import Fraction
from functools import lru_cache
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

    `goal` finishes the phrase "the chance ...", such as "to hit". `damage` holds the rolls for
    damage that would follow a success. One with no dice is a fixed amount, and is not rolled.
    It is `withheld` if the odds rest on a sheet that may not be read. `area` is the cells that the
    action would cover, for a client to mark.
    """

    rolls: tuple[Roll, ...] = ()
    wins: Callable[..., bool] = all_succeed
    goal: str = "of success"
    cautions: tuple[Caution, ...] = ()
    damage: tuple[Roll, ...] = ()
    withheld: bool = False
    area: tuple[Cell, ...] = ()

    def chance(self) -> Fraction | None:
        return chance(self.rolls, self.wins) if self.rolls and not self.withheld else None

    def tweaked(self, tweaks: tuple[Tweak, ...], side_rolls: Collection[RuleId] = ()) -> "Forecast":
        """The forecast once the GM's waiting modifiers are used."""
        rolls, count = [*self.rolls, *self.damage], len(self.rolls)
        for tweak in tweaks:
            any_one = tweak.but(nth=1)
            made = [n for n, roll in enumerate(rolls) if roll.dice or n < count]
            fitting = [n for n in made if any_one.fits(rolls[n], (), side_rolls)]
            for index in fitting[tweak.nth - 1 : tweak.nth]:
                rolls[index] = tweak.change(rolls[index])
        return self.but(rolls=tuple(rolls[:count]), damage=tuple(rolls[count:]))


def chance(rolls: tuple[Roll, ...], wins: Callable[..., bool] = all_succeed) -> Fraction:
    """The exact chance that `wins` holds. It sees totals and successes, but no faces."""
    if wins is all_succeed and len(rolls) > 1:
        return math.prod((chance((roll,)) for roll in rolls), start=Fraction(1))
    spreads = [[(roll.outcome((), kept), ways) for kept, ways in _spread(roll)] for roll in rolls]
    winning = sum(
        math.prod([ways for _, ways in combination])
        for combination in product(*spreads)
        if wins(*[rolled for rolled, _ in combination])
    )
    return Fraction(winning, math.prod([roll.sides**roll.count for roll in rolls]))


def _spread(roll: Roll) -> tuple[tuple[int, int], ...]:
    """Each sum that the counted dice can show, with the number of ways to throw it."""
    return _sums(roll.count, roll.sides, roll.counted.start, roll.counted.stop)


@lru_cache(maxsize=1024)
def _sums(dice: int, sides: int, start: int, stop: int) -> tuple[tuple[int, int], ...]:
    """The same for the dice from `start` to `stop`, when all are sorted from low to high.

    A tally is one long number, with `width` bits for the count of each sum. So shifting it by a
    multiple of `width` adds to every sum at once.
    """
    width = (sides**dice).bit_length()
    if stop - start == dice:
        tally = sum(1 << face * width for face in range(1, sides + 1)) ** dice
    else:
        # By how many of the lowest dice have their faces, as each face in turn is handed out.
        tallies = [1] + [0] * dice
        for face in range(1, sides + 1):
            tallies = [
                sum(
                    tallies[had] * math.comb(dice - had, has - had)
                    << max(0, min(has, stop) - max(had, start)) * face * width
                    for had in range(has + 1)
                )
                for has in range(dice + 1)
            ]
        tally = tallies[dice]
    counted, mask = stop - start, (1 << width) - 1
    return tuple((n, tally >> n * width & mask) for n in range(counted, counted * sides + 1))
