"""Natural rolls, kept dice, and their odds."""

from fractions import Fraction
from itertools import product

import pytest

from fraylog_server.engine.odds import chance
from fraylog_server.engine.rolls import Modifier, Roll


def d20(needs, bonus=0):
    modifiers = (Modifier("r", bonus, on="total"),)
    return Roll("ada", "r", "over", 1, needs, modifiers, sides=20, always=20, never=1)


def hits(roll):
    return [face for face in range(1, 21) if roll.outcome((face,)).success]


def test_a_natural_20_always_succeeds_and_a_natural_1_never():
    assert hits(d20(15)) == [15, 16, 17, 18, 19, 20]
    assert hits(d20(30, bonus=5)) == [20]
    assert hits(d20(2, bonus=5)) == list(range(2, 21))
    assert d20(2, bonus=5).outcome((20,)).natural == 20


@pytest.mark.parametrize(("style", "total"), [("amount", 13), ("over", 13), ("under", 8)])
def test_the_best_dice_are_kept(style, total):
    assert Roll("ada", "r", style, 4, keep=3).outcome((3, 6, 1, 4)).total == total


@pytest.mark.parametrize("style", ["over", "under"])
@pytest.mark.parametrize("edge", [-1, 0, 1])
@pytest.mark.parametrize(("dice", "sides", "keep"), [(1, 20, None), (3, 6, None), (4, 4, 2)])
def test_the_odds_are_those_of_every_throw_counted(style, edge, dice, sides, keep):
    for needs in (3, 7, 12):
        roll = Roll("ada", "r", style, dice, needs, (Modifier("r", edge, on="dice"),), sides)
        roll = roll.but(keep=keep)
        throws = list(product(range(1, sides + 1), repeat=roll.count))
        won = sum(roll.outcome(faces).success for faces in throws)
        assert chance((roll,)) == Fraction(won, len(throws))


def test_odds_are_found_where_throws_could_never_be_counted():
    assert (
        chance((Roll("ada", "r", "over", 30, 20, sides=20, keep=1),)) == 1 - Fraction(19, 20) ** 30
    )
