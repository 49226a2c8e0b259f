"""Requests far past the size limit, and bare ways to send them."""

import gzip
from contextlib import closing, suppress
from functools import cache
from http.client import HTTPConnection

import grpc

HEALTH = "/grpc.health.v1.Health/Check"
HEALTH_WATCH = "/grpc.health.v1.Health/Watch"
REFLECTION = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"
UNKNOWN = "/no.Such/Method"
LARGE_BYTES = 60 * 2**20


@cache
def large():
    """A sound message of any type: its one field is unknown to all."""
    return b"\xfa\x7f\x80\x80\x80\x1e" + bytes(LARGE_BYTES)


@cache
def large_gzip():
    return gzip.compress(large())


def envelope(data, compressed=False):
    return bytes([compressed]) + len(data).to_bytes(4) + data


def over_grpc(channel, path, message, secret="", compression=None):
    """The name of the status that comes with the first reply."""
    metadata = [("authorization", f"Bearer {secret}")] if secret else []
    call = channel.unary_stream(path)(
        message, metadata=metadata, compression=compression, timeout=120
    )
    try:
        next(call)
    except grpc.RpcError as error:
        return error.code().name
    finally:
        call.cancel()
    return "OK"


def over_the_web(server, path, body, headers):
    """All that the reply says, headers and body, in lower case."""
    with closing(HTTPConnection(server.web.removeprefix("http://"), timeout=120)) as connection:
        # The server may answer and hang up before all of the body has been sent.
        with suppress(ConnectionError):
            connection.request("POST", path, body, headers)
        reply = connection.getresponse()
        return f"{reply.status}\n{reply.headers}{reply.read().decode('latin-1')}".lower()
