"""Reading a fight, from its link or its archive."""

import json
import random
import re
from pathlib import Path

import pytest

from fraylog_eventlog import archive
from fraylog_server.engine.names import fold_name
from tests.client.scenes import about_to_act
from tests.support.scenes import FACE_TO_FACE, IN_ARMOR


@pytest.fixture
def tackled(fraylog, links):
    """The record of Ada's tackle, with the fight so far saved as f.fray."""
    seq = fraylog.json("do", links["red"], "tackle", "target=bram")["seq"]
    fraylog("export", links["red"], "--out", "f.fray")
    return seq


def test_a_link_and_its_archive_read_alike(fraylog, links, tackled):
    for name, *rest in (
        ["replay"],
        ["replay", "--at", 0],
        ["explain", tackled],
        ["whatif", tackled, "--face", "bram=se"],
        ["verify"],
    ):
        assert fraylog(name, links["red"], *rest) == fraylog(name, "f.fray", *rest)
        assert fraylog.json(name, links["red"], *rest) == fraylog.json(name, "f.fray", *rest)


@pytest.mark.parametrize(
    ("change", "needs"),
    [
        ([], 14),
        (["--face", " Bram = SE "], 8),
        (["--place", "ada=0,1", "--face", "ada=n"], None),
        (["--set", "bram.dx=9"], 11),
        (["--ready", "ada=dagger"], 15),
        (["--option", "contest=margin"], 14),
        (["--modifier", "bram=-3"], 11),
        (["--modifier", "bram=+1", "--drop", "bram=tackle.direction"], 13),
        (["--change", "edit-figure figure=bram dx=10"], 12),
    ],
)
def test_each_way_to_type_a_change_reaches_the_roll(fraylog, tackled, change, needs):
    outcome = fraylog.json("whatif", "f.fray", tackled, *change)
    assert len(outcome["changes"]) >= len(change) // 2
    rolls = [line["roll"] for line in outcome["steps"][0]["would"] if "roll" in line]
    brams = [roll["needs"] for roll in rolls if roll["figure"] == "bram"]
    assert brams[0] == needs if needs else brams[:1] != [14]


def test_a_what_if_says_where_it_stops(fraylog, tackled):
    told = fraylog("whatif", "f.fray", tackled, "--place", "bram=5,0")
    assert f"It stops at record {tackled}" in told


def test_replay_marks_what_a_rewind_left_behind_until_it_is_redone(fraylog, links, tackled):
    def abandoned():
        return [r["seq"] for r in fraylog.json("replay", links["red"])["records"] if r["abandoned"]]

    before = fraylog.json("replay", links["red"], "--at", tackled - 1)["state"]
    fraylog("note", links["blue"], tackled, "This outlasts a rewind")
    fraylog("rewind", links["gm"], "--to", tackled - 1, "--why", "A slip")
    assert abandoned() == [tackled]
    assert fraylog.json("verify", links["red"])["state"] == before
    fraylog("rewind", links["gm"], "--to", tackled, "--why", "No slip")
    assert abandoned() == [tackled + 2]


def test_verify_names_the_first_bad_record_and_notices_a_log_cut_short(fraylog, tackled):
    sound = Path("f.fray").read_bytes()
    records = archive.unpack(sound)
    Path("bad.fray").write_bytes(sound[:-40])
    done = fraylog.run("verify", "bad.fray")
    assert done.status == 1
    assert f"The first bad record is {tackled}." in done.out
    assert f"record {tackled}" in fraylog.complaint("replay", "bad.fray")

    Path("short.fray").write_bytes(archive.pack(records[:-1]))
    fraylog("verify", "short.fray", "--head", records[0].hash.hex().upper())
    done = fraylog.run("verify", "short.fray", "--head", records[-1].hash.hex(), "--json")
    assert (done.status, [p["kind"] for p in json.loads(done.out)["problems"]]) == (1, ["head"])


