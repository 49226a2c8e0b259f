"""Real servers tell a stand-in what happens at their tables."""

import json
import re
import sys

import pytest

from fraylog.v1 import host_service_pb2 as pb
from tests.live.scenes import STANDOFF, answer
from tests.live.test_secrets import CORRIDOR, FEATURES, own, understanding
from tests.support.inbox import Inbox
from tests.support.servers import Server
from tests.support.wire import eventually, host_of, open_seats, refused, seat_all

QUICK = ("--notify-seconds", "0", "--log-level", "debug")
NEVER = ("--notify-seconds", "3600")
GREETING = "will come here"
CELLAR = b"""
title = "The cellar"
rules = "llcf"
explore = true
hide = ["figures", "map"]
map = { width = 9, height = 1, start = [[0, 0]], doors = [{ between = [[3, 0], [4, 0]] }] }
figure = [{ id = "lurker", side = "green", at = [7, 0] }]
"""


class WithoutApprise(Server):
    program = (
        sys.executable,
        "-c",
        "import sys; sys.modules['apprise'] = None; from fraylog_server.cli import main; main()",
    )


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("notifying"), None, *QUICK) as running:
        yield running


def host_at(server, seats):
    host = host_of(server)
    host.table_id = seats["gm"].table_id
    return host


def statuses(host):
    return {each.seat: each for each in host.call("ListNotifications").notifications}


def test_an_address_gets_the_story_whom_the_table_awaits_and_a_link(server, inbox):
    seats = open_seats(server, STANDOFF, seed=1, time_limit_seconds=3600)
    host = host_at(server, seats)
    seats["red"].note("Before it was set.")
    host.call("SetNotification", url=inbox.url("table"))
    host.call("SetNotification", url=inbox.url("red"), seat="RED")

    link = re.escape(f"{server.web}/#table={host.table_id}")
    standing = r"Waiting for red \(ada\)\.\nTime runs out on .* UTC\.\n"
    assert re.search(rf"\n\n{standing}{link}$", inbox.until(GREETING, "table"), re.IGNORECASE)
    assert re.search(rf"It is your turn\. .*\n.*\n{link}&seat=red$", inbox.until(GREETING, "red"))

    seats["blue"].note("Hello, @everyone.")
    assert "@everyone" not in inbox.until("everyone", "table")
    answer(seats["red"], "attack", target="bram")
    assert "Hello" not in inbox.until("attacks", "table")
    assert "Before" not in str(inbox.posts)
    assert statuses(host)[""].state == pb.NOTIFICATION_STATE_WORKING

    assert host.call("RemoveNotification", seat="red").removed
    assert list(statuses(host)) == [""]
    fork = seat_all(server, {i.seat: i.link for i in seats["gm"].call("Fork").opened.invites})
    assert statuses(host_at(server, fork)) == {}


def test_each_audience_is_told_only_what_it_may_know(server, inbox):
    seats = understanding(open_seats(server, CORRIDOR, seed=3))
    gm, host = seats["gm"], host_at(server, seats)
    audiences = {"table": "", "red": "red", "gm": "gm"}
    for path, seat in audiences.items():
        host.call("SetNotification", url=inbox.url(path), seat=seat)
    for path in audiences:
        inbox.until(GREETING, path)

    gm.give("damage", figure="lurker", hits=1, why="A hidden trap")
    gm.give("note", on=0, text="For blue alone.", to="blue")
    inbox.until("For blue alone", "gm")
    gm.give("note", on=0, text="For red alone.", to="red")
    inbox.until("For red alone", "red")
    assert (len(inbox.messages("table")), len(inbox.messages("red"))) == (1, 2)

    while (decision := seats["red"].latest().view.decisions[0]).id:
        seats["red"].give("pass", own(seats["red"]))
    assert decision.seat == "blue"
    gm.note("That is all.")
    told = {}
    for path in audiences:
        assert "Waiting for blue (orc" in inbox.until("That is all", path).replace("Orc", "orc")
        told[path] = " ".join(inbox.messages(path)).lower()
    for secret in ("lurker", "guard", "trap", "for blue alone"):
        assert [path for path in audiences if secret in told[path]] == ["gm"], secret
    assert "for red alone" not in told["table"]


def test_nobody_is_awaited_while_exploring_and_the_next_chapter_gives_the_title(server, inbox):
    seats = open_seats(server, STANDOFF)
    gm = seats["gm"]
    gm.transport.features = f"{FEATURES},chapters"
    host_at(server, seats).call("SetNotification", url=inbox.url(), seat="red")
    inbox.until(GREETING)

    gm.call("NextFight", command_id="next", file=CELLAR, keep={"ids": ["ada"]})

    assert "Waiting" not in inbox.until("The cellar")
    assert inbox.posts[-1][1]["title"] == "Fraylog: The cellar"
    assert gm.decision().optional
    assert "lurker" not in str(inbox.posts).lower()


