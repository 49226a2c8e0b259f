"""docs/protocol.md and docs/formats.md say what the server does."""

import hmac
import json
import os
import re
import subprocess
from hashlib import sha256
from pathlib import Path

import msgpack

import fraylog_client
from fraylog.v1.table_service_pb2 import EXPORT_FORMAT_JSONL
from fraylog_server.api.calls import HOST_SERVICE, STATUS_NAMES, TABLE_SERVICE
from fraylog_server.engine.log.dice import Faces
from fraylog_server.engine.log.records import BodyOf, Request, encode
from fraylog_server.engine.log.table_events import Noted
from tests.conformance import logs
from tests.support.tools import require

DOCS = Path(__file__).parents[2] / "docs"
PROTOCOL = (DOCS / "protocol.md").read_text(encoding="utf-8")
FORMATS = (DOCS / "formats.md").read_text(encoding="utf-8")


def part_of(whole, like):
    """As much of `whole` as `like` has keys for."""
    if isinstance(like, dict):
        return {key: part_of(whole.get(key), like[key]) for key in like} if whole else whole
    if isinstance(like, list):
        return [part_of(each, like[0]) for each in whole]
    return whole


def test_the_examples_get_the_replies_shown(server):
    bash = require("bash")
    require("curl")
    require("grpcurl")
    link = fraylog_client.Link.parse(server.open_table("duel")["red"])
    env = {"GRPC": server.grpc, "WEB": server.web, "TABLE": link.table_id, "TOKEN": link.token}
    examples = re.findall(r"```sh\n(.*?)```\n\n```json\n(.*?)```", PROTOCOL, re.DOTALL)
    assert len(examples) == PROTOCOL.count("```sh") > 0
    for script, shown in examples:
        done = subprocess.run(
            [bash, "-c", script], env=os.environ | env, capture_output=True, text=True
        )
        assert done.stdout, done.stderr
        last_message = re.split(r"\n(?=\{)", done.stdout)[-1]
        assert part_of(json.loads(last_message), json.loads(shown)) == json.loads(shown), script


def test_every_rpc_and_every_reason_is_documented():
    methods = [*TABLE_SERVICE.methods, *HOST_SERVICE.methods]
    assert [each.name for each in methods if f"\n| `{each.name}` |" not in PROTOCOL] == []
    assert dict(re.findall(r"### ([a-z-]+)\n\n`([A-Z_]+)`", PROTOCOL)) == STATUS_NAMES


def test_the_bytes_of_the_note():
    listing = re.search(r"byte by byte:\n\n```\n(.*?)```", FORMATS, re.DOTALL)[1]
    shown = bytes.fromhex("".join(line[:60] for line in listing.splitlines()))
    request = Request("n1", "red", "note", {"on": 0, "text": "Hi"})
    assert shown == encode(BodyOf(1, 1_700_000_000_000, "1", request, (Noted(0, "Hi"),)))
    assert sha256(shown).hexdigest() in FORMATS


def test_the_table_of_dice():
    links = {"32 zero bytes": bytes(32), "the bytes 0 to 31": bytes(range(32))}
    rows = re.findall(rf"\| ({'|'.join(links)}) \| (.*) \| (.*) \| (.*) \|", FORMATS)
    assert len(rows) == 3
    for link, sides, words, shown in rows:
        faces, source = Faces(links[link]), logs.words(links[link])
        assert shown == ", ".join(str(faces.next(int(each))) for each in sides.split(", "))
        assert [int(word[:8], 16) for word in words.split(", ")] == [
            next(source) for _ in words.split(", ")
        ]


def test_a_reader_of_the_page_gets_the_servers_anchor_and_digest(server):
    for sample in ("brawl", "ambush"):
        with fraylog_client.Table(server.open_table(sample, seed=7)["gm"]) as table:
            table.submit(fraylog_client.command("rewind", to=0, why="Again"))
            _, _, records = msgpack.unpackb(table.export())
            state = table.get_state().state
            rewind = json.loads(table.export(EXPORT_FORMAT_JSONL).splitlines()[1])
        opening = msgpack.unpackb(records[0][0], strict_map_key=False)

        link = hmac.digest(logs.digest(b"fraylog practice 7"), bytes(4), "sha256")
        for _ in range(1024):
            link = logs.digest(link)
        assert opening["anchor"] == {"algorithm": logs.ALGORITHM, "hash": link, "links": 1024}
        fight = json.dumps(rewind["events"][0]["fight"], sort_keys=True, separators=(",", ":"))
        assert sha256(fight.encode()).hexdigest() == state
