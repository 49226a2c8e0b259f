"""The course of a turn: initiative, renewing spells, movement, actions, forced retreats."""

from collections.abc import Mapping

from ...engine.offers import Prompt
from ...engine.play import Play
from ...engine.sight import Audience
from ...engine.table import Order
from ...engine.values import Command, Id
from ...kit.hexes import neighbors, toward
from ...kit.traits import end_expired_effects
from .acting_order import may_act, next_actor
from .actions import ACTION, INITIATIVE, MOVEMENT, RENEWAL, RETREAT
from .board import Board
from .combat.defense import DECLINE
from .combat.injury import review
from .combat.ranged import reload_crossbows
from .combat.shock import end_spent_shock
from .combat.tail import sweep, sweep_after_actions, waits_to_sweep
from .events.turn import ActorCalled, PhaseBegan, PlaceTaken, SideCalled, TurnBegan
from .initiative import leaders, moving_order, settle_initiative
from .magic.hazards import burn_the_unmoved
from .magic.in_force import in_state, spell_of
from .magic.upkeep import Renew, end_the_turn, next_to_renew, renew
from .movement.averting import retreat_owed
from .movement.engagement import engagers, note_ended_engagements
from .movement.posture import rise
from .movement.retreat import ForceRetreat, retreat_hexes
from .sight import SIGHT

MOVE_FIRST, MOVE_LAST = Command("move-first"), Command("move-last")
STAY, PASS, RENEW = Command("stay"), Command("pass"), Command(Renew.kind)
_WIZARDS_ORDERS: Mapping[str, Order] = {Renew.kind: "always"}


def prompts(board: Board) -> list[Prompt]:
    match board.phase:
        case "choice" if leader := leaders(board).get(board.side):
            return [Prompt(leader, INITIATIVE, MOVE_FIRST)]
        case "movement" if board.magic and not board.side:
            caster = next_to_renew(board)
            return [Prompt(caster.id, RENEWAL, RENEW)] if caster and caster.active else []
        case "movement":
            movers = _yet_to_move(board, board.side)
            return [Prompt(who, MOVEMENT, _usual_move(board, who)) for who in movers]
        case "actions" if (actor := board.figures.get(board.actor)) and may_act(board, actor):
            return [Prompt(actor.id, ACTION, PASS)]
        case "retreats":
            return [Prompt(who, RETREAT, DECLINE) for who in _pushers(board)]
    return []


def _usual_move(board: Board, who: Id) -> Command:
    """To stay put, unless a spell drives the figure away."""
    if not board.magic or not in_state(board, board.figures[who], "averted"):
        return STAY
    known = SIGHT.observe(board, Audience((board.figures[who].side,)))
    owed = retreat_owed(known, known.figures[who])
    return Command("move", {"path": owed.path}) if owed and owed.path else STAY


def usual_orders(board: Board) -> dict[Id, Mapping[str, Order]]:
    return {who: _WIZARDS_ORDERS for who, each in board.figures.items() if each.spells}


def answers_for_orders(board: Board, prompt: Prompt) -> tuple[Command, ...]:
    """A retreat that an order forces is as straight back as can be, and is not followed."""
    figure = board.figures[prompt.owner]
    if prompt.kind == INITIATIVE:
        return MOVE_FIRST, MOVE_LAST
    if prompt.kind == RENEWAL:
        return (RENEW,)
    if prompt.kind == MOVEMENT:
        may_stay = prompt.default == STAY and not figure.turn.halt
        return (STAY,) if may_stay and engagers(board, figure) else ()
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
    if _ends(play):
        return
    note_ended_engagements(play, play.start)
    while not prompts(play.board):
        had_magic = bool(play.board.magic)
        _advance(play)
        if had_magic and _ends(play):
            return


def _ends(play: Play[Board]) -> bool:
    board = play.board
    if len(sides := leaders(board)) < 2:
        play.end(next(iter(sides), None), "injury.out")
        return True
    if board.magic and _is_deadlocked(board):
        play.end(None, "magic.helpless")
        return True
    return False


def _is_deadlocked(board: Board) -> bool:
    """Nobody can act, and no spell will end by itself."""
    will_end = any(each.last_turn or spell_of(board, each).upkeep for each in board.magic)
    return not will_end and not any(each.active for each in board.everyone())


def _advance(play: Play[Board]) -> None:
    board = play.board
    match board.phase:
        case "initiative" | "choice":
            settle_initiative(play)
        case "movement" if board.magic and not board.side and (caster := next_to_renew(board)):
            renew(play, caster.id)
        case "movement":
            order = moving_order(board)
            later = order[order.index(board.side) + 1 :] if board.side in order else order
            side = next((side for side in later if _yet_to_move(board, side)), None)
            if board.magic and not side:
                burn_the_unmoved(play)
            play.emit(SideCalled(side, "turn.movement") if side else PhaseBegan("actions"))
        case "actions":
            _call_next_actor(play)
        case "retreats":
            rise(play, "end-of-turn")
            reload_crossbows(play)
            end_the_turn(play)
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
