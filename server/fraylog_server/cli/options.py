"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

LARGEST = 2**31 - 1
LOCAL_SERVER = "127.0.0.1:8470"

Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Link = Annotated[str, Argument(metavar="LINK", help="An invite link, in double quotes.")]
Fight = Annotated[
    str, Argument(metavar="FIGHT", help="A .fray or .html file, or a link in double quotes.")
]
Scenario = Annotated[
    str, Argument(metavar="SCENARIO", help="A .toml file, or the name of a sample.")
]
Chapter = Annotated[
    int | None,
    Option(metavar="N", min=1, max=LARGEST, help="A chapter's number, from `fraylog chapters`."),
]
Stay = Annotated[bool, Option("--stay", help="When the fight is over, wait for the next.")]
Seq = Annotated[int, Argument(metavar="SEQ", min=0, max=LARGEST, help="A record's number.")]
At = Annotated[
    int | None,
    Option(metavar="SEQ", min=0, max=LARGEST, help="A record's number. By default, the last."),
]
AsSide = Annotated[
    str,
    Option(metavar="SIDE", show_default=False, help="Show only what this side knew at the time."),
]
Seed = Annotated[
    int | None,
    Option(metavar="N", min=0, max=2**32 - 1, help="The same seed gives the same dice."),
]
Server = Annotated[
    str | None,
    Option(
        metavar="HOST:PORT",
        help=f"The server's gRPC address. By default the link's, or else {LOCAL_SERVER}.",
    ),
]
Tls = Annotated[bool, Option("--tls", help="Use TLS, where no link says so.")]
CaFile = Annotated[
    Path | None,
    Option(metavar="FILE", envvar="FRAYLOG_CA_FILE", help="Use TLS, and trust these certificates."),
]
