"""How a server is set up, and the checks on that."""

import ipaddress
import socket
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from ..engine.refusal import invalid
from ..live.limits import Limits
from .origins import parse_origin

SHORTEST_EXPOSED_KEY = 16


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    def reachable(self) -> "Address":
        """The address with this machine's name in place of "every interface"."""
        everywhere = self.host in ("0.0.0.0", "::")
        return self._replace(host=socket.gethostname()) if everywhere else self


def parse_address(text: str, flag: str) -> Address:
    try:
        parts = urlsplit(f"//{text.strip()}")
        if parts.hostname and parts.port is not None and not parts.path:
            return Address(parts.hostname, parts.port)
    except ValueError:
        pass
    raise invalid(flag, f'"{text}" is not HOST:PORT, such as 127.0.0.1:8470.')


@dataclass(frozen=True)
class Settings:
    """`public_url` and `public_grpc` are what invite links say, where a proxy stands in front."""

    db: str
    host_key: str = field(repr=False)
    listen: str = "127.0.0.1:8470"
    web: str = "127.0.0.1:8471"
    tls_cert: Path | None = None
    tls_key: Path | None = None
    behind_proxy: bool = False
    public_url: str = ""
    public_grpc: str = ""
    limits: Limits = field(default_factory=Limits)
    allow_origins: tuple[str, ...] = ()
    notify_seconds: float = 2

    def origins(self) -> frozenset[str]:
        """The other sites whose pages may call the API."""
        return frozenset(map(parse_origin, self.allow_origins))

    def addresses(self) -> tuple[Address, Address]:
        """Where gRPC and the web listen, once the settings are known to be safe."""
        pair = parse_address(self.listen, "--listen"), parse_address(self.web, "--web")
        if bool(self.tls_cert) != bool(self.tls_key):
            raise invalid("", "--tls-cert and --tls-key go together.")
        if not self.host_key.strip():
            raise invalid("FRAYLOG_HOST_KEY", "it is empty.")
        if not (self.host_key.isascii() and self.host_key.isprintable()):
            raise invalid("FRAYLOG_HOST_KEY", "use only ASCII letters, digits and punctuation.")
        if self.public_url and not self.public_url.startswith(("http://", "https://")):
            raise invalid("--public-url", "it must begin with https:// or http://.")
        if self.public_grpc:
            parse_address(self.public_grpc, "--public-grpc")
        exposed = next((address for address in pair if not address.loopback), None)
        if exposed and not (self.tls_cert or self.behind_proxy):
            raise invalid(
                "",
                f"Listening on {exposed} without TLS would send tokens in the clear. Give "
                "--tls-cert and --tls-key, or --behind-proxy if something else encrypts.",
            )
        if (exposed or self.public_url) and len(self.host_key) < SHORTEST_EXPOSED_KEY:
            message = f"beyond this machine it needs at least {SHORTEST_EXPOSED_KEY} characters."
            raise invalid("FRAYLOG_HOST_KEY", message)
        return pair
