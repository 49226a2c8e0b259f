"""One person's seat at the table."""

import asyncio
from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import zip_longest

from fraylog.v1.command_pb2 import BLANK_TYPE_PATH, Command, Decision, Offer, Plan
from fraylog.v1.table_service_pb2 import PreviewResponse
from fraylog.v1.view_pb2 import ROLE_GM, View

from ..commands import own_decisions
from ..errors import Failed, Illegal, Invalid, Refused, Stale, Unauthenticated, Unreachable, Waiting
from ..table import AsyncTable
from .board import show_board
from .dialog import Dialog, MovedOn
from .forms import GoBack, choose, complete, describe, show_choice
from .keyboard import Keyboard
from .keys import Keys, pick
from .next_fight import ScenarioReader, bring_in_next, samples_only
from .planning import leave_a_plan, planners, show_plans
from .recap import Recap
from .screen import Screen
from .story import awaits_a_person, decider, percentage, show_forecast, standing, time_left
from .table_menu import NEXT_FIGHT, show_house_rules, table_business
from .targeting import choose_against
from .watching import current_chapter, show_how_to_check, show_title

_BOT_SECONDS = 0.5
_PREVIEWED_OFFERS = 30
_MOST_WITHOUT_A_HEADING = 3


async def play(
    table: AsyncTable,
    screen: Screen,
    keyboard: Keyboard,
    *,
    stay: bool = False,
    read_scenario: ScenarioReader = samples_only,
) -> None:
    """Play until the person quits or the input ends. Piped input stops with the fight, too."""
    chapter = await current_chapter(table)
    show_title(screen, table.info, chapter)
    dialog = Dialog(table, screen, keyboard)
    seat = _Seat(dialog, stay or keyboard.is_terminal, read_scenario)
    following = dialog.follow(Recap.of(table.info, chapter))
    tasks = [asyncio.create_task(following), asyncio.create_task(seat.run())]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        with suppress(EOFError):
            done.pop().result()
    finally:
        dialog.end_prompt()
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    if dialog.view.HasField("result"):
        show_how_to_check(screen, table)


def _odds(seen: PreviewResponse) -> str:
    chance = f"{percentage(seen.chance)} {seen.chance.goal}" if seen.HasField("chance") else ""
    return ", ".join(filter(None, [chance, "with a warning" if seen.cautions else ""]))


def _scene(view: View) -> object:
    """When this changes, even someone who only waits is shown the board again."""
    return view.chapter.number, view.exploring, view.HasField("result")


