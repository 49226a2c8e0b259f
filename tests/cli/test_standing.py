"""What the command line says of a table that is over, is waiting, or has lost history."""

import io
import re
import subprocess

from fraylog.v1.table_service_pb2 import Finding, VerifyResponse
from fraylog_client.terminal.screen import Screen
from fraylog_server.cli.verdicts import show_verdict
from tests.support.servers import FRAYLOG
from tests.support.wire import eventually, open_seats


def test_tables_says_whom_each_awaits_or_who_won(fraylog, server, links):
    drawn, won = open_seats(server)["gm"], open_seats(server)["gm"]
    drawn.give("end", why="Dawn.")
    won.give("end", winner="blue", why="Red yields.")
    waiting = re.search(r"table=(\w+)", links["red"])[1]

    def standing(table_id):
        return next(line for line in fraylog("tables").splitlines() if table_id in line)

    eventually(lambda: "over: blue won" in standing(won.table_id))
    eventually(lambda: "over: a draw" in standing(drawn.table_id))
    eventually(lambda: "awaits red" in standing(waiting))


def test_a_watcher_whose_log_is_cut_short_is_told_how_to_go_on(own_server, tmp_path):
    link = own_server.open_table("duel")["gm"]
    assert own_server.run("backup", "--db", own_server.db, "--out", tmp_path / "b.db").stdout
    assert own_server.run("note", link, 0, "Soon lost.").returncode == 0
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([FRAYLOG, "watch", link], **pipes) as watcher:
        try:
            assert any("Soon lost." in line for line in watcher.stdout)
            own_server.db = str(tmp_path / "b.db")
            own_server.restart()
            _, complaint = watcher.communicate(timeout=120)
        finally:
            watcher.kill()
    assert watcher.returncode == 1
    assert re.search(r"cut short.* Run the command again.* the log as it now is", complaint)


def test_a_verdict_points_to_a_loss_of_records():
    lost = Finding(seq=7, kind="lost", text="The store lost records.")
    verdict, shown = VerifyResponse(ok=True, records=9, marks=[lost]), io.StringIO()
    show_verdict(Screen(shown), verdict, with_head=False, is_page=False)
    assert "record 7 (lost): The store lost records." in shown.getvalue()
    assert "But the server's store lost records, as told in record 7" in shown.getvalue()
