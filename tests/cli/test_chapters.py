"""A run of fights, from the command line."""

import json
import re
from pathlib import Path

import pytest

from fraylog_server.scenarios import scenario
from tests.cli.test_images import write_scenario
from tests.client.scenes import CELLAR, INN
from tests.support.images import FILES

GUIDED = CELLAR.replace("}]\n\n", '}, { id = "pip", side = "red", seat = "sam", at = [0, 1] }]\n\n')


@pytest.fixture
def inn(server, fraylog):
    Path("cellar.toml").write_text(CELLAR)
    return server.open_table(INN, seed=1)


def test_the_party_moves_on_and_a_new_seat_gets_a_link(fraylog, inn):
    Path("guided.toml").write_text(GUIDED)
    fraylog("do", inn["red"], "move", "path=3,1")
    said = fraylog("next", inn["gm"], "guided.toml", "--bot", "vermin")
    assert 'Chapter 2 begins: "The cellar"' in said
    assert "Came along: Ada." in said
    assert "Pip may move" in fraylog("do", re.search(r"^sam +(\S+)", said, re.M)[1])
    assert fraylog.json("next", inn["gm"], "cellar.toml", "--keep", "PIP")["kept"] == ["pip"]
    assert "Nobody came along" in fraylog("next", inn["gm"], "ambush", "--keep-nobody")


def test_what_cannot_come_next_changes_nothing(fraylog, inn):
    assert "Only the GM" in fraylog.complaint("next", inn["red"], "cellar.toml")
    for problem, arguments in {
        'this table plays "llcf"': ["duel"],
        "cannot be read": ["gone.toml"],
        'unknown figure "zed"': ["cellar.toml", "--keep", "zed"],
        "not both": ["cellar.toml", "--keep", "ada", "--keep-nobody"],
    }.items():
        assert problem in fraylog.complaint("next", inn["gm"], *arguments)
    assert len(fraylog.json("chapters", inn["gm"])) == 1


def test_one_chapter_is_read_exported_and_revealed_while_the_next_stays_hidden(fraylog, inn):
    gm, red = inn["gm"], inn["red"]
    fraylog("next", gm, "cellar.toml")
    fraylog("note", red, 1, "Musty")
    assert "not finished" in fraylog.complaint("reveal", gm, "--chapter", 2)
    fraylog("next", gm, "cellar.toml")
    assert "one of --chapter" in fraylog.complaint("reveal", gm)
    assert fraylog.json("reveal", gm, "--chapter", 2)["revealed_to"] == 2
    listed = fraylog("chapters", red)
    assert re.search(r"2 +1 to 2 +The cellar\n3 +3 to 4 +The cellar +now, sealed\n", listed)
    assert fraylog.run("verify", red).status == 2

    fraylog("export", gm, "--out", "all.fray")
    for fight in (red, "all.fray"):
        records = fraylog.json("replay", fight, "--chapter", 2)["records"]
        assert [each["seq"] for each in records] == [1, 2]
        fraylog("export", fight, "--out", "two.md", "--chapter", 2)
        assert "Musty" in Path("two.md").read_text()
        assert "the last is 3" in fraylog.complaint("replay", fight, "--chapter", 4)
    assert fraylog.json("verify", "all.fray")["ok"]


def test_a_rewind_undoes_a_chapter_which_a_reveal_then_spares(fraylog, inn):
    gm = inn["gm"]
    fraylog("next", gm, "cellar.toml")
    assert 'Back in chapter 1: "The inn"' in fraylog("rewind", gm, "--to", 0, "--why", "Too soon")
    fraylog("next", gm, "cellar.toml")
    records = fraylog.json("replay", gm)["records"]
    assert [each["seq"] for each in records if each["abandoned"]] == [1]
    records = fraylog.json("replay", gm, "--chapter", 1)["records"]
    assert [each["seq"] for each in records] == [0, 2]
    assert "also reveal chapter 2" in fraylog.complaint("reveal", gm, "--chapter", 1)


def test_the_party_is_saved_with_its_portraits_and_opens_a_table(fraylog, tmp_path):
    gm = fraylog.json("new", write_scenario(tmp_path / "fight", FILES))["gm"]
    saved = fraylog.json("party", gm, "--out", "party.toml", "--figure", "ada")
    assert saved["figures"] == ["ada"]
    assert [Path(name).read_bytes() for name in saved["files"][1:]] == [FILES["ada.jpg"]]
    fraylog("new", "party.toml")
    assert "exists already" in fraylog.complaint("party", gm, "--out", "party.toml")
    fraylog("party", gm, "--out", "party.toml", "--force", "--chapter", 1)


def test_a_watch_starts_at_this_chapter(fraylog, inn):
    fraylog("next", inn["gm"], "ambush", "--keep-nobody")
    fraylog("do", inn["gm"], "end", "why=Enough")
    lines = fraylog("watch", inn["spectator"], "--json").splitlines()
    assert [json.loads(line)["seq"] for line in lines] == [1, 2]


def test_a_demo_that_explores_is_one_fight(fraylog, monkeypatch):
    text = CELLAR.replace("}]\n\n", '}, { id = "ada", side = "red", at = [0, 0] }]\n\n')
    sample = scenario.Sample("cellar", "llcf", text.encode())
    monkeypatch.setattr(scenario, "_samples", lambda: iter([sample]))
    assert fraylog.json("demo", "--sample", "cellar", "--seed", 1)["winner"] in ("red", "vermin")


def test_time_limits_are_typed_and_shown_in_any_unit(fraylog):
    said = fraylog("new", "duel", "--time-limit", "1d12h")
    assert "Each decision has 1 day 12 hours." in said
    gm = re.search(r"^gm +(\S+)", said, re.M)[1]
    assert "30 days" in fraylog("do", gm, "time-limit", "seconds=30d")
    assert "at most 30 days" in fraylog.complaint("new", "duel", "--time-limit", "31d")
    assert "such as 90, 10m" in fraylog.complaint("do", gm, "time-limit", "seconds=soon")
