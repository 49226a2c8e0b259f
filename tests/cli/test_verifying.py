"""What `verify` and `import` make of forged logs and pages, and of ones too new to judge."""

import json
from pathlib import Path

import pytest

from fraylog_eventlog import archive
from tests.releases.pinned import RELEASES
from tests.support.forging import PAGE_FORGERIES, forged_page, rehashed, unpacked
from tests.support.replays import write_views_out

ARCHIVES = RELEASES[0].archives


def write(log):
    Path("f.fray").write_bytes(archive.pack(rehashed(log)))


def last_with(log, key):
    return [(b, event) for b in log[1:] for event in b["events"] if key in event][-1]


@pytest.mark.parametrize("everywhere", [False, True])
@pytest.mark.parametrize(
    ("name", "key", "change"),
    [
        ("duel-by-bots", "winner", lambda side: {"red": "blue", "blue": "red"}[side]),
        ("duel-by-bots", "hits", lambda hits: hits + 1),
        ("duel-by-bots", "success", lambda success: not success),
        ("ambush-by-bots", "winner", lambda side: "nobody's"),
        ("ambush-by-bots", "success", lambda success: not success),
    ],
)
def test_another_rules_version_excuses_nothing(fraylog, name, key, change, everywhere):
    log = unpacked(ARCHIVES[name])
    body, event = last_with(log, key)
    event[key] = change(event[key])
    for each in log if everywhere else [body]:
        each["rules_version"] = "older"
    write(log)
    done = fraylog.run("verify", "f.fray")
    assert (done.status, f"The first bad record is {body['seq']}." in done.out) == (1, True)
    assert "does not verify" in fraylog.complaint("import", "f.fray")


NEWER = {
    "chess": lambda log: log[0]["events"][0]["identity"].update(rules="chess"),
    "edition 99": lambda log: log[0]["command"].update(args={"edition": 99}),
    "edition 98": lambda log: log[0]["command"].update(args={"table_edition": 98}),
    "format 97": lambda log: log[0]["events"][0].update(format=97),
    "spell-cast": lambda log: log[2]["events"].append({"event": "spell-cast"}),
    "edition 96": lambda log: log[2].update(
        events=[{"event": "edition-set", "edition": {"rules": 96}}]
    ),
}


@pytest.mark.parametrize("missing", NEWER)
def test_what_cannot_be_checked_is_named_and_is_not_called_wrong(fraylog, missing):
    log = unpacked(ARCHIVES["duel-by-bots"])
    log[2] = {key: log[2][key] for key in log[2] if key in ("seq", "time_ms", "command")} | {
        "rules_version": "newer",
        "events": log[2]["events"],
    }
    NEWER[missing](log)
    write(log)
    done = fraylog.run("verify", "f.fray")
    told = " ".join(done.out.split())
    assert done.status == 2
    assert "Chain: sound" in told and "Dice: sound" in told and "Rulings: cannot check" in told
    assert missing in told and "WRONG" not in told
    assert missing in fraylog.complaint("import", "f.fray")

    body, _ = last_with(log, "faces")
    body["dice"][0]["face"] = body["dice"][0]["face"] % 6 + 1
    write(log)
    done = fraylog.run("verify", "f.fray", "--json")
    assert (done.status, {each["kind"] for each in json.loads(done.out)["problems"]}) == (
        1,
        {"dice"},
    )


def test_dice_of_a_newer_algorithm_cannot_be_checked(fraylog):
    log = unpacked(ARCHIVES["duel-by-bots"])
    log[0]["anchor"]["algorithm"] = "quantum"
    write(log)
    done = fraylog.run("verify", "f.fray")
    assert done.status == 2
    assert "Dice: cannot check" in " ".join(done.out.split()) and "quantum" in done.out


@pytest.fixture
def page(fraylog):
    Path("f.fray").write_bytes(ARCHIVES["duel-disputed"])
    fraylog("export", "f.fray", "--out", "f.html")
    return Path("f.html").read_bytes()


def test_a_page_verifies_however_it_was_saved_and_reads_as_its_archive(fraylog, page):
    expected = fraylog.json("verify", "f.fray")
    for saved in (page, b"\xef\xbb\xbf" + page, page.replace(b"\n", b"\r\n") + b"\r\n"):
        Path("saved.txt").write_bytes(saved)
        assert fraylog.json("verify", "saved.txt") == expected
    assert "Story:     sound" in fraylog("verify", "f.html")
    assert fraylog("replay", "f.html") == fraylog("replay", "f.fray")
    assert "is open" in fraylog("import", "f.html")


@pytest.mark.parametrize("told_by", [None, "another release"])
def test_a_page_that_shows_anything_but_its_log_fails(fraylog, page, told_by):
    def claim(replay):
        replay.told_by = told_by or replay.told_by
        write_views_out(replay)

    for forge in PAGE_FORGERIES:
        Path("f.html").write_bytes(forged_page(forged_page(page, claim), forge))
        done = fraylog.run("verify", "f.html")
        assert (done.status, "Story:     WRONG" in done.out) == (1, True), forge.__name__
        assert "today's telling" in done.out


def test_a_page_with_a_forged_log_fails(fraylog, page):
    def forge(replay):
        del replay.records[2]

    Path("f.html").write_bytes(forged_page(page, forge))
    done = fraylog.run("verify", "f.html")
    assert (done.status, "The first bad record is 2." in done.out) == (1, True)


def test_a_page_whose_program_was_changed_cannot_be_vouched_for(fraylog, page):
    Path("f.html").write_bytes(page.replace(b"</body>", b"<p>Ada hits.</p></body>"))
    done = fraylog.run("verify", "f.html")
    assert (done.status, "Page:      cannot check" in done.out) == (2, True)


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (b"<!doctype html><p>Hello", "holds no Fraylog fight"),
        (b'<script id="replay" type="text/plain">AAA</script>', "damaged"),
        (b'<script id="replay" type="text/plain"></script>', "damaged"),
    ],
)
def test_a_page_with_no_fight_is_refused(fraylog, data, complaint):
    Path("f.html").write_bytes(data)
    assert complaint in fraylog.complaint("verify", "f.html")
