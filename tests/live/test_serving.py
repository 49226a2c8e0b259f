"""Starting a server, and what its host sees of it."""

import json
import signal
import ssl
import stat
import subprocess
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
import trustme
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from fraylog_client import Host, Table
from fraylog_client.commands import command
from fraylog_client.errors import Unreachable
from fraylog_client.host import seat_links
from fraylog_client.links import Link
from fraylog_server.api.settings import Settings
from fraylog_server.engine.refusal import Refusal
from tests.live.scenes import STANDOFF, flight
from tests.support.servers import FRAYLOG
from tests.support.wire import Grpc, eventually, host_of, open_seats, refused

FREE_PORTS = ("--listen", "127.0.0.1:0", "--web", "127.0.0.1:0")
KEY = "k" * 16


def complaint(server, tmp_path, *flags):
    """The one line with which another server refuses to start."""
    done = server.run("serve", "--db", tmp_path / "other.db", *FREE_PORTS, *flags)
    assert (done.returncode, done.stdout) == (2, "")
    (line,) = done.stderr.splitlines()
    return line


@pytest.mark.parametrize("flag", ["--listen", "--web"])
def test_a_port_in_use_is_one_clear_line(server, tmp_path, flag):
    line = complaint(server, tmp_path, flag, server.grpc)
    assert f"Cannot listen on {server.grpc}: Address already in use. Choose with {flag}." in line


def test_a_second_server_on_one_sqlite_file_is_refused(server, tmp_path):
    assert "another Fraylog server is using" in complaint(server, tmp_path, "--db", server.db)
    assert open_seats(server)["gm"].note().seq == 1


def test_a_certificate_that_is_not_one_is_one_clear_line(server, tmp_path):
    line = complaint(server, tmp_path, "--tls-cert", __file__, "--tls-key", __file__)
    assert "not a PEM pair" in line


# Only the settings are checked here, so that no test can come to listen beyond loopback.
@pytest.mark.parametrize("port", ["listen", "web"])
@pytest.mark.parametrize("address", ["0.0.0.0:1", "[::]:1", "192.0.2.1:1", "fray.example:1"])
def test_listening_beyond_loopback_takes_tls_or_the_flag(tmp_path, port, address):
    with pytest.raises(Refusal, match=r"without TLS.*--behind-proxy"):
        Settings("", KEY, **{port: address}).addresses()
    for allowed in ({"behind_proxy": True}, {"tls_cert": tmp_path, "tls_key": tmp_path}):
        assert address in map(str, Settings("", KEY, **{port: address}, **allowed).addresses())
        with pytest.raises(Refusal, match="at least 16 characters"):
            Settings("", KEY[1:], **{port: address}, **allowed).addresses()


@pytest.mark.parametrize(
    ("settings", "saying"),
    [
        ({"listen": "8470"}, "not HOST:PORT"),
        ({"web": "localhost:70000"}, "not HOST:PORT"),
        ({"public_grpc": "fray.example"}, "not HOST:PORT"),
        ({"public_url": "fray.example"}, "https://"),
        ({"tls_cert": "cert.pem"}, "go together"),
        ({"host_key": " "}, "empty"),
        ({"host_key": "clé"}, "only ASCII"),
    ],
)
def test_a_faulty_setting_is_named(settings, saying):
    with pytest.raises(Refusal, match=saying):
        Settings(**{"db": "", "host_key": KEY, **settings}).addresses()


def test_tls_covers_both_ports(start, tmp_path):
    authority = trustme.CA()
    ca, cert, key = (tmp_path / name for name in ("ca.pem", "cert.pem", "key.pem"))
    issued = authority.issue_cert("127.0.0.1")
    authority.cert_pem.write_to_path(ca)
    issued.cert_chain_pems[0].write_to_path(cert)
    issued.private_key_pem.write_to_path(key)
    server = start(None, "--tls-cert", cert, "--tls-key", key)

    with Host(server.grpc, server.host_key, ca_file=ca) as host:
        link = seat_links(host.open_table("duel"))["red"]
    with Table(link, ca_file=ca) as table:
        assert table.submit(command("note", on=0, text="In private.")).seq == 1
    with urlopen(link, context=ssl.create_default_context(cafile=ca)) as page:
        assert link.startswith("https://") and page.status == 200

    with pytest.raises(Unreachable), Host(server.grpc) as in_the_clear:
        in_the_clear.list_rule_sets()
    with pytest.raises(ConnectionError):
        urlopen(link.replace("https", "http"))


