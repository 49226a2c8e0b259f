"""`fraylog plan`: see, leave and take back a seat's plans."""

from typing import Annotated

from typer import Argument, Option

from .connecting import seated
from .options import CaFile, Json, Link, Server
from .output import Unusable

_PART = "by its number, its words or 'KIND KEY=VALUE'. Repeat it for a fallback."


async def plan(
    link: Link,
    choice: Annotated[
        list[str] | None,
        Argument(metavar="[NUMBER | WORDS]", help="A ready-made plan. Leave it out to list them."),
    ] = None,
    figure: Annotated[
        str | None, Option("--for", metavar="FIGURE", help="Whose plan, if the seat has several.")
    ] = None,
    target: Annotated[
        str | None, Option(metavar="FIGURE", help="Only what is aimed at this enemy, or at nobody.")
    ] = None,
    move: Annotated[list[str] | None, Option(metavar="PART", help=f"Its move, {_PART}")] = None,
    action: Annotated[list[str] | None, Option(metavar="PART", help=f"Its action, {_PART}")] = None,
    clear: Annotated[
        bool, Option("--clear", help="Take back its plan, or all the seat's.")
    ] = False,
    server: Server = None,
    ca_file: CaFile = None,
    as_json: Json = False,
) -> None:
    """Leave a figure its next move and action, to be carried out when its turn comes."""
    from .planner import Planner

    if [bool(choice), bool(move or action), clear].count(True) > 1:
        raise Unusable("Give just one of a ready-made plan, --move and --action, or --clear.")
    async with seated(link, server, ca_file) as table:
        planner = Planner(table, (await table.get_state()).update.view, figure, target, as_json)
        if clear:
            await planner.clear()
        elif choice:
            await planner.leave_ready_made(" ".join(choice))
        elif move or action:
            await planner.leave_made_up(move or [], action or [])
        else:
            await planner.show()
