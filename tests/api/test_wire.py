"""The short cuts that the server takes in serializing and sending give the same messages."""

import asyncio

import grpc
import pytest

from fraylog.v1 import record_pb2
from fraylog_server.api import loop
from fraylog_server.api.wire.joining import field


@pytest.mark.parametrize("size", [1, 127, 128, 16_383, 16_384, 2**21])
def test_a_wrapped_field_is_what_protobuf_would_write(size):
    data = bytes(size)
    wrapped = field(record_pb2.Update.BODY_FIELD_NUMBER)(data)
    assert wrapped == record_pb2.Update(body=data).SerializeToString()


def test_the_loop_still_recognizes_grpcs_reader(monkeypatch):
    skip, skipped = loop._skip_signals, []
    monkeypatch.setattr(loop, "_skip_signals", lambda *args: skipped.append(skip(*args)))

    async def serve_briefly():
        server = grpc.aio.server()
        server.add_insecure_port("127.0.0.1:0")
        await server.start()
        await server.stop(None)

    with asyncio.Runner(loop_factory=loop.Loop) as runner:
        runner.run(serve_briefly())
    assert skipped
