"""Leaving, seeing and changing plans."""

import asyncio
from collections.abc import Iterable, Sequence

from fraylog.v1.command_pb2 import Command, Offer, Plan
from fraylog.v1.record_pb2 import TableInfo
from fraylog.v1.table_service_pb2 import GetPlanOffersResponse
from fraylog.v1.view_pb2 import ROLE_GM, View

from .dialog import Dialog
from .figures import name_of
from .forms import choose
from .screen import Screen

_FIGURES_IN_ONE_MENU = 4
_PLANS_FOR_EACH_OF_SEVERAL = 3
_COMMANDS_IN_A_PART = 3


def planners(table: TableInfo, view: View) -> list[str]:
    """The seat's figures that can plan now. A GM who has none may plan for any."""
    if view.exploring or view.HasField("result"):
        return []
    able = [token.id for token in view.tokens if not token.out]
    own = {who for seat in view.seats if seat.name == table.seat for who in seat.figures}
    return [who for who in able if who in own] or (able if table.role == ROLE_GM else [])


def show_plans(screen: Screen, view: View, plans: Iterable[Plan]) -> None:
    for plan in plans:
        name = name_of(view, plan.figure)
        if plan.failure:
            screen.hang("", (f"{name}'s plan could not be followed: {plan.failure}", "yellow"))
        if plan.move or plan.action:
            screen.hang("", (f"{name}'s plan: ", "bold cyan"), plan.text)


async def leave_a_plan(dialog: Dialog) -> None:
    """One menu covers a few figures, so that a ready-made plan is a single choice away."""
    table, view = dialog.table, dialog.view
    dialog.still_applies = lambda: bool(planners(table.info, dialog.view))
    figures, left = planners(table.info, view), await table.get_plans()
    show_plans(dialog.screen, view, left)
    if len(figures) > _FIGURES_IN_ONE_MENU:
        figures = [figures[await choose(dialog, [name_of(view, who) for who in figures])]]
    offered = await asyncio.gather(*map(table.get_plan_offers, figures))
    menu: list[tuple[str, Plan | tuple[str, GetPlanOffersResponse]]] = []
    for who, offers in zip(figures, offered, strict=True):
        name = name_of(view, who)
        shown = offers.plans[: _PLANS_FOR_EACH_OF_SEVERAL if figures[1:] else None]
        menu += [(f"{name}: {plan.text}", plan) for plan in shown]
        menu.append((f"{name}: another plan…", (who, offers)))
        if any(plan.figure == who and (plan.move or plan.action) for plan in left):
            menu.append((f"{name}: take the plan back", Plan(figure=who)))
    _, chosen = menu[await choose(dialog, [label for label, _ in menu])]
    plan = await table.set_plan(
        chosen if isinstance(chosen, Plan) else await _made_up(dialog, *chosen)
    )
    dialog.end_prompt()
    dialog.screen.hang("", receipt_words(view, plan))


def receipt_words(view: View, plan: Plan) -> str:
    name = name_of(view, plan.figure)
    return (
        f"Left for {name}: {plan.text}" if plan.move or plan.action else f"{name} has no plan now."
    )


async def _made_up(dialog: Dialog, who: str, offers: GetPlanOffersResponse) -> Plan:
    move = await _part(dialog, "move", offers.moves)
    return Plan(figure=who, move=move, action=await _part(dialog, "action", offers.actions))


async def _part(dialog: Dialog, what: str, offers: Sequence[Offer]) -> list[Command]:
    left = list(offers)
    commands: list[Command] = []
    while left and len(commands) < _COMMANDS_IN_A_PART:
        dialog.screen.say(("If that is not legal" if commands else f"Its next {what}", "bold"))
        if not (index := await choose(dialog, ["Ask me", *(each.label for each in left)], 0)):
            break
        commands.append(left.pop(index - 1).command)
    return commands
