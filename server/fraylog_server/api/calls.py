"""What both transports share: the list of calls, who may make each, and how a failure reads."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import structlog
from google.protobuf import message_factory
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import DecodeError, Message

from fraylog.v1 import host_service_pb2, table_service_pb2
from fraylog_eventlog import archive
from fraylog_eventlog.store import Grant, NoSuchTable, Unavailable

from ..engine.refusal import Reason, Refusal, invalid
from ..engine.values import GM
from ..history.log import no_such_table
from ..live import limits, metrics
from ..live.access import AccessControl, token_hash
from ..live.table import ActionFailed
from ..scenarios import files, images
from . import features

TABLE_SERVICE = table_service_pb2.DESCRIPTOR.services_by_name["TableService"]
HOST_SERVICE = host_service_pb2.DESCRIPTOR.services_by_name["HostService"]

_ENVELOPE_BYTES = 1 << 16
MESSAGE_BYTES = files.MAX_BYTES + _ENVELOPE_BYTES
IMPORT_BYTES = archive.MAX_FILE_BYTES + _ENVELOPE_BYTES
OPEN_BYTES = MESSAGE_BYTES + images.BYTES_AT_A_TABLE
MAP_BYTES = 128 * 2**20 + _ENVELOPE_BYTES
# Only the host or a GM may make these calls. An image a little too large is still refused by name.
_LARGE_REQUESTS = {
    "ImportTable": IMPORT_BYTES,
    "ImportMap": MAP_BYTES,
    "OpenTable": OPEN_BYTES,
    "CheckScenario": OPEN_BYTES,
    "CheckImage": OPEN_BYTES,
    "NextFight": OPEN_BYTES,
}

STATUS_NAMES = {
    Reason.ILLEGAL: "FAILED_PRECONDITION",
    Reason.WAITING: "FAILED_PRECONDITION",
    Reason.TOO_NEW: "FAILED_PRECONDITION",
    Reason.INVALID: "INVALID_ARGUMENT",
    Reason.DAMAGED: "INVALID_ARGUMENT",
    Reason.STALE: "ABORTED",
    Reason.NOT_YOURS: "PERMISSION_DENIED",
    Reason.ID_REUSED: "ALREADY_EXISTS",
    Reason.UNAUTHENTICATED: "UNAUTHENTICATED",
    Reason.NOT_FOUND: "NOT_FOUND",
    Reason.OVER_LIMIT: "RESOURCE_EXHAUSTED",
    Reason.TRY_AGAIN: "UNAVAILABLE",
    Reason.FAILED: "INTERNAL",
}
# A status travels in headers, which are small.
_LONGEST_MESSAGE_BYTES = 1_000
_TABLE_ID = re.compile("[0-9a-f]{16}")

_logger = structlog.get_logger()


class Caller(NamedTuple):
    """Whom a seat's token stands for, and the features that their client understands."""

    grant: Grant
    token_hash: bytes
    features: frozenset[str]

    @property
    def is_first_release(self) -> bool:
        return features.ARCHIVE_RECORDS not in self.features


class Call(NamedTuple):
    """One RPC. `serve` takes the caller, which is None for the host, and the request."""

    method: MethodDescriptor
    serve: Callable[..., Any]

    @property
    def path(self) -> str:
        return f"/{self.method.containing_service.full_name}/{self.method.name}"

    @property
    def request_type(self) -> type[Message]:
        return message_factory.GetMessageClass(self.method.input_type)

    @property
    def response_type(self) -> type[Message]:
        return message_factory.GetMessageClass(self.method.output_type)

    @property
    def most_bytes(self) -> int:
        return _LARGE_REQUESTS.get(self.method.name, MESSAGE_BYTES)

    async def admit(self, access: AccessControl, headers: Mapping[str, str]) -> Caller | None:
        """Check the key or token. This comes before the request is read."""
        secret = bearer(headers.get("authorization", ""))
        if self.method.containing_service is TABLE_SERVICE:
            hashed = token_hash(secret)
            understood = features.features_in(headers.get(features.HEADER, ""))
            grant = await access.grant(hashed)
            if self.method.name in _LARGE_REQUESTS and grant.seat != GM:
                raise Refusal("table.seat", "Only the GM can do that.", Reason.NOT_YOURS)
            return Caller(grant, hashed, understood)
        if self.method.name != "ListRuleSets":
            access.check_host(secret)
        return None


def bearer(authorization: str) -> str:
    scheme, _, secret = authorization.strip().partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else ""


def calls_of(descriptor: ServiceDescriptor, service: object) -> Iterator[Call]:
    for method in descriptor.methods:
        yield Call(method, getattr(service, re.sub(r"\B(?=[A-Z])", "_", method.name).lower()))


def decode_request(kind: type[Message], data: bytes) -> Any:
    try:
        return kind.FromString(data)
    except DecodeError:
        raise invalid("", "The request is not a valid message.") from None


def as_refusal(error: Exception, request: object = None) -> Refusal:
    """What to tell the caller about any failure. A bug is logged, and not described."""
    table_id = getattr(request, "table_id", "")
    facts = {
        # What is given in place of a table's id may well be a whole link, token and all.
        "table": table_id if _TABLE_ID.fullmatch(table_id) else "",
        "command_id": getattr(request, "command_id", "")[: limits.COMMAND_ID_CHARACTERS],
    }
    if isinstance(error, Refusal):
        short = error.message.encode()[:_LONGEST_MESSAGE_BYTES].decode(errors="ignore")
        refusal = Refusal(error.rule, short, error.reason)
    elif isinstance(error, Unavailable):
        refusal = Refusal("", "The server cannot reach its store. Try again.", Reason.TRY_AGAIN)
    elif isinstance(error, NoSuchTable):
        refusal = no_such_table()
    else:
        if not isinstance(error, ActionFailed):
            metrics.FAULTS.inc()
            _logger.error("a call failed", exc_info=error, **facts)
        message = "That failed through a fault in the server. The fight is unchanged."
        refusal = Refusal("", message, Reason.FAILED)
    metrics.REFUSALS.labels(refusal.reason.value).inc()
    _logger.debug("refused", reason=refusal.reason.value, rule=refusal.rule, **facts)
    return refusal
