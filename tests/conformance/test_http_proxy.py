"""`https_proxy` in the environment is for remote servers, never for this machine's."""

import os
import socket
import subprocess
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from fraylog_client.links import is_this_machine
from tests.conformance.driver import LANGUAGES, Driver
from tests.support.servers import FRAYLOG


def _copy(source, target):
    with suppress(OSError):
        while data := source.recv(2**16):
            target.sendall(data)
        target.shutdown(socket.SHUT_WR)


class Tunnel(BaseHTTPRequestHandler):
    """Whatever is asked for, it leads only to the test's own server."""

    def log_message(self, *_):
        self.server.asked.append(self.path)

    def do_CONNECT(self):
        with socket.create_connection(("127.0.0.1", self.server.upstream_port)) as upstream:
            self.send_response(200)
            self.end_headers()
            threading.Thread(target=_copy, args=(upstream, self.connection), daemon=True).start()
            _copy(self.connection, upstream)


@pytest.fixture
def proxy(server):
    """`asked` lists what it was asked for, and `env` is an environment that names it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Tunnel) as proxy:
        proxy.asked, proxy.upstream_port = [], int(server.grpc.rpartition(":")[2])
        settings = dict.fromkeys(
            ("https_proxy", "http_proxy", "grpc_proxy"), f"http://127.0.0.1:{proxy.server_port}"
        ) | {"no_proxy": "", "no_grpc_proxy": ""}
        proxy.env = settings | {name.upper(): value for name, value in settings.items()}
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        yield proxy
        proxy.shutdown()


def watch(driver, proxy, *links):
    settings = [f"{name}={value}" for name, value in proxy.env.items()]
    behind = Driver(["env", *settings, *driver.command])
    try:
        for link in links:
            assert behind.ask("watch", link=link, until=0) == {"ok": None}
    finally:
        behind.stop()


@pytest.mark.parametrize("language", LANGUAGES)
def test_this_machine_is_reached_directly(language, drivers, server, proxy):
    link = server.open_table("duel")["red"]
    named = link.replace("127.0.0.1", "localhost"), link.replace("&grpc=", "&grpc=LocalHost:")
    watch(drivers(language), proxy, link, *named)
    assert proxy.asked == []


@pytest.mark.parametrize("language", ["python", "go"])
def test_a_remote_server_is_reached_through_the_proxy(language, drivers, server, proxy):
    link = server.open_table("duel")["red"].replace("127.0.0.1", "fray.example")
    watch(drivers(language), proxy, link)
    assert set(proxy.asked) == {f"fray.example:{proxy.upstream_port}"}


def test_the_demo_needs_no_proxy(proxy):
    command = [FRAYLOG, "demo", "--seed", "1", "--json"]
    done = subprocess.run(command, env=os.environ | proxy.env, capture_output=True, timeout=120)
    assert (done.returncode, done.stderr, proxy.asked) == (0, b"", [])


def test_which_addresses_are_this_machines():
    own = "127.0.0.1 127.9.8.7 [::1] [::ffff:127.0.0.1] 0.0.0.0 [::] LocalHost. fray.localhost"
    others = "192.0.2.1 [2001:db8::1] localhost.example notlocalhost 127.0.0.1.example"
    for host in f"{own} {others}".split():
        assert is_this_machine(f"{host}:8470") == (host in own.split()), host
