"""What a seat can do now, for `fraylog do`."""

from fraylog.v1.command_pb2 import BLANK_TYPE_PATH, Command, Decision, Offer, Value
from fraylog.v1.view_pb2 import ROLE_GM, View
from fraylog_client import AsyncTable, own_decisions, with_args
from fraylog_client.terminal.figures import coordinates
from fraylog_client.terminal.screen import text
from fraylog_client.terminal.story import standing

from ..engine.names import match_name
from .output import Unusable, plain, print_json, screen
from .shells import quoted
from .values import offers_of, split_pair, typed_command


class Choices:
    def __init__(self, table: AsyncTable, view: View, figure: str | None) -> None:
        info, is_gm = table.info, table.info.role == ROLE_GM
        self._table, self._view, self._info = table, view, info
        self._decisions = (
            list(view.decisions) if is_gm else own_decisions(info, view, optional=True)
        )
        self._offers = [*info.offers, *(info.rulings if is_gm else ())]
        self._figure = figure and match_name(figure, [*(t.id for t in view.tokens), "gm"], "figure")
        if self._figure:
            self._decisions = [
                each for each in view.decisions if each.owner == self._figure and each.id
            ]
            self._offers = []

    def show(self, as_json: bool) -> None:
        if as_json:
            decisions, offers = map(plain, self._decisions), map(plain, self._offers)
            return print_json({"decisions": list(decisions), "offers": list(offers)})
        out = screen()
        out.say(standing(self._view))
        menus = [(f"{d.question} (--for {d.owner})", list(d.offers)) for d in self._decisions]
        for title, menu in [*menus, ("At any time", self._offers)]:
            if menu:
                out.heading(title)
                out.columns([[text(_usage(offer)), text((offer.label, "dim"))] for offer in menu])
        return None

    async def command(self, kind: str, words: list[str]) -> Command:
        pairs = [split_pair(each) for each in words]
        free = [*self._info.offers, *self._info.rulings]
        offering = [each for each in self._decisions if offers_of(kind, each.offers)]
        is_ruling = any(key == "why" for key, _ in pairs)
        if not self._figure and (is_ruling or (not offering and offers_of(kind, free))):
            return typed_command(kind, pairs, free)
        if not (decision := self._one_of(offering or self._decisions, kind)):
            return typed_command(kind, pairs, free)
        typed = typed_command(kind, pairs, decision.offers, decision.id)
        for offer in offers_of(kind, decision.offers):
            for blank in offer.blanks:
                if blank.type == BLANK_TYPE_PATH and blank.name in typed.args:
                    return await self._routed(typed, blank.name)
        return typed

    def _one_of(self, decisions: list[Decision], kind: str) -> Decision | None:
        if len(decisions) > 1:
            owners = ", ".join(each.owner for each in decisions)
            raise Unusable(f'Say whose "{kind}" this is, with --for: {owners}.')
        if self._figure and not decisions:
            raise Unusable(f"{self._figure} has nothing to decide. {standing(self._view).plain}")
        return decisions[0] if decisions else None

    async def _routed(self, typed: Command, name: str) -> Command:
        """A path of one cell is a destination, for which the server knows a way."""
        steps = typed.args[name].list.values
        if len(steps) != 1:
            return typed
        others = {key: value for key, value in typed.args.items() if key != name}
        seen = await self._table.preview(
            Command(decision_id=typed.decision_id, kind=typed.kind, args=others)
        )
        ways = [each.value for each in seen.blank.options if each.cell == steps[0].cell]
        return with_args(typed, **{name: ways[0]}) if ways and seen.blank.name == name else typed


def _usage(offer: Offer) -> str:
    given = [f"{key}={quoted(_typed(each))}" for key, each in sorted(offer.command.args.items())]
    blanks = [f"[{each.name}=…]" if each.optional else f"{each.name}=…" for each in offer.blanks]
    return " ".join([offer.command.kind, *given, *blanks])


def _typed(value: Value) -> str:
    match value.WhichOneof("kind"):
        case "cell":
            return coordinates(value.cell)
        case "list":
            return " ".join(map(_typed, value.list.values)) or "[]"
        case "flag":
            return "yes" if value.flag else "no"
        case "integer":
            return str(value.integer)
    return value.text or value.figure
