"""The course of a turn: initiative, movement, actions, forced retreats."""

from ...engine.offers import Prompt
from ...engine.play import Play
from ...engine.values import Command, Id
from ...kit.hexes import neighbors, toward
from ...kit.traits import end_expired_effects
from .acting_order import may_act, next_actor
from .actions import ACTION, INITIATIVE, MOVEMENT, RETREAT
from .board import Board
from .combat.defense import DECLINE
from .combat.injury import review
from .combat.ranged import reload_crossbows
from .combat.shock import end_spent_shock
from .combat.tail import sweep, sweep_after_actions, waits_to_sweep
from .events.turn import ActorCalled, PhaseBegan, PlaceTaken, SideCalled, TurnBegan
from .initiative import leaders, moving_order, settle_initiative
from .movement.engagement import engagers, note_ended_engagements
from .movement.posture import rise
from .movement.retreat import ForceRetreat, retreat_hexes

MOVE_FIRST, MOVE_LAST = Command("move-first"), Command("move-last")
STAY, PASS = Command("stay"), Command("pass")


def prompts(board: Board) -> list[Prompt]:
    match board.phase:
        case "choice" if leader := leaders(board).get(board.side):
            return [Prompt(leader, INITIATIVE, MOVE_FIRST)]
        case "movement":
            return [Prompt(who, MOVEMENT, STAY) for who in _yet_to_move(board, board.side)]
        case "actions" if (actor := board.figures.get(board.actor)) and may_act(board, actor):
            return [Prompt(actor.id, ACTION, PASS)]
        case "retreats":
            return [Prompt(who, RETREAT, DECLINE) for who in _pushers(board)]
    return []


def answers_for_orders(board: Board, prompt: Prompt) -> tuple[Command, ...]:
    """A retreat that an order forces is as straight back as can be, and is not followed."""
    figure = board.figures[prompt.owner]
    if prompt.kind == INITIATIVE:
        return MOVE_FIRST, MOVE_LAST
    if prompt.kind == MOVEMENT:
        return (STAY,) if not figure.turn.halt and engagers(board, figure) else ()
    if prompt.kind == RETREAT and (hexes := list(retreat_hexes(board, figure))):
        enemy = board.figures[figure.turn.wounded]
        behind = neighbors(enemy.at, toward(figure.at, enemy.at, figure.facing))
        return ForceRetreat(min(hexes, key=behind.index)).command(), DECLINE
    return ()


def settle(play: Play[Board]) -> None:
    for figure in play.board.everyone():
        if figure.shocked_until:
            end_spent_shock(play, figure.id)
    review(play)
    sweep_after_actions(play)
    if len(sides := leaders(play.board)) < 2:
        play.end(next(iter(sides), None), "injury.out")
        return
    note_ended_engagements(play, play.start)
    while not prompts(play.board):
        _advance(play)


def _advance(play: Play[Board]) -> None:
    board = play.board
    match board.phase:
        case "initiative" | "choice":
            settle_initiative(play)
        case "movement":
            order = moving_order(board)
            later = order[order.index(board.side) + 1 :] if board.side in order else order
            side = next((side for side in later if _yet_to_move(board, side)), None)
            play.emit(SideCalled(side, "turn.movement") if side else PhaseBegan("actions"))
        case "actions":
            _call_next_actor(play)
        case "retreats":
            rise(play, "end-of-turn")
            reload_crossbows(play)
            play.emit(TurnBegan(board.turn + 1))
            end_expired_effects(play)
            review(play)


def _call_next_actor(play: Play[Board]) -> None:
    actor = next_actor(play)
    if actor is None:
        rise(play, "after-actions")
        play.emit(PhaseBegan("retreats"))
    elif waits_to_sweep(play.board, play.board.figures[actor]):
        earlier = play.board
        play.emit(PlaceTaken(actor))
        sweep(play, actor)
        note_ended_engagements(play, earlier)
    else:
        play.emit(ActorCalled(actor, "turn.order"))


def _yet_to_move(board: Board, side: str) -> list[Id]:
    return [f.id for f in board.everyone() if f.side == side and not f.turn.moved and f.active]


def _pushers(board: Board) -> list[Id]:
    """Those who may force a retreat, of the first side in this turn's order that has any."""
    everyone = board.everyone()
    able = [each for each in everyone if each.turn.wounded and any(retreat_hexes(board, each))]
    if len(able) > 1:
        first = min((each.side for each in able), key=moving_order(board).index)
        able = [each for each in able if each.side == first]
    return [each.id for each in able]
