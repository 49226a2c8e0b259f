import hashlib
import hmac
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from fraylog_server.engine.log.dice import Faces, Secret
from fraylog_server.engine.odds import Forecast, chance
from fraylog_server.engine.rolls import Modifier, Roll, Tweak

ADVANTAGE = Modifier("a", 1, on="dice")
DISADVANTAGE = Modifier("d", -1, on="dice")


def test_each_link_hashes_to_the_one_disclosed_before_it():
    secret = Secret(b"key", links=20)
    tip = secret.anchor(3).hash
    for left in reversed(range(20)):
        link = secret.link(3, left)
        assert hashlib.sha256(link).digest() == tip
        tip = link
    assert tip != b"key"
    assert secret.anchor(4).hash != secret.anchor(3).hash


def test_faces_are_the_first_word_of_an_hmac_over_a_counter():
    link = bytes(range(32))
    words = [hmac.digest(link, n.to_bytes(4, "big"), "sha256")[:4] for n in range(5)]
    faces = Faces(link)
    assert [faces.next(6) for _ in words] == [int.from_bytes(w, "big") % 6 + 1 for w in words]


def test_words_that_would_favor_low_faces_are_rejected():
    faces, sides = Faces(b"link"), 3 * 2**30
    low = sum(faces.next(sides) <= 2**30 for _ in range(3000))
    assert 900 < low < 1100  # a third; without rejection it would be half


def test_every_face_comes_up_about_as_often():
    faces = Faces(b"link")
    counts = Counter(faces.next(6) for _ in range(12_000))
    assert sorted(counts) == [1, 2, 3, 4, 5, 6]
    assert all(1850 < count < 2150 for count in counts.values())


@pytest.mark.parametrize(
    "roll",
    [
        Roll("a", "r", "under", 3, 12),
        Roll("a", "r", "under", 3, 2, always=5, never=16),
        Roll("a", "r", "under", 4, 30, always=8, never=20),
        Roll("a", "r", "over", 1, 5, (ADVANTAGE, Modifier("b", 1, on="total"))),
        Roll("a", "r", "over", 1, 4, (DISADVANTAGE, Modifier("c", 1))),
        Roll("a", "r", "over", 1, 4, (ADVANTAGE, ADVANTAGE, DISADVANTAGE)),
    ],
)
def test_the_chance_is_the_share_of_all_throws_that_succeed(roll):
    throws = list(product(range(1, 7), repeat=roll.count))
    successes = sum(roll.outcome(throw).success for throw in throws)
    assert chance((roll,)) == Fraction(successes, len(throws))


def test_advantage_does_not_stack_and_any_of_each_cancel():
    assert Roll("a", "r", "over", 1, 4, (ADVANTAGE, ADVANTAGE)).outcome((2, 5)).total == 5
    assert Roll("a", "r", "over", 1, 4, (DISADVANTAGE,)).outcome((2, 5)).total == 2
    assert Roll("a", "r", "over", 1, 4, (ADVANTAGE, ADVANTAGE, DISADVANTAGE)).count == 1


@pytest.mark.parametrize("roll", [Roll("a", "r", "under", 1, 3), Roll("a", "r", "over", 1, 4)])
def test_the_gms_bonus_helps_the_roller_whichever_way_the_check_runs(roll):
    assert Forecast((roll,)).tweaked((Tweak("a", 1),)).chance() == Fraction(4, 6)
    assert Forecast((roll,)).tweaked((Tweak("b", 1),)).chance() == Fraction(3, 6)
