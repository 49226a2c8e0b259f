"""`serve --allow-origin`: a page from another site calls the API, if the host allows it."""

import subprocess
import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from fraylog_server.api.origins import parse_origin
from fraylog_server.engine.refusal import Refusal
from tests.support.node import workspace
from tests.support.servers import Server
from tests.support.wire import path_of
from tests.web.visitor import in_the_browser

PLAY = """async ([web, key]) => {
    const { Host, command, join } = await import("/sdk.js");
    const options = { patienceMs: 1 };
    try {
        const opened = await new Host(web, key, options).openTable({ sample: "duel" });
        const table = join(opened.invites[0].link, options);
        for await (const update of table.updates()) {
            if (update.seq > 0) return update.kind;
            await table.submit(command("note", { on: 0, text: "From afar." }));
        }
    } catch (error) {
        return error.reason ?? error.constructor.name;
    }
}"""
GRPC_WEB = """async (url) => {
    const headers = {
        "content-type": "application/grpc-web+proto",
        "x-grpc-web": "1",
        "x-user-agent": "grpc-web-javascript/0.1",
        "grpc-timeout": "soon",
    };
    const reply = await fetch(url, { method: "POST", headers, body: new Uint8Array(5) });
    return [reply.headers.get("grpc-status"), reply.headers.get("grpc-message")];
}"""


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    """Three origins, each with an empty page and the TypeScript SDK."""
    folder, clients = tmp_path_factory.mktemp("site"), workspace()
    (folder / "index.html").write_text('<link rel="icon" href="data:,">')
    bundle = ["typescript/dist/index.js", "--platform=browser", "--file", folder / "sdk.js"]
    subprocess.run([clients / "node_modules/.bin/rolldown", *bundle], cwd=clients, check=True)
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ExitStack() as stack:
        origins = []
        for _ in range(3):
            site = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), handler))
            threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(site.shutdown)
            origins.append(f"http://127.0.0.1:{site.server_port}")
        yield origins


@pytest.fixture(scope="module")
def welcoming(sites, tmp_path_factory):
    """It allows the first two sites."""
    flags = ("--allow-origin", sites[0], "--allow-origin", f"{sites[1].upper()}/")
    with Server(tmp_path_factory.mktemp("welcoming"), None, *flags) as server:
        yield server


@in_the_browser
async def test_an_allowed_site_plays_and_reads_its_errors(visit, sites, welcoming):
    visit.expect_refusals()
    for site in sites[:2]:
        page = (await visit(site)).page
        assert await page.evaluate(PLAY, [welcoming.web, welcoming.host_key]) == "note"
    assert await page.evaluate(PLAY, [welcoming.web, "wrong"]) == "unauthenticated"
    status, message = await page.evaluate(GRPC_WEB, welcoming.web + path_of("ListRuleSets"))
    assert (status, "timeout" in message) == ("3", True)


@in_the_browser
async def test_no_other_site_may_and_by_default_none(visit, sites, welcoming, server):
    visit.expect_refusals()
    visit.excused.append("blocked by CORS policy")
    for site, called in [(sites[2], welcoming), (sites[0], server)]:
        page, before = (await visit(site)).page, called.metric("fraylog_tables_loaded")
        assert await page.evaluate(PLAY, [called.web, called.host_key]) == "ConnectionError"
        assert called.metric("fraylog_tables_loaded") <= before


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        (" HTTPS://VTT.Example/ ", "https://vtt.example"),
        ("https://vtt.example:443", "https://vtt.example"),
        ("http://vtt.example:443", "http://vtt.example:443"),
        ("http://[0:0::1]:5173/", "http://[::1]:5173"),
        ("https://Würfel.example", "https://xn--wrfel-kva.example"),
        ("*", "*"),
    ],
)
def test_an_origin_is_read_as_a_browser_writes_it(typed, origin):
    assert parse_origin(typed) == origin


@pytest.mark.parametrize(
    "typed",
    [
        *("", "null", "vtt.example", "localhost:5173", "ftp://vtt.example", "https://"),
        *("https://*.example", "https://me@vtt.example", "https://vtt.example:99999"),
        *("https://a.example,https://b.example", "http://[::1", "https://a..example"),
    ],
)
def test_what_is_no_origin_is_refused(typed):
    with pytest.raises(Refusal, match=r"--allow-origin.*is not an origin, such as https://"):
        parse_origin(typed)


def test_a_page_is_refused_at_the_start_with_its_origin(server, tmp_path):
    ports = ("--listen", "127.0.0.1:0", "--web", "127.0.0.1:0")
    flags = ("--db", tmp_path / "other.db", "--allow-origin", "https://vtt.example/play")
    done = server.run("serve", *ports, *flags)
    assert done.returncode == 2
    assert done.stderr.endswith("only a whole site can be allowed: https://vtt.example.\n")
