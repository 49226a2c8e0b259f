"""Runs the conformance suite's requests, one JSON object a line, through the Python SDK."""

import json
import sys
from contextlib import ExitStack

from google.protobuf.json_format import ParseDict

import fraylog_client as sdk
from fraylog.v1.command_pb2 import Command, Plan
from fraylog.v1.record_pb2 import Line, Roll, TableInfo, Update
from fraylog.v1.table_service_pb2 import EXPORT_FORMAT_JSONL
from fraylog_client import checking

open_tables = ExitStack()


def emit(**message):
    print(json.dumps(message), flush=True)


def head_from(given):
    return given and sdk.Head(given["seq"], bytes.fromhex(given["hash"]))


def head_of(record):
    return {"seq": record.seq, "hash": record.hash.hex()}


def join(request):
    """The table stays open, so that only leaving a loop can end its stream."""
    seen, seconds = head_from(request.get("remembered")), request.get("patience_ms", 30_000) / 1000
    return open_tables.enter_context(sdk.Table(request["link"], seen=seen, retry_seconds=seconds))


def faces(request):
    return list(checking.faces(bytes.fromhex(request["link"]), request["sides"]))


def invite(request):
    link = sdk.Link.parse(request["link"])
    return {"table": link.table_id, "token": link.token, "grpc": link.address, "tls": link.tls}


def check(request):
    history = checking.History()
    if expected := head_from(request.get("expect")):
        history.saw(*expected)
        history.joined_at = expected.seq
    if "table" in request:
        history.meet(ParseDict(request["table"], TableInfo()))
    for records in (request.get("earlier", []), request["records"]):
        checker = checking.Checker(history)
        for record in records:
            hashed = {key: bytes.fromhex(record[key]) for key in ("body", "previous_hash", "hash")}
            lines = [Line(roll=Roll(faces=record["shown"]))] if "shown" in record else []
            update = Update(seq=record["seq"], lines=lines, **hashed)
            checker.check(ParseDict(record.get("told", {}), update))
    return head_of(update)


def state(request):
    reply = join(request).get_state(request["seq"], as_side=request.get("as_side", ""))
    return {"sealed": reply.update.HasField("sealed")}


def opened(request):
    records = join(request).opened()
    figures = sorted(sdk.opening_figures(records[0])) if records else []
    return {"records": len(records), "figures": [each._asdict() for each in figures]}


def image(request):
    return join(request).get_image(request["image"]).hex()


def prepare(request):
    picture = bytes.fromhex(request["image"])
    with sdk.Host(request["grpc"], request["key"]) as host:
        checked = host.check_image(picture, file_name="crypt.png")
        imported = host.import_map("llcf", request["map"].encode(), file_name="room.uvtt")
        table = host.open_table(request["scenario"].encode(), images={"crypt.png": picture})
    return {
        "image": [checked.media_type, checked.width, checked.height],
        "map": imported.map_json,
        "link": sdk.seat_links(table)["red"],
    }


def watch(request):
    table = join(request)
    if "command" in request:
        table.submit(ParseDict(request["command"], Command()))
    start = None if request["from"] == "latest" else request["from"]
    for update in table.updates(
        start, as_side=request.get("as_side", ""), remember="remember" in request
    ):
        caught_up = update.seq >= table.info.head_seq
        lines = [line.text for line in update.lines]
        more = {"failed": True} if update.seq in table.failed_records else {}
        if update.HasField("sealed"):
            more["unchecked"] = sdk.unchecked_lines(update)
        if update.HasField("chapter"):
            more["hide"] = list(table.info.hide)
        emit(update={**head_of(update), "caught_up": caught_up, "lines": lines, **more})
        over = caught_up and update.view.HasField("result")
        if update.seq == request["until"] if "until" in request else over:
            break


def submit(request):
    command = ParseDict(request["command"], Command())
    receipt = join(request).submit(command, command_id=request.get("id"))
    return {**head_of(receipt), "repeated": receipt.repeated}


def move_on(request):
    table, scenario = join(request), request["scenario"].encode()
    first, second = (table.next_fight(scenario, command_id=request["id"]) for _ in range(2))
    lines = table.export(EXPORT_FORMAT_JSONL, chapter=first.chapter.number).splitlines()
    return {
        "kept": list(first.kept),
        "repeated": second.receipt.repeated,
        "titles": [span.chapter.title for span in table.list_chapters()],
        "party": list(table.get_party().ids),
        "lines": len(lines),
    }


def plan(request):
    table, figure = join(request), request["figure"]
    stored = table.set_plan(table.get_plan_offers(figure).plans[0])
    left = len(table.get_plans())
    table.set_plan(Plan(figure=figure))
    return {"text": stored.text, "left": left, "cleared": len(table.get_plans())}


def bot(request):
    table = join(request)
    for decision in table.decisions():
        try:
            table.submit(table.suggest(decision.id), bot=True)
        except sdk.Stale:
            continue
    return head_of(table.head)


OPERATIONS = {
    each.__name__: each
    for each in (
        faces,
        invite,
        check,
        watch,
        submit,
        bot,
        state,
        opened,
        image,
        prepare,
        move_on,
        plan,
    )
}

with open_tables:
    for line in sys.stdin:
        request = json.loads(line)
        try:
            emit(ok=OPERATIONS[request["op"]](request))
        except sdk.BadLink:
            emit(error={"type": "invite"})
        except sdk.BadImage:
            emit(error={"type": "image"})
        except sdk.Refused as error:
            emit(error={"type": "refusal", "reason": error.reason, "rule": error.rule})
        except sdk.Unreachable:
            emit(error={"type": "connection"})
        except sdk.BadRecord as error:
            emit(error={"type": "check", "kind": error.kind, "seq": error.seq})
        except sdk.HistoryChanged:
            emit(error={"type": "history"})
