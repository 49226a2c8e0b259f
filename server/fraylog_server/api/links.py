"""Invite links. The token is in the fragment, which a browser sends to nobody."""

from dataclasses import dataclass
from string import ascii_letters, digits

from fraylog.v1 import table_service_pb2 as pb

from ..engine.table import Table
from ..live.opening import Opened
from .wire.views import ROLES

_PLAIN = (ascii_letters + digits).encode()


@dataclass
class Links:
    """`web` is the page's URL, and `grpc` a port on its host or else `host:port`."""

    web: str = ""
    grpc: str = ""

    def invite(self, table: Table, seat: str, token: str) -> pb.Invite:
        link = f"{self.web}/#table={table.identity.table_id}&token={token}&grpc={self.grpc}"
        return pb.Invite(seat=seat, role=ROLES[table.seating.seats[seat].role], link=link)

    def to_table(self, table_id: str, seat: str = "") -> str:
        """It holds no token: a browser opens it from a seat that it has already."""
        # Every sign is encoded, since a chat would take some for markup or for the link's end.
        name = "".join(chr(byte) if byte in _PLAIN else f"%{byte:02X}" for byte in seat.encode())
        return f"{self.web}/#table={table_id}" + (f"&seat={name}" if seat else "")

    def opened(self, opened: Opened) -> pb.OpenedTable:
        invites = [self.invite(opened.table, *each) for each in opened.tokens.items()]
        return pb.OpenedTable(table_id=opened.table.identity.table_id, invites=invites)
