"""What a seat can do or look up at any time."""

from fraylog.v1.view_pb2 import ROLE_GM

from .dialog import Dialog
from .forms import choose, complete
from .next_fight import ScenarioReader, bring_in_next

NEXT_FIGHT = "next-fight"


async def show_house_rules(dialog: Dialog) -> None:
    texts = [each.text for each in (await dialog.table.get_rules()).house_rules]
    for text in texts or ["This table plays the standard rules."]:
        dialog.screen.hang("", text)


async def table_business(dialog: Dialog, read: ScenarioReader) -> None:
    dialog.still_applies = lambda: True
    info = await dialog.table.get_table()
    offers = [*info.offers, *(info.rulings if info.role == ROLE_GM else ())]
    for order in dialog.view.orders:
        dialog.screen.say((f"Standing order: {order.figure}, {order.topic}: {order.order}", "dim"))
    offer = offers[await choose(dialog, [each.label for each in offers])]
    if offer.command.kind == NEXT_FIGHT:
        await bring_in_next(dialog, read)
    else:
        await dialog.table.submit(await complete(dialog, offer))
