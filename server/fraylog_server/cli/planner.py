"""A seat's plans and those on offer, for `fraylog plan`."""

import re
from collections.abc import Sequence

from fraylog.v1.command_pb2 import Command, Offer, Plan
from fraylog.v1.table_service_pb2 import GetPlanOffersResponse
from fraylog.v1.view_pb2 import View
from fraylog_client import AsyncTable
from fraylog_client.terminal.figures import name_of
from fraylog_client.terminal.forms import picked, show_choice
from fraylog_client.terminal.planning import planners, receipt_words, show_plans
from fraylog_client.terminal.story import show_record, standing

from ..engine.names import fold_name, match_name
from .output import Unusable, plain, print_json, screen
from .values import split_pair, split_words, typed_command

_FIGURES_LISTED = 4
_RECORDS_TOLD = 30


class Planner:
    def __init__(
        self, table: AsyncTable, view: View, figure: str | None, target: str | None, as_json: bool
    ) -> None:
        self._table, self._view, self._as_json = table, view, as_json
        ids = [token.id for token in view.tokens]
        self._named = figure and match_name(figure, ids, "figure")
        self._figures = [self._named] if self._named else planners(table.info, view)
        self._target = match_name(target, ids, "figure") if target else ""

    async def show(self) -> None:
        plans = await self._plans()
        listed = self._figures if len(self._figures) <= _FIGURES_LISTED else []
        offers = {who: await self._table.get_plan_offers(who, self._target) for who in listed}
        if self._as_json:
            offered = {who: plain(each) for who, each in offers.items()}
            return print_json({"plans": list(map(plain, plans)), "offers": offered})
        out = screen()
        out.say(standing(self._view))
        show_plans(out, self._view, plans)
        if not any(plan.move or plan.action for plan in plans):
            out.say("No plan is left." if self._figures else self._why_none())
        for who, each in offers.items():
            menus = {
                f"Plans for {name_of(self._view, who)} (--for {who})": [p.text for p in each.plans]
            }
            if len(offers) == 1:
                menus["Moves (--move)"] = [offer.label for offer in each.moves]
                menus["Actions (--action)"] = [offer.label for offer in each.actions]
            for title, labels in menus.items():
                if labels:
                    out.heading(title)
                for number, label in enumerate(labels, 1):
                    show_choice(out, number, label)
        if self._figures and not listed:
            out.hang("", f"To list plans, add --for and one of: {', '.join(self._figures)}.")
        return None

    async def clear(self) -> None:
        figures = [self._named] if self._named else [plan.figure for plan in await self._plans()]
        await self._leave([Plan(figure=who) for who in figures])

    async def leave_ready_made(self, typed: str) -> None:
        plans = (await self._offers(typed)).plans
        await self._leave([plans[_chosen(typed, [plan.text for plan in plans], "plan")]])

    async def leave_made_up(self, moves: list[str], actions: list[str]) -> None:
        offers = await self._offers(" ".join([*moves, *actions]))
        move = [_part(typed, offers.moves, "move") for typed in moves]
        action = [_part(typed, offers.actions, "action") for typed in actions]
        await self._leave([Plan(figure=self._figure(), move=move, action=action)])

    async def _offers(self, typed: str) -> GetPlanOffersResponse:
        """Only the nearest enemies are offered, unless the words name one that is farther off."""
        who, tokens = self._figure(), self._view.tokens
        side = next(token.side for token in tokens if token.id == who)
        named = [t.id for t in tokens if t.side != side and _words(t.name) <= _words(typed)]
        is_by_words = len(named) == 1 and not any(word.isdecimal() for word in _words(typed))
        return await self._table.get_plan_offers(
            who, self._target or (named[0] if is_by_words else "")
        )

    async def _plans(self) -> list[Plan]:
        return [
            each for each in await self._table.get_plans() if self._named in (None, each.figure)
        ]

    def _figure(self) -> str:
        if not self._figures:
            raise Unusable(self._why_none())
        if self._figures[1:]:
            raise Unusable(f"Say whose plan this is, with --for: {', '.join(self._figures)}.")
        return self._figures[0]

    def _why_none(self) -> str:
        if self._view.exploring or self._view.HasField("result"):
            return "Plans can be left only during a fight."
        return "This seat has no figure to plan for."

    async def _leave(self, plans: list[Plan]) -> None:
        table, before = self._table, self._table.head.seq
        stored = [await table.set_plan(plan) for plan in plans]
        left = await self._plans()
        if self._as_json:
            return print_json({"stored": list(map(plain, stored)), "plans": list(map(plain, left))})
        out = screen()
        for words in [receipt_words(self._view, each) for each in stored] or ["No plan is left."]:
            out.hang("", words)
        # A part whose decision was open has been carried out already.
        latest = (await table.get_state()).update
        for seq in range(max(before, latest.seq - _RECORDS_TOLD) + 1, latest.seq + 1):
            show_record(out, (await table.get_state(seq)).update)
        if latest.seq > before or any(each.failure for each in left):
            show_plans(out, latest.view, left)
        return out.say(standing(latest.view))


def _part(typed: str, offers: Sequence[Offer], what: str) -> Command:
    if "=" in typed:
        kind, *pairs = split_words(typed)
        return typed_command(kind, map(split_pair, pairs), offers)
    return offers[_chosen(typed, [offer.label for offer in offers], what)].command


def _chosen(typed: str, labels: list[str], what: str) -> int:
    """The one with that number, or with all those words. Of several, the one that fits best."""
    if (index := picked(typed.strip(), len(labels))) is not None:
        return index
    wanted = _words(typed)
    is_words = bool(wanted) and not typed.strip().isdecimal()
    found = [n for n, label in enumerate(labels) if is_words and wanted <= _words(label)]
    found = [n for n in found if wanted == _words(labels[n])] or found
    found = [n for n in found if fold_name(labels[n]).startswith(fold_name(typed))] or found
    if len(found) == 1:
        return found[0]
    choices = " ".join(f"({n + 1}) {labels[n]}" for n in found or range(len(labels)))
    problem = f"could be several {what}s" if found else f"is no {what} on offer"
    raise Unusable(f'"{typed}" {problem}. The choices: {choices or "none"}')


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", fold_name(text)))
