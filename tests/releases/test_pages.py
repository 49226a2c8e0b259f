"""A release's replay pages verify today, and forged ones do not, whatever their wording."""

import pytest

from fraylog_server.api.offline import OfflineFight
from fraylog_server.rules import rule_set
from tests.releases.pages import released_pages
from tests.support.forging import PAGE_FORGERIES, forged_page
from tests.support.wire import LONG

# A corpus has many logs of each kind, and telling them all takes minutes.
BATCHES, EVERY = 2, 1 if LONG else 6
ADVICE = "after a rewording, run: python -m tests.releases.pages"


@pytest.mark.parametrize("batch", range(BATCHES))
async def test_each_page_verifies(release, released, batch, tmp_path):
    names = sorted(release.archives)[::EVERY][batch::BATCHES]
    for path in released_pages(release, released, names, tmp_path):
        verdict = await OfflineFight(path.read_bytes()).verify()
        assert verdict.ok, (path.name, verdict.problems[:1], verdict.unchecked[:1], ADVICE)


@pytest.fixture(scope="module")
def page(release, released, tmp_path_factory):
    (path,) = released_pages(release, released, ["duel-disputed"], tmp_path_factory.mktemp("page"))
    return path.read_bytes()


@pytest.mark.parametrize("forge", PAGE_FORGERIES)
async def test_a_forged_page_is_not_taken_for_older_wording(page, forge):
    verdict = await OfflineFight(forged_page(page, forge)).verify()
    assert {each.kind for each in verdict.problems} == {"story"}


async def test_a_later_wording_does_not_fail_an_honest_page(page, monkeypatch):
    rules = rule_set("tft")
    narrate = rules.narrate

    def reworded(event, name):
        text = narrate(event, name)
        return text and text.replace("misses", "swings wide").replace("takes", "suffers")

    monkeypatch.setattr(rules, "narrate", reworded)
    verdict = await OfflineFight(page).verify()
    assert verdict.ok
    assert any("misses" in each.text and "swings wide" in each.text for each in verdict.reworded)

    (more_hits,) = [forge for forge in PAGE_FORGERIES if forge.__name__ == "more_hits"]
    assert (await OfflineFight(forged_page(page, more_hits)).verify()).problems
