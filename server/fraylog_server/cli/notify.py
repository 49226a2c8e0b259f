"""`fraylog notify`: where a table's news is sent."""

import sys
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from .connecting import hosting
from .options import CaFile, Json, Server, Tls
from .output import Unusable, plain, print_json, screen
from .upkeep import TableId

if TYPE_CHECKING:
    from fraylog.v1.host_service_pb2 import NotificationStatus

_URL_HELP = (
    "An Apprise address in double quotes, such as ntfy://TOPIC, or - to read it from standard"
    " input. Leave it out to see how the table's addresses are doing."
)


async def notify(
    table: TableId,
    url: Annotated[str | None, Argument(metavar="[URL]", help=_URL_HELP)] = None,
    seat: Annotated[
        str,
        Option(
            "--seat",
            metavar="SEAT",
            show_default=False,
            help="Send what this seat may know. By default, what a spectator may.",
        ),
    ] = "",
    off: Annotated[
        bool, Option("--off", help="Remove the table's address, or the seat's.")
    ] = False,
    server: Server = None,
    tls: Tls = False,
    ca_file: CaFile = None,
    as_json: Json = False,
) -> None:
    """Send a table's story, and whom it awaits, to Discord, Slack, ntfy, email and others."""
    if off and url is not None:
        raise Unusable("Give an address or --off, not both.")
    if url == "-":
        url = sys.stdin.readline()
    async with hosting(server, tls, ca_file) as host:
        if url is not None:
            await host.set_notification(table, url, seat=seat)
        elif off and not await host.remove_notification(table, seat=seat):
            whose = "That seat" if seat else "The table itself"
            raise Unusable(f"{whose} has no address. `fraylog notify TABLE` lists those that do.")
        listed = await host.list_notifications(table)
    if as_json:
        return print_json([plain(each) for each in listed.notifications])
    _show(list(listed.notifications))
    return screen().say(listed.cannot_send) if listed.cannot_send else None


def _show(notifications: list["NotificationStatus"]) -> None:
    from fraylog_client.terminal.screen import text

    if not notifications:
        return screen().say("This table has no addresses.")
    rows = [
        [each.seat or "(the table)", each.service, _when(each.last_sent_ms), _status(each)]
        for each in notifications
    ]
    headings = ("For", "Service", "Last sent", "Status")
    return screen().columns([list(map(text, row)) for row in rows], headings)


def _status(notification: "NotificationStatus") -> str:
    if notification.failing_since_ms:
        return f"failing since {_when(notification.failing_since_ms)}. {notification.cause}"
    return "working" if notification.last_sent_ms else "a first message is on its way"


def _when(time_ms: float) -> str:
    return f"{datetime.fromtimestamp(time_ms / 1000):%Y-%m-%d %H:%M}" if time_ms else "never"
