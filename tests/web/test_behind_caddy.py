"""The hosting page's recipe, run in the real Caddy on loopback."""

import os
import re
import shlex
import socket
import ssl
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

import grpc
import pytest
import trustme
from playwright.async_api import expect

from fraylog.v1.host_service_pb2 import ListRuleSetsResponse
from fraylog_client import AsyncTable, Host, Refused, Table, command, seat_links
from fraylog_client.links import Link
from tests.support.large_requests import HEALTH, REFLECTION, envelope, large, over_grpc
from tests.support.servers import Server
from tests.support.tools import require
from tests.support.wire import eventually, path_of
from tests.web.visitor import in_the_browser

HOSTING = Path(__file__).parents[2] / "docs/hosting.md"
RECIPE = re.compile(r"For Caddy:\n\n```\n(.*?)```\n\n```sh\nfraylog serve (.*?)\n", re.DOTALL)
CONFINED = """{
    admin off
    auto_https off
    skip_install_trust
    default_bind 127.0.0.1
    servers {
        protocols h1 h2
    }
}
"""


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    """A server behind Caddy. Only the recipe's addresses and its certificate are changed."""
    caddy, folder, authority = require("caddy"), tmp_path_factory.mktemp("caddy"), trustme.CA()
    authority.cert_pem.write_to_path(ca_file := folder / "authority.pem")
    identity = authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem
    identity.write_to_path(folder / "identity.pem")
    recipe, flags = RECIPE.search(HOSTING.read_text("utf-8")).groups()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"127.0.0.1:{port}"
    flags = shlex.split(re.sub(r"fray\.example(:443)?", address, flags))
    with Server(folder, None, *flags) as server:
        for written, here in {
            "fray.example {": f"https://{address} {{\ntls identity.pem identity.pem",
            "127.0.0.1:8470": server.grpc,
            "127.0.0.1:8471": server.web.removeprefix("http://"),
        }.items():
            assert recipe.count(written) == 1
            recipe = recipe.replace(written, here)
        (folder / "Caddyfile").write_text(CONFINED + recipe)
        env = os.environ | dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
        with subprocess.Popen([caddy, "run"], cwd=folder, env=env) as process:
            try:
                eventually(lambda: process.poll() is not None or is_listening(port))
                assert process.poll() is None
                yield SimpleNamespace(server=server, address=address, ca_file=ca_file)
            finally:
                process.kill()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def host(proxied):
    with Host(proxied.address, proxied.server.host_key, ca_file=proxied.ca_file) as host:
        yield host


def post(proxied, name, kind, body):
    trusting = HTTPSHandler(context=ssl.create_default_context(cafile=proxied.ca_file))
    request = Request(f"https://{proxied.address}{path_of(name)}", body, {"content-type": kind})
    with build_opener(ProxyHandler({}), trusting).open(request, timeout=60) as reply:
        return reply.read()


def secure_channel(proxied):
    trusted = grpc.ssl_channel_credentials(proxied.ca_file.read_bytes())
    return grpc.secure_channel(proxied.address, trusted)


def test_grpc_with_a_live_stream(proxied, host):
    link = seat_links(host.open_table("duel"))["red"]
    assert link.startswith(f"https://{proxied.address}/")
    with Table(link, ca_file=proxied.ca_file) as table:
        updates = table.updates(0)
        assert next(updates).seq == 0
        receipt = table.submit(command("note", on=0, text="Through the proxy."))
        assert next(updates).hash == receipt.hash
    with secure_channel(proxied) as channel:
        assert over_grpc(channel, HEALTH, b"") == over_grpc(channel, REFLECTION, b":\0") == "OK"


@pytest.mark.parametrize("kind", ["application/grpc-web", "application/grpc-web+proto"])
def test_grpc_web(proxied, kind):
    reply = post(proxied, "ListRuleSets", kind, envelope(b""))
    end = 5 + int.from_bytes(reply[1:5])
    assert ListRuleSetsResponse.FromString(reply[5:end]).rule_sets
    assert b"grpc-status: 0" in reply[end:]


def test_connect(proxied):
    assert b'"tft"' in post(proxied, "ListRuleSets", "application/json", b"{}")


@in_the_browser
async def test_the_page_follows_a_fight_live(proxied, visit):
    links = proxied.server.open_table("duel")
    red = await visit(links["red"], ignore_https_errors=True)
    await red.catch_up(1)
    reached = ("--ca-file", proxied.ca_file)
    assert proxied.server.run("note", links["blue"], 0, "Seen at once.", *reached).returncode == 0
    await expect(red.log).to_contain_text("Seen at once.")


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_only_an_import_may_be_large(proxied, host):
    token = Link.parse(seat_links(host.open_table("duel"))["red"]).token
    before = proxied.server.peak_megabytes()
    with secure_channel(proxied) as channel:
        for path in (path_of("Submit"), path_of("Play"), REFLECTION):
            assert over_grpc(channel, path, large(), token) != "OK"
    assert proxied.server.peak_megabytes() - before < 15
    with pytest.raises(Refused, match="not a Fraylog archive"):
        host.import_table(bytes(5 * 2**20))


async def test_a_play_stream_goes_on_past_the_proxys_limit(proxied):
    note = command("note", on=0, text="\N{DAGGER KNIFE}" * 2000)
    link = proxied.server.open_table("duel")["red"]
    async with AsyncTable(link, ca_file=proxied.ca_file) as table:
        async for update in table.updates(0, play=True):
            if update.seq == 300:
                break
            assert (await table.submit(note)).seq == update.seq + 1
    assert update.seq == 300
