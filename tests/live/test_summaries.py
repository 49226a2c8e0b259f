"""The host's list says how each table stands."""

from tests.live.scenes import STANDOFF, flight
from tests.support.wire import host_of, open_seats


def standing(server, seat):
    (row,) = [t for t in host_of(server).call("ListTables").tables if t.table_id == seat.table_id]
    return row.over, row.winner, list(row.awaits)


def test_it_follows_the_fight_without_loading_it(start, db, tmp_path):
    server = start(db)
    seats = open_seats(server, STANDOFF)
    gm, asked = seats["gm"], open_seats(server, STANDOFF)["red"]
    assert standing(server, gm) == (False, "", ["red"])
    asked.submit(flight(asked))
    gm.give("remove-figure", figure="bram", why="Fled")
    assert server.run("backup", "--db", db, "--out", tmp_path / "copy.db").returncode == 0

    for each in (server.restart(), start(str(tmp_path / "copy.db"))):
        assert standing(each, gm) == (True, "red", [])
        assert standing(each, asked) == (False, "", ["blue"])
        assert each.metric("fraylog_tables_loaded") == 0