def test_a_dead_address_fails_alone_and_catches_up_when_it_is_back(server, inbox):
    seats = open_seats(server, STANDOFF)
    host = host_at(server, seats)
    with Inbox() as dead, Inbox() as hanging:
        dead.status = 404
        hanging.awake.clear()
        urls = {
            "blue": f"json://user:s3cret@{dead.address}/hook",
            "gm": f"{hanging.url()}?rto=600&+token=s3cret",
            "red": inbox.url(),
        }
        replies = [host.call("SetNotification", url=url, seat=seat) for seat, url in urls.items()]
        eventually(lambda: hanging.attempts and statuses(host)["blue"].failing_since_ms)

        seats["red"].note("Play goes on.")
        inbox.until("Play goes on")
        failing = statuses(host)["blue"]
        assert failing.state == pb.NOTIFICATION_STATE_FAILING
        assert failing.cause == "The service answered with status 404."
        assert (hanging.attempts, hanging.posts) == (1, [])

        dead.status = 200
        hanging.awake.set()
        dead.until("Play goes on")
        hanging.until("Play goes on")
        eventually(lambda: statuses(host)["blue"].state == pb.NOTIFICATION_STATE_WORKING)

    seats["red"].note("Now nobody listens.")
    assert "connection failed" in eventually(lambda: statuses(host)["blue"].cause)
    for seat in urls:
        host.call("RemoveNotification", seat=seat)
    for wrong in ("s3cret", "nope://s3cret", inbox.url("\0s3cret"), inbox.url("s3cret" * 999)):
        with refused("invalid", "Apprise cannot use") as caught:
            host.call("SetNotification", url=wrong)
        replies.append(caught.value)
    with refused("invalid", "no such seat") as caught:
        host.call("SetNotification", url=inbox.url(), seat=urls["blue"])

    shown = [replies, caught.value, failing, seats["gm"].bodies(), server.logged()]
    assert "an address is failing" in str(shown)
    for part in ("s3cret", dead.address, "/hook"):
        assert part not in str(shown)
    assert server.metric("fraylog_notifications_total", outcome="failed")


def test_a_removed_seat_is_told_no_more(server, inbox):
    seats = open_seats(server, STANDOFF)
    host = host_at(server, seats)
    host.call("SetNotification", url=inbox.url(), seat="blue")
    inbox.until(GREETING)
    seats["gm"].give("remove-seat", seat="blue")
    eventually(lambda: not statuses(host))
    assert len(inbox.posts) == 1


def test_unsent_story_outlasts_a_kill_and_comes_as_one_message(tmp_path, inbox):
    with Server(tmp_path, None, *NEVER) as server:
        seats = open_seats(server, STANDOFF)
        host_at(server, seats).call("SetNotification", url=inbox.url())
        seats["gm"].notes(400, "Early.")
        seats["gm"].note("Last.")
        server.flags = QUICK
        server.restart()
        message = inbox.until("Last.")
    assert inbox.messages() == [message]
    assert message.startswith("(Earlier lines are left out")
    assert message.count("Early.") > 20


def test_several_servers_send_each_line_once_and_one_without_apprise_none(
    tmp_path, postgres, inbox
):
    db, paths = postgres.new_database(), [f"hook{n}" for n in range(8)]
    with (
        WithoutApprise(tmp_path, db, *QUICK) as lacking,
        Server(tmp_path, db, *QUICK) as one,
        Server(tmp_path, db, *QUICK) as two,
    ):
        tables = [open_seats(lacking, STANDOFF) for _ in paths]
        with refused("illegal", r"pip install .*\[notify\]"):
            host_at(lacking, tables[0]).call("SetNotification", url=inbox.url())
        for seats, path, server in zip(tables, paths, [one, two] * 4, strict=True):
            host_at(server, seats).call("SetNotification", url=inbox.url(path))
        for n in range(3):
            for seats in tables:
                seats["gm"].note(f"Line {n}.")
            for path in paths:
                inbox.until(f"Line {n}.", path)
    for path in paths:
        assert re.findall(r"Line (\d)", str(inbox.messages(path))) == ["0", "1", "2"]
    assert lacking.logged("error") == one.logged("error") == two.logged("error") == []


def test_the_command_sets_lists_and_removes(server, inbox):
    table_id = open_seats(server, STANDOFF)["gm"].table_id

    def notify(*arguments):
        return server.run("notify", table_id, *arguments, "--server", server.grpc)

    assert re.search(r"red +JSON", notify(inbox.url(), "--seat", "red").stdout)
    inbox.until(GREETING)
    assert [each["seat"] for each in json.loads(notify("--json").stdout)] == ["red"]
    assert notify("--off").returncode == 2
    assert "no addresses" in notify("--off", "--seat", "red").stdout