def test_the_suffix_picks_the_format(fraylog, tackled):
    for name in ("copy.FRAY", "f.md", "f.jsonl", "f.html"):
        fraylog("export", "f.fray", "--out", name)
    assert Path("copy.FRAY").read_bytes() == Path("f.fray").read_bytes()
    assert "Ada tackles Bram" in Path("f.md").read_text()
    assert json.loads(Path("f.jsonl").read_text().splitlines()[-1])["seq"] == tackled
    assert fold_name(Path("f.html").read_text()).startswith("<!doctype html")


@pytest.mark.parametrize("sample", ["duel", "ambush"])
def test_actions_exported_as_cases_are_reproduced(fraylog, sample):
    table = fraylog.json("new", sample, "--seed", 3, "--bot", "blue", "--bot", "gm")
    assert fraylog.json("bot", table["players"]["red"])["winner"] in ("red", "blue")
    records = list(map(json.loads, fraylog("watch", table["spectator"], "--json").splitlines()))
    assert [record["seq"] for record in records] == list(range(len(records)))
    rolling = [record for record in records[1:] if any("roll" in line for line in record["lines"])]
    for record in [*random.Random(1).sample(rolling, 4), records[1], records[-1]]:
        fraylog("export", table["spectator"], "--at", record["seq"], "--out", "case.toml")
        told = [
            line for step in fraylog.json("rule", "case.toml")["steps"] for line in step["lines"]
        ]
        rolled = [line["text"] for line in record["lines"] if "roll" in line]
        assert set(rolled) <= set(told)


def test_escapes_and_markup_in_a_name_or_a_note_print_as_text(fraylog, server, monkeypatch):
    odd = "\x1b]0;x\x07[blink]:ant:"
    scenario = FACE_TO_FACE.replace('id = "ada"', f'id = "ada"\nname = {json.dumps(odd)}')
    gm = about_to_act(server, scenario.replace('"Face to face"', json.dumps(odd)))["gm"]
    seq = fraylog.json("do", gm, "tackle", "target=bram")["seq"]
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "300")
    for arguments in (
        ["note", gm, seq, odd],
        ["do", gm],
        ["do", gm, "end", f"why={odd}"],
        ["watch", gm],
        ["bot", gm, "--json"],
        ["replay", gm],
        ["replay", gm, "--json"],
        ["explain", gm, seq],
        ["whatif", gm, seq, "--face", "bram=se"],
        ["verify", gm],
        ["tables"],
        ["explain", odd, 1],
        ["do", gm, odd],
    ):
        done = fraylog.run(*arguments)
        shown = re.sub(r"\x1b\[[\d;]*m", "", done.out + done.err)
        assert not re.search(r"[\x1b\x07]", shown), arguments
        assert "]0;x" in shown or arguments[0] == "bot", arguments
        assert shown.count("]0;x") == shown.count("[blink]:ant:"), arguments


def test_one_modifier_is_struck_by_its_words_and_the_objection_is_upheld(fraylog, server):
    links = about_to_act(server, IN_ARMOR["tft"])
    seq = fraylog.json("do", links["red"], "attack", "target=bram")["seq"]
    fraylog("note", links["red"], seq, "It was slung on my back", "--objection")
    fraylog("do", links["blue"], "pass")
    assert "chainmail" in fraylog.complaint("whatif", links["red"], seq, "--strike", "helmet")
    assert "several" in fraylog.complaint("whatif", links["red"], seq, "--strike", "ada")

    told = fraylog("whatif", links["red"], seq, "--strike", " Large  Shield")
    assert "needs 13" in told and "Adopting it undoes 1 later record." in told

    fraylog("whatif", links["gm"], seq, "--strike", "shield", "--adopt", "--why", "So it was")
    assert "(upheld) red objects" in fraylog("replay", links["red"])
    assert "Upheld" in fraylog("explain", links["red"], seq + 1)