class _Seat:
    def __init__(self, dialog: Dialog, stays: bool, read_scenario: ScenarioReader) -> None:
        self._dialog = dialog
        self._stays = stays
        self._read_scenario = read_scenario
        self._table = dialog.table
        self._screen = dialog.screen
        self._is_gm = dialog.table.info.role == ROLE_GM
        self._chosen = Decision()
        self._scene: object = None
        self._drawn: object = None
        self._follow_ups: dict[str, tuple[int, Command]] = {}
        """By figure: the turn in which it moved to do something, and that thing."""

    async def run(self) -> None:
        dialog = self._dialog
        await dialog.catch_up()
        # A GM who comes to a finished fight has come to rewind it.
        came_late = self._is_gm and dialog.view.HasField("result")
        while self._stays or came_late or not (dialog.view.HasField("result") or dialog.saw_a_win):
            came_late = came_late and dialog.view.HasField("result")
            try:
                decision = self._next_decision()
                dialog.answering_id = decision.id if decision else ""
                if not decision:
                    await self._wait()
                else:
                    await (self._explore if decision.optional else self._decide)(decision)
            except (GoBack, MovedOn):
                pass
            except Unauthenticated:
                raise
            except (Refused, Unreachable) as error:
                self._screen.hang("", (str(error), "bold red"))
                await dialog.next_record(_BOT_SECONDS)
            await dialog.catch_up()
        self._screen.say()
        show_board(self._screen, self._table.info.map, dialog.view, "")
        self._screen.say(standing(dialog.view))

    def _answerable(self) -> list[Decision]:
        view = self._dialog.view
        if self._is_gm:
            return [each for each in view.decisions if awaits_a_person(view, each)]
        return own_decisions(self._table.info, view, optional=True)

    def _next_decision(self) -> Decision | None:
        """An optional decision comes back under a new id, and its figure stays the chosen one."""
        last = self._chosen
        chosen = [
            each
            for each in self._answerable()
            if each.id == last.id or (each.optional and last.optional and each.owner == last.owner)
        ]
        own = own_decisions(self._table.info, self._dialog.view, optional=True)
        return next(iter(chosen or own), None)

    async def _wait(self) -> None:
        dialog, view = self._dialog, self._dialog.view
        # Someone unseen may be a bot too.
        on_a_bot = not view.HasField("result") and not any(
            awaits_a_person(view, d) for d in view.decisions
        )
        if on_a_bot and await dialog.next_record(_BOT_SECONDS):
            return
        scene = _scene(view)
        dialog.still_applies = lambda: (
            _scene(dialog.view) == scene
            and (view.exploring or dialog.view.decisions == view.decisions)
        )
        plans = await self._plans()
        if not dialog.still_applies():
            return
        if self._scene != scene:
            self._draw("")
        left = time_left(view)
        self._screen.say(standing(view), (left and f" Time left: {left}.", "yellow"))
        if view.HasField("result"):
            self._screen.hang("", "The GM can still rule, or bring in the next fight.")
        show_plans(self._screen, view, plans)
        answerable = self._answerable()
        for number, decision in enumerate(answerable, 1):
            show_choice(self._screen, number, f"Answer for {decider(view, decision)}")
        self._chosen = answerable[await pick(dialog, len(answerable), self._keys())]

    async def _explore(self, decision: Decision) -> None:
        """Others move meanwhile, which is no reason to start a question again."""
        dialog, view = self._dialog, self._dialog.view
        dialog.still_applies = lambda: any(each.id == decision.id for each in dialog.view.decisions)
        try:
            await dialog.add_offers(decision)
        except (Stale, Waiting):
            await self._await_the_reason(view)
            return
        self._draw(decision.owner)
        self._screen.hang("", (decision.question, "bold"))
        offers = [
            each
            for each in decision.offers
            if each.blanks or each.command != decision.default_command
        ]
        for number, offer in enumerate(offers, 1):
            show_choice(self._screen, number, offer.label + ("…" if offer.blanks else ""))
        offer = offers[await pick(dialog, len(offers), self._keys(decision), enter="")]
        await self._table.submit(await complete(dialog, offer, decision.owner))

    async def _await_the_reason(self, view: View) -> None:
        """A decision has closed, and nobody has been asked anything yet. A record will say why."""
        if self._dialog.view is view:
            await self._dialog.next_record(_BOT_SECONDS)

    async def _plans(self) -> list[Plan]:
        """A menu is worth showing without them, as it must be by a server that keeps none."""
        if planners(self._table.info, self._dialog.view):
            with suppress(Refused, Unreachable):
                return await self._table.get_plans()
        return []

    async def _decide(self, decision: Decision) -> None:
        dialog, screen, view = self._dialog, self._screen, self._dialog.view
        dialog.still_applies = lambda: (
            decision in dialog.view.decisions and dialog.view.tokens == view.tokens
        )
        try:
            suggestion, plans, _ = await asyncio.gather(
                self._suggestion(decision), self._plans(), dialog.add_offers(decision)
            )
        except (Stale, Waiting):
            await self._await_the_reason(view)
            return
        offers = [each for each in decision.offers if each.blanks or each.command != suggestion]
        previewed = [Offer(command=suggestion), *offers[:_PREVIEWED_OFFERS]]
        forecast, *forecasts = await asyncio.gather(*map(self._forecast, previewed))
        if not dialog.still_applies():
            return
        self._draw(decision.owner)
        show_plans(screen, view, plans)
        clock = f" You have {time_left(view)}." if view.deadline_ms else ""
        screen.hang("", (decision.question, "bold"), (clock, "yellow"))
        show_choice(screen, 1, describe(view, decision.offers, suggestion), "(suggested: Enter)")
        show_forecast(screen, view, forecast, " " * 8)
        sizes = Counter(each.group for each in offers)
        group = ""
        for number, (offer, seen) in enumerate(zip_longest(offers, forecasts), 2):
            long = offer.group if sizes[offer.group] > _MOST_WITHOUT_A_HEADING else ""
            if long != group:
                screen.say((f"  {(group := long) or 'Or'}:", "dim"))
            if seen and seen.ready and not seen.HasField("blank"):
                show_choice(screen, number, offer.label, _odds(seen))
            else:
                show_choice(screen, number, offer.label + ("…" if offer.blanks else ""))
        if index := await pick(dialog, len(offers) + 1, self._keys(decision)):
            await self._table.submit(await complete(dialog, offers[index - 1], decision.owner))
        else:
            await self._table.submit(suggestion)

    async def _suggestion(self, decision: Decision) -> Command:
        turn, planned = self._follow_ups.get(decision.owner, (0, None))
        if planned and turn == self._dialog.view.turn:
            planned.decision_id = decision.id
            with suppress(Illegal, Invalid):
                if (await self._table.preview(planned)).ready:
                    return planned
        with suppress(Failed):
            return await self._table.suggest(decision.id)
        return decision.default_command

    async def _forecast(self, offer: Offer) -> PreviewResponse:
        """Paths are too costly to find for a menu, which is worth showing even with no odds."""
        if all(blank.type != BLANK_TYPE_PATH for blank in offer.blanks):
            with suppress(Refused):
                return await self._table.preview(offer.command)
        return PreviewResponse()

    def _draw(self, focus: str) -> None:
        """Draw the board, unless it would look as it did last time."""
        view = self._dialog.view
        self._scene = _scene(view)
        self._screen.say()
        if self._drawn != (
            drawing := (focus, view.tokens, view.links, view.items, view.map, view.fog, self._scene)
        ):
            self._drawn = drawing
            show_board(self._screen, self._table.info.map, view, focus)

    def _keys(self, decision: Decision | None = None) -> Keys:
        dialog, info, read = self._dialog, self._table.info, self._read_scenario
        keys = {}
        if decision and not (decision.interrupts or decision.optional):
            keys["a"] = ("at an enemy", partial(self._act_against, decision))
        if decision and len(self._answerable()) > 1:
            keys["f"] = ("figure", partial(self._change_figure))
        if planners(info, dialog.view):
            keys["p"] = ("plan", partial(leave_a_plan, dialog))
        if any(offer.command.kind == NEXT_FIGHT for offer in info.offers):
            keys["n"] = ("next fight", partial(bring_in_next, dialog, read))
        business = "notes, orders, " + ("rulings" if self._is_gm else "take-back")
        return keys | {
            "m": ("sheets", partial(self._show_sheets)),
            "h": ("house rules", partial(show_house_rules, dialog)),
            "t": (business, partial(table_business, dialog, read)),
        }

    async def _show_sheets(self) -> None:
        show_board(self._screen, self._table.info.map, self._dialog.view)

    async def _act_against(self, decision: Decision) -> None:
        chosen, turn = await choose_against(self._dialog, decision), self._dialog.view.turn
        await self._table.submit(await complete(self._dialog, chosen.offer, decision.owner))
        if chosen.HasField("follow_up"):
            self._follow_ups[decision.owner] = (turn, chosen.follow_up.command)

    async def _change_figure(self) -> None:
        decisions = self._answerable()
        labels = [decider(self._dialog.view, decision) for decision in decisions]
        self._chosen = decisions[await choose(self._dialog, labels)]
