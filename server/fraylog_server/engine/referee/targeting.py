"""All that a figure can do to one other this turn, with any move that it takes."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache
from typing import Any

from ..odds import Forecast
from ..offers import Approach, Offer, Prompt
from ..reading import field_marks
from ..refusal import Refusal
from ..ruleset import AnyRules
from ..table import Table
from ..values import Board, Frozen, Id
from .decisions import Decision, name_of
from .preview import Preview, preview_action

# Listing a figure's offers takes longer among more figures, so fewer moves are tried there.
_MOVES_TIMES_FIGURES = 600
_FEWEST_MOVES, _MOST_MOVES = 4, 40


class TargetedOffer(Frozen):
    """With a `follow_up`, `offer` only gets into position, and `outcome` is the follow-up's."""

    offer: Offer
    forecast: Forecast
    follow_up: Offer | None = None
    outcome: Forecast | None = None


def offers_against(
    rules: AnyRules, table: Table, decision: Decision, target: Id
) -> list[TargetedOffer]:
    """Each action once: from where the figure stands if it can, and else after its best move."""
    prompt, board = decision.source, table.fight.board
    if not isinstance(prompt, Prompt) or target == prompt.owner:
        return []
    direct = _aimed(rules, table, prompt.kind, prompt.owner, target)
    found = {_key(offer): TargetedOffer(offer, seen.forecast) for offer, seen in direct}
    moves = []
    tries = moves_to_try(board)
    for approach in rules.approaches(board, prompt, target):
        if approach.board is not None and (tries := tries - 1) < 0:
            break
        forecast = preview_action(rules, table, prompt.owner, approach.offer.command).forecast
        if approach.board is None:
            moves.append(TargetedOffer(approach.offer, forecast))
            continue
        for each in _after(rules, table, prompt, approach, forecast, target):
            assert each.follow_up
            best = found.get(key := _key(each.follow_up))
            if not best or (_moves(best, prompt) and _worth(each) > _worth(best)):
                found[key] = each
    order = list(rules.action_index)
    ranked = sorted(
        found.values(), key=lambda e: order.index((e.follow_up or e.offer).command.kind)
    )
    return ranked + moves


def moves_to_try(board: Board) -> int:
    return max(_FEWEST_MOVES, min(_MOST_MOVES, _MOVES_TIMES_FIGURES // len(board.figures)))


def _after(
    rules: AnyRules, table: Table, prompt: Prompt, move: Approach, forecast: Forecast, target: Id
) -> Iterator[TargetedOffer]:
    moved = table.but(fight=table.fight.but(board=move.board))
    for offer, seen in _aimed(rules, moved, move.then, prompt.owner, target):
        yield TargetedOffer(move.offer, forecast, offer, seen.forecast)


def _aimed(
    rules: AnyRules, table: Table, kind: str, who: Id, target: Id
) -> Iterator[tuple[Offer, Preview]]:
    """The offers that name the target, or that could, with it filled in."""
    for action in rules.actions_by_prompt[kind]:
        for offer in action.offers(table.fight.board, who):
            command, first = offer.command, offer.blanks[0] if offer.blanks else None
            if first and first.type == "figure":
                command = command.but(args={**command.args, first.name: target})
                what, bracket, details = offer.label.partition(" (")
                label = f"{what} at {name_of(table, target)}{bracket}{details}"
                aimed = Offer(label, command, offer.blanks[1:], offer.group)
            elif target in [command.args.get(name) for name in _figure_fields(action)]:
                aimed = offer
            else:
                continue
            with suppress(Refusal):
                seen = preview_action(rules, table, who, command)
                if seen.ready or aimed is offer:
                    yield aimed, seen


@cache
def _figure_fields(action: Any) -> list[str]:
    """An item or a body part may be called what a figure's id is."""
    return [field.name for field, marks in field_marks(action) if marks.get("names") == "figure"]


def _key(offer: Offer) -> Any:
    return offer.command.kind, tuple(sorted(offer.command.args.items()))


def _moves(offer: TargetedOffer, prompt: Prompt) -> bool:
    return offer.follow_up is not None and offer.offer.command != prompt.default


def _worth(offer: TargetedOffer) -> tuple[int, Fraction, int]:
    """A safe move is best, then a likely blow, and then a hard one."""
    assert offer.outcome
    dice = sum(roll.dice for roll in offer.outcome.damage)
    return -len(offer.forecast.cautions), offer.outcome.chance() or Fraction(0), dice
