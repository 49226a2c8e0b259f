"""The moves worth trying against one enemy."""

from collections.abc import Iterator
from itertools import islice

from ....engine.offers import Approach, Offer, Prompt
from ....engine.values import Cell, Id
from ....kit.squares import distance, in_reach, wall_between
from ..board import Board
from ..events.turn import Dragged, Moved, Spent, TurnBegan
from ..turn import TURN
from .move import Move, can_move, feet_text
from .paths import paths
from .terrain import path_cost

_VANTAGE_POINTS = 8


def approaches(board: Board, prompt: Prompt, target: Id) -> Iterator[Approach]:
    me, foe = board.figures[prompt.owner], board.figures[target]
    if foe.side == me.side or not can_move(board, me) or in_reach(board.map, me.at, foe.at):
        return
    ways = paths(board, me).to

    def cost(to: Cell) -> int:
        return path_cost(board, me.at, ways[to])[0]

    beside = [to for to in ways if in_reach(board.map, to, foe.at)]
    nearest = min(beside or ways, key=lambda to: (distance(to, foe.at), cost(to)), default=None)
    if nearest is None:
        return
    can_strike = beside and me.has("main") and not me.spent_either
    if not can_strike and distance(nearest, foe.at) < distance(me.at, foe.at):
        yield Approach(Move.open_offer(f"Move toward {foe.name}", path=ways[nearest]), nearer=True)
    in_sight = (to for to in ways if not wall_between(board.map, to, foe.at))
    for to in dict.fromkeys(
        [*sorted(beside, key=cost), *islice(in_sight, _VANTAGE_POINTS), nearest]
    ):
        after = board if board.actor == me.id else TurnBegan(me.id, me.owed).apply(board)
        after = Spent(me.id, () if me.halt else ("move",)).apply(after)
        after = Moved(me.id, ways[to], cost(to)).apply(after)
        if me.holding:
            after = Dragged(me.holding, me.id, (me.at, *ways[to])[-2]).apply(after)
        yield Approach(Offer(f"Move {feet_text(cost(to))}", Move(ways[to]).command()), after, TURN)
