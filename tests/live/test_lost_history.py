"""A store that turns out to be behind what a server has already shown."""

import msgpack
import psycopg
import pytest

from fraylog_client import HistoryChanged, Table, command
from fraylog_server.history.verifying import verify_archive
from tests.support.scenes import FACE_TO_FACE
from tests.support.servers import Server
from tests.support.wire import eventually, host_of, refused, sit

ROLL = command("check", figure="ada", why="To see the dice")


@pytest.fixture(scope="module")
def pair(postgres, tmp_path_factory):
    folder, db = tmp_path_factory.mktemp("pair"), postgres.new_database()
    with Server(folder, db) as one, Server(folder, db) as other:
        yield one, other


def back_up(server, folder):
    assert server.run("backup", "--db", server.db, "--out", folder / "then.db").returncode == 0
    return folder / "then.db"


def put_back(server, table_id, backup):
    host_of(server).call("DeleteTable", table_id=table_id)
    assert server.run("restore", backup, "--db", server.db).returncode == 0


def cut_to(server, table_id, records):
    """Lose the later records without a word to any server, as a failover does."""
    with psycopg.connect(server.db) as db:
        key = (records, table_id.encode())
        db.execute("DELETE FROM fraylog_records WHERE seq >= %s AND table_id = %s", key)
        db.execute("UPDATE fraylog_tables SET next_seq = %s WHERE table_id = %s", key)


def next_link(gm):
    gm.submit(ROLL)
    return msgpack.unpackb(gm.latest().body)["link"]


def losses(server, table_id):
    logged = server.logged("error")
    assert {each["event"] for each in logged} <= {"the store has lost records"}
    return [
        (each["last_seen"], each["last_stored"]) for each in logged if each["table"] == table_id
    ]


def test_after_each_restore_play_goes_on_with_dice_that_nobody_has_seen(pair, tmp_path):
    one, other = pair
    gm = sit(one, one.open_table(FACE_TO_FACE, seed=1)["gm"])
    seen, backup = [next_link(gm)], back_up(one, tmp_path)

    for _ in range(2):
        seen += [next_link(gm), next_link(gm)]
        put_back(other, gm.table_id, backup)
        assert [line.kind for line in gm.latest().lines] == ["history-lost"]
    seen.append(next_link(gm))

    assert len(set(seen)) == len(seen)
    assert losses(one, gm.table_id) == [(3, 1), (4, 1)]
    verdict = gm.call("Verify")
    assert verdict.ok and (2, "lost") in [(mark.seq, mark.kind) for mark in verdict.marks]
    with refused("too-new", "archive-changes"):
        gm.export()


def test_a_restore_that_lacks_nothing_changes_nothing(pair, tmp_path):
    one, other = pair
    gm = sit(one, one.open_table(FACE_TO_FACE)["gm"])
    receipt = gm.submit(ROLL)

    put_back(other, gm.table_id, back_up(one, tmp_path))

    assert gm.latest().hash == receipt.hash
    assert not losses(one, gm.table_id)


@pytest.mark.parametrize("written_since", [0, 2, 3])
def test_a_head_that_is_gone_is_never_built_on_and_everyone_is_told(pair, written_since):
    one, other = pair
    link = one.open_table(FACE_TO_FACE)["gm"]
    gm, before = sit(one, link), one.metric("fraylog_history_lost_total")
    with Table(link) as early:
        gm.notes(2)
        watcher, updates = gm.watch(from_seq=3), early.updates()
        assert next(updates).seq == 2

        cut_to(one, gm.table_id, 1)
        if written_since:
            sit(other, link).notes(written_since, "Another history")
        else:
            with refused("try-again", "history has changed"):
                gm.note()

        with refused("try-again", "history has changed") as told:
            next(watcher)
        assert told.value.rule == "table.history"
        with pytest.raises(HistoryChanged):
            next(updates)
    eventually(lambda: one.metric("fraylog_history_lost_total") == before + 1)

    with Table(link) as late:
        last = late.submit(ROLL).seq
        assert last == written_since + 2
        assert any(update.seq == last for update in late.updates(0))
        report = verify_archive(late.export()).report
    assert not report.problems and not report.unchecked


def test_a_snapshot_of_records_that_were_lost_is_not_used(pair):
    one, other = pair
    link = one.open_table(FACE_TO_FACE)["gm"]
    gm = sit(one, link)
    gm.notes(150)

    cut_to(one, gm.table_id, 50)

    assert sit(other, link).latest().seq == 49
