"""The simulator's figures, against what is known without it."""

import pytest

from fraylog_server.engine.referee.preview import preview
from fraylog_server.engine.values import Command
from fraylog_server.rules.tft.grappling.tackle import Tackle
from fraylog_server.scenarios.scenario import sample
from fraylog_server.simulation import fights
from fraylog_server.simulation.intervals import rate
from fraylog_server.simulation.report import summarize
from fraylog_server.simulation.running import simulate
from tests.simulation.scenes import MIRRORED, SWORD, duel, setup


def report_on(scenario, count):
    (tally,) = simulate([setup(scenario)], count, 1, lambda _: None)
    return summarize(setup(scenario), tally)


def test_a_mirrored_duel_comes_out_even_within_its_interval():
    report = report_on(MIRRORED, 300)
    even = (1 - report.draw_rate.value) / 2
    assert even > 0.45
    for share in report.win_rates.values():
        assert share.low < even < share.high


def test_an_uneven_duel_does_not():
    report = report_on(duel(f'{SWORD}\narmor = "cloth"', 'ready = ["dagger"]\nwounds = 4'), 40)
    assert report.win_rates["red"].low > 0.5 > report.win_rates["blue"].high


@pytest.mark.parametrize(("name", "count"), [("wizards", 40), ("tower", 16)])
def test_a_sample_with_wizards_may_go_either_way(name, count):
    """So few fights catch only a bot or a sample gone badly wrong. `simulate` gives the rates."""
    report = report_on(sample(name).data.decode(), count)
    assert report.draw_rate.value < 0.1
    for share in report.win_rates.values():
        assert share.low < 0.65 and share.high > 0.35


def test_the_rate_of_a_tackle_agrees_with_previews_exact_odds(monkeypatch):
    scenario = duel("", SWORD, 'options = { initiative = "fixed", ties = "listed" }', gap=1)
    tackle = Command("tackle", {"target": "bram"})
    asked = []

    def tackle_at_once(rules, table, decision):
        if decision.owner == "ada" and decision.source.kind in Tackle.decisions:
            asked.append((rules, table, "gm", decision.id, tackle))
            return tackle
        return decision.default

    monkeypatch.setattr(fights, "suggest", tackle_at_once)
    (tally,) = simulate([setup(scenario, max_turns=1)], 1_000, 1, lambda _: None)
    assert len(asked) == tally.influence.fights["tackle.contest"] == 1_000
    landed = rate(tally.influence.fights["tackle.success"], 1_000)
    assert landed.low < preview(*asked[0]).forecast.chance() < landed.high
    assert 0 < tally.influence.turned["tackle.direction"] < 500
