from math import comb
from random import Random

import pytest

from fraylog_server.simulation.intervals import paired_change, rate


@pytest.mark.parametrize(
    ("count", "fights", "low", "high"),
    [(50, 100, 0.4038, 0.5962), (0, 20, 0, 0.1611), (20, 20, 0.8389, 1), (1, 1, 0.2065, 1)],
)
def test_a_rate_has_wilsons_interval(count, fights, low, high):
    found = rate(count, fights)
    assert (found.value, found.low, found.high) == pytest.approx(
        (count / fights, low, high), abs=1e-4
    )


@pytest.mark.parametrize("chance", [0.03, 0.3, 0.5, 0.9])
def test_a_rates_interval_holds_the_true_chance_about_95_times_in_100(chance):
    held = sum(
        comb(200, count) * chance**count * (1 - chance) ** (200 - count)
        for count in range(201)
        if rate(count, 200).low <= chance <= rate(count, 200).high
    )
    assert 0.93 < held < 0.97


@pytest.mark.parametrize(("gain", "loss"), [(0.1, 0.1), (0.2, 0.05), (0.02, 0.4)])
def test_a_changes_interval_holds_the_true_change_about_95_times_in_100(gain, loss):
    random, held = Random(1), 0
    for _ in range(1_000):
        pairs = random.choices("+-=", (gain, loss, 1 - gain - loss), k=100)
        change = paired_change(pairs.count("+"), pairs.count("-"), 100)
        held += change.low <= gain - loss <= change.high
    assert 930 < held < 975


def test_no_changed_fight_is_not_proof_of_no_change():
    change = paired_change(0, 0, 100)
    assert change.low < change.value == 0 < change.high < 0.03