def test_links_give_the_public_addresses(start):
    public = ("--public-url", "https://fray.example/", "--public-grpc", "grpc.fray.example:443")

    link = start(None, *public).open_table("duel")["red"]

    assert link.startswith("https://fray.example/#table=")
    assert (Link.parse(link).address, Link.parse(link).tls) == ("grpc.fray.example:443", True)


def test_with_no_key_given_it_makes_one_and_keeps_it_private(server, tmp_path):
    env = server.env | {"FRAYLOG_HOST_KEY": "", "XDG_DATA_HOME": str(tmp_path), "HOME": tmp_path}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([FRAYLOG, "serve", "--json", *FREE_PORTS], env=env, **pipes) as process:
        try:
            output = process.stdout.readline()
            (kept,) = tmp_path.rglob("host-key")
            key = kept.read_text().strip()
            with Host(json.loads(output)["grpc"], key) as host:
                assert host.list_tables() == []
        finally:
            process.send_signal(signal.SIGINT)
        output += process.stdout.read()

    assert process.returncode == 0 and key not in output
    for file in (kept, kept.with_name("fraylog.db")):
        assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_reflection_and_health_are_on(server):
    with Grpc(server).channel as channel:
        reflection = ProtoReflectionDescriptorDatabase(channel)
        for name in ("fraylog.v1.TableService", "fraylog.v1.HostService"):
            assert name in reflection.get_services()
            assert reflection.FindFileContainingSymbol(name).package == "fraylog.v1"
            request = health_pb2.HealthCheckRequest(service=name)
            reply = health_pb2_grpc.HealthStub(channel).Check(request)
            assert reply.status == reply.SERVING


def test_metrics_take_the_host_key_and_count_what_happens(own_server):
    with pytest.raises(HTTPError, match="401"):
        urlopen(f"{own_server.web}/metrics")
    seats = open_seats(own_server)
    updates = seats["red"].watch(from_seq=1)

    seats["gm"].notes(3)
    with refused("not-yours"):
        seats["red"].call("Fork")

    assert next(updates).seq == 1
    eventually(lambda: own_server.metric("fraylog_streams_open") == 1)
    assert own_server.metric("fraylog_records_total") == 3
    assert own_server.metric("fraylog_commit_seconds_count") == 3
    assert own_server.metric("fraylog_refusals_total", reason="not-yours") == 1
    assert own_server.metric("fraylog_tables_loaded") == 1
    assert own_server.metric("fraylog_store_up") == 1


def test_logs_are_json_with_table_and_command_ids(start):
    server = start(None, "--log-level", "debug")
    red = open_seats(server)["red"]

    red.note(command_id="first")
    with refused("invalid"):
        red.submit(command("nonsense"), "\x1b[2J\nsecond")

    entries = [entry for entry in server.logged() if entry.get("table") == red.table_id]
    assert [(entry["event"], entry.get("command_id")) for entry in entries] == [
        ("table opened", None),
        ("committed", "first"),
        ("refused", r"\x1b[2J\nsecond"),
    ]


def test_an_idle_table_leaves_memory_and_comes_back_as_it_was(start):
    server = start(None, "--idle-seconds", "1")
    watched = open_seats(server)["gm"]
    updates = watched.watch(from_seq=1)
    red = open_seats(server, STANDOFF)["red"]
    red.submit(flight(red))
    before = red.latest()

    eventually(lambda: server.metric("fraylog_tables_loaded") == 1)

    assert watched.note().hash == next(updates).hash
    assert red.latest() == before


def test_tables_are_listed_newest_first_and_deleted_for_good(server):
    older, newer = (open_seats(server, sample)["gm"] for sample in ("duel", "ambush"))
    host = host_of(server)
    older.note()

    def listed():
        return [
            (each.table_id, each.rules, each.records) for each in host.call("ListTables").tables
        ]

    assert listed()[:2] == [(newer.table_id, "llcf", 1), (older.table_id, "tft", 2)]
    host.call("DeleteTable", table_id=newer.table_id)
    assert listed()[0][0] == older.table_id
    for name in ("DeleteTable", "RecoverTable"):
        with refused("not-found"):
            host.call(name, table_id=newer.table_id)
