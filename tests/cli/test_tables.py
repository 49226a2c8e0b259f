"""Opening tables, giving single commands, and a host's upkeep."""

from pathlib import Path

from tests.support.scenes import BREAKING_OFF


def at(fraylog, link, figure):
    tokens = fraylog.json("replay", link)["view"]["tokens"]
    return next(tuple(token["cells"][0].values()) for token in tokens if token["id"] == figure)


def test_new_prints_a_link_for_each_seat(fraylog):
    table = fraylog.json("new", "Duel", "--bot", "blue", "--time-limit", 600)
    assert (list(table), list(table["players"])) == (
        ["table", "gm", "spectator", "players"],
        ["red", "blue"],
    )
    view = fraylog.json("replay", table["gm"])["view"]
    assert view["time_limit_seconds"] == 600
    assert [seat["name"] for seat in view["seats"] if seat["bot"]] == ["blue"]
    assert fraylog("new", "duel").count("#table=") == 4


def test_every_sample_prints_as_a_file_that_opens(fraylog):
    names = [sample["name"] for sample in fraylog.json("samples")]
    assert {"duel", "brawl", "ambush"} <= set(names)
    Path("mine.toml").write_text(fraylog("samples", "brawl"))
    assert fraylog.json("new", "mine.toml")["players"]


def test_do_gives_actions_answers_orders_and_rulings(fraylog, server):
    links = server.open_table(BREAKING_OFF, seed=1)
    assert "move path=…" in fraylog("do", links["red"])
    assert "--for: ada, cato" in fraylog.complaint("do", links["red"], "pass")
    fraylog("do", links["red"], "move", "path=4,5 3,5", "--for", "Ada")
    assert "nothing to decide" in fraylog.complaint("do", links["gm"], "pass", "--for", "ada")
    assert "Ada moves" in fraylog("do", links["blue"], "decline")
    assert at(fraylog, links["red"], "ada") == (3, 5)
    assert "never" in fraylog(
        "do", links["blue"], "order", "figure=bram", "topic=strike", "order=never"
    )
    assert '"12"' in fraylog("do", links["gm"], "place", "figure=cato", "at=2, 2", "why=12")
    assert at(fraylog, links["red"], "cato") == (2, 2)
    assert "Only the GM" in fraylog.complaint("do", links["red"], "end", "why=Tired")


def test_a_path_of_one_cell_is_a_destination(fraylog, server):
    red = server.open_table(BREAKING_OFF.replace("[6, 5]", "[16, 5]"))["red"]
    fraylog("do", red, "move", "path=8,7", "--for", "ada")
    assert at(fraylog, red, "ada") == (8, 7)
    fraylog("do", red, "take-back")
    assert at(fraylog, red, "ada") == (5, 5)


def test_entered_dice_are_listed_by_verify(fraylog, links):
    fraylog("do", links["gm"], "seat", "seat=red", "hand-dice=yes")
    fraylog("do", links["red"], "tackle", "target=bram")
    assert "rolls 10" in fraylog("do", links["red"], "enter", "faces=3,3,4")
    assert "entered the faces [3, 3, 4]" in fraylog("verify", links["blue"])


def test_fork_and_import_play_on_from_a_link_or_a_file(fraylog, links):
    start = fraylog.json("replay", links["gm"])
    fraylog("do", links["red"], "tackle", "target=bram")
    fraylog("export", links["gm"], "--out", "f.fray")
    for fight in (links["gm"], "f.fray"):
        forked = fraylog.json("fork", fight, "--at", start["seq"])
        assert fraylog.json("verify", forked["gm"])["state"] == start["state"]
        fraylog("do", forked["players"]["red"], "pass")
    imported = fraylog.json("import", "f.fray")
    assert (
        fraylog.json("verify", imported["gm"])["state"] == fraylog.json("verify", "f.fray")["state"]
    )


def test_invites_are_added_replaced_and_revoked(fraylog, links):
    second = fraylog("invite", links["gm"], "red").strip()
    fraylog("replay", links["red"])
    third = fraylog.json("invite", links["gm"], "red", "--replace")["link"]
    fraylog.complaint("replay", second)
    fraylog("replay", third)
    fraylog("invite", links["gm"], "red", "--revoke")
    fraylog.complaint("replay", third)


def test_a_host_recovers_backs_up_and_deletes(fraylog, own_server, monkeypatch):
    monkeypatch.setenv("FRAYLOG_HOST_KEY", own_server.host_key)
    monkeypatch.setenv("FRAYLOG_SERVER", own_server.grpc)
    table = fraylog.json("new", "duel")["table"]
    assert table in fraylog("tables")
    gm = fraylog("recover", table).strip()
    head = fraylog.json("verify", gm)["head"]
    assert fraylog.json("backup", "--db", own_server.db, "--out", "saved.db")["tables"] == 1
    assert "--yes" in fraylog.complaint("delete", table)
    fraylog("delete", table, "--yes")
    assert fraylog.json("tables") == []
    own_server.stop()
    assert fraylog.json("restore", "saved.db", "--db", own_server.db)["tables"] == 1
    own_server.start()
    assert fraylog.json("verify", gm)["head"] == head
