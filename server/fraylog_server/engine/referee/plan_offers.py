"""Ready-made plans, the parts to make others of, and any plan in words."""

from collections.abc import Iterator, Sequence
from typing import cast

import msgspec

from ..drawing import Token
from ..names import match_name
from ..offers import Offer
from ..reading import Path
from ..ruleset import AnyRules
from ..values import Board, Command, Frozen, Id
from .plans import CloseWith, Part, Plan, StayPut, forms_of, read_plan

_NEAREST_ENEMIES = 8
_STAY = Command(StayPut.kind)


class PlanOffers(Frozen):
    plans: list[Plan]
    moves: list[Offer]
    actions: list[Offer]


def plan_offers(rules: AnyRules, board: Board, who: Id, target: str = "") -> PlanOffers:
    """`board` is as the figure's side knows it."""
    planning, enemies = rules.planning, _enemies(rules, board, who)
    if target:
        wanted = match_name(target, board.figures, "figure", "target")
        enemies = [each for each in enemies if each == wanted]
    aims = [{"target": each} for each in enemies[:_NEAREST_ENEMIES]]
    guards = [Command(kind) for kind in (*planning.guards, planning.wait)]
    # With no guard to fall back on, a figure whose target is down is better asked than idle.
    stays = [_STAY] if planning.guards else []
    plans = [
        ([Command(CloseWith.kind, {**aim}), *stays], [Command(planning.attack, {**aim}), *guards])
        for aim in aims
    ]
    moves = [*[Command(CloseWith.kind, {**aim}) for aim in aims], _STAY]
    actions: list[Command] = []
    for aim in [*aims, {}]:
        actions += [Command(kind, {**aim}) for kind in _kinds(rules, aimed=bool(aim))]
        actions += planning.further_actions(board, who, aim.get("target", ""))
    return PlanOffers(
        [read_plan(rules, board, *parts) for parts in (*plans, ([_STAY], guards))],
        [_offer(rules, board, "move", each) for each in moves],
        [_offer(rules, board, "action", each) for each in actions],
    )


def plan_text(rules: AnyRules, board: Board, plan: Plan) -> str:
    """As in "Close with Orc, or else stay put. Then attack Orc, or else defend."."""

    def sentence(part: Part, commands: Sequence[Command]) -> str:
        labels = [_label(rules, board, part, each) for each in commands]
        return ", or else ".join([each[0].lower() + each[1:] for each in labels])

    parts = filter(None, (sentence("move", plan.move), sentence("action", plan.action)))
    text = ". Then ".join(parts)
    return text and f"{text[0].upper()}{text[1:]}."


def plan_target(board: Board, plan: Plan) -> Id:
    targets = [each.args.get("target") for each in (*plan.move, *plan.action)]
    return next((str(each) for each in targets if each in board.figures), "")


def _enemies(rules: AnyRules, board: Board, who: Id) -> list[Id]:
    """Those still in the fight, the nearest first."""
    own, tokens = rules.token(board, who), [rules.token(board, each) for each in board.figures]
    is_hex, (x, y) = rules.kit().map.grid == "hex", own.cells[0]

    def cells_away(token: Token) -> int:
        across, down = token.cells[0][0] - x, token.cells[0][1] - y
        return max(abs(across), abs(down), abs(across + down) * is_hex)

    enemies = [each for each in tokens if each.side != own.side and not each.out]
    return [each.id for each in sorted(enemies, key=cells_away)]


def _kinds(rules: AnyRules, *, aimed: bool) -> Iterator[str]:
    """The actions worth planning that take a target, or those that take nothing."""
    planning = rules.planning
    for kind in (planning.attack, *planning.others, *planning.guards, planning.wait):
        fields = msgspec.structs.fields(rules.action_index[kind])
        if ("target" in [each.name for each in fields]) == aimed:
            yield kind


def _offer(rules: AnyRules, board: Board, part: Part, command: Command) -> Offer:
    target = board.figures.get(str(command.args.get("target")))
    return Offer(_label(rules, board, part, command), command, group=target.name if target else "")


def _label(rules: AnyRules, board: Board, part: Part, command: Command) -> str:
    """A target that has gone from view is not named: it may have been renamed since."""
    target = board.figures.get(str(command.args.get("target")))
    name = target.name if target else "someone unseen"
    if label := rules.planning.label(command, name):
        return label
    form = forms_of(rules, part)[command.kind]
    title = form.title or form.kind.capitalize()
    usual = {each.encode_name: each.default for each in msgspec.structs.fields(form)}
    words, args = [title], {key: arg for key, arg in command.args.items() if arg != usual[key]}
    if args.pop("target", None):
        words += ["at"] if " " in title and form is not CloseWith else []
        words.append(name)
    if path := cast(Path, args.pop("path", ())):
        words.append(f"to {list(path[-1])}")
    if details := [f"{key}: {value}" for key, value in args.items()]:
        words.append(f"({', '.join(details)})")
    return " ".join(words)
