"""Invite links and server addresses."""

import ipaddress
import re
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import parse_qsl, urlsplit

from .errors import BadLink

GRPC_PORT = 8470
_ADDRESS = re.compile(r"(?P<host>[\w.-]+|\[[0-9A-Fa-f:.]+\])(:(?P<port>\d{1,5}))?", re.ASCII)
_NOT_A_LINK = "That is not an invite link. One looks like http://HOST/#table=ID&token=TOKEN."


@dataclass(frozen=True)
class Link:
    """What an invite link says. `address` is the gRPC server's HOST:PORT."""

    address: str
    table_id: str
    token: str = field(repr=False)
    tls: bool = False

    @classmethod
    def parse(cls, link: str) -> Self:
        try:
            url = urlsplit(link.removeprefix("\ufeff").strip())
            fields = dict(parse_qsl(url.fragment))
            table_id, token = fields["table"], fields["token"]
        except (ValueError, KeyError):
            raise BadLink(_NOT_A_LINK) from None
        visible = re.fullmatch(r"[!-~]+", table_id + token)
        if url.scheme not in ("http", "https") or not url.hostname or not visible:
            raise BadLink(_NOT_A_LINK)
        grpc = fields.get("grpc", str(GRPC_PORT))
        host = f"[{url.hostname}]" if ":" in url.hostname else url.hostname
        address = host_and_port(grpc if ":" in grpc else f"{host}:{grpc}")
        return cls(address, table_id, token, url.scheme == "https")


def host_and_port(address: str) -> str:
    """`address` with its port. Nothing else that gRPC would dial, such as a socket file, passes."""
    match = _ADDRESS.fullmatch(address.strip())
    if not match or not 0 < (port := int(match["port"] or GRPC_PORT)) < 2**16:
        raise BadLink(f'"{address[:80]}" is not a server\'s address. One looks like HOST:PORT.')
    return f"{match['host']}:{port}"


def is_this_machine(address: str) -> bool:
    """Whether a HOST:PORT can only mean this machine, which no proxy could reach for it."""
    host = address.rpartition(":")[0].strip("[]").rstrip(".").lower()
    try:
        number = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    number = getattr(number, "ipv4_mapped", None) or number
    return number.is_loopback or number.is_unspecified
