"""Taking hits, and everything that follows from a figure's condition."""

from ....engine.play import Play
from ....engine.rolls import Modifier, Roll
from ....engine.values import Id, RuleId
from ..board import Board, Figure, Status
from ..events.combat import Hurt, KnockedDown, ShootingResumed, StatusChanged
from ..events.grappling import HoldEnded
from ..events.movement import Fell, KeptFooting, Tried
from ..events.turn import ActionLost
from ..grappling.holds import holds_on, within_grasp
from ..magic.ending import bring_to_light, end_lapsed_spells, end_spell, vanish_images
from ..magic.in_force import castings_on, in_state, ropes_on
from ..movement.engagement import engagers
from ..sight import SIGHT
from ..stats import adj_dx
from .shock import hits_needed, shock_if_hit_hard


def hurt(
    play: Play[Board],
    who: Id,
    by: Id,
    rule: RuleId,
    damage: int,
    multiplier: int = 1,
    armor: int = 0,
    shield: int = 0,
    others: tuple[Modifier, ...] = (),
) -> int:
    """Deal damage, and return the hits that got through. `others` are what else stops hits."""
    figure, until = play.board.figures[who], play.board.turn + 1
    if figure.status == "gone" or vanish_images(play, who):
        return 0
    damage = max(0, damage)
    more = sum([each.value for each in others]) if others else None
    hits = max(0, damage * multiplier - max(0, armor + shield + (more or 0)))
    left = figure.current_st - hits
    if play.board.magic:
        _show_what_harm_shows(play, figure, hits, others if damage else ())
    play.emit(Hurt(who, by, rule, damage, hits, left, multiplier, armor, shield, more, others))
    while hits and (sleep := in_state(play.board, figure, "asleep")):
        end_spell(play, sleep, "broken")
    if left > 0:
        shock_if_hit_hard(play, figure, hits)
    enough = hits_needed(play.board, figure, "injury.knockdown")
    if left > 0 and figure.turn.hits < enough <= figure.turn.hits + hits:
        play.emit(KnockedDown(who, "injury.knockdown", until))
        fall(play, who, "injury.knockdown", telling=False)
        for hold in play.board.holds:
            if hold.by == who:
                play.emit(HoldEnded(hold, "grapple.hold", "lost"))
    review(play)
    return hits


def _show_what_harm_shows(
    play: Play[Board], figure: Figure, hits: int, protections: tuple[Modifier, ...]
) -> None:
    if hits:
        SIGHT.glimpse(play, figure.id)
    for casting in castings_on(play.board, figure):
        if any(each.why == casting.spell for each in protections):
            bring_to_light(play, casting)


def fall(play: Play[Board], who: Id, rule: RuleId, *, telling: bool = True) -> None:
    figure = play.board.figures[who]
    if figure.upright or figure.turn.rising:
        SIGHT.glimpse(play, who)
        play.emit(Fell(who, rule, telling))


def keeps_footing(play: Play[Board], save: Roll) -> bool:
    """Make a saving roll, or else fall and lose any action not yet taken."""
    who, rule = save.figure, save.rule
    play.emit(Tried(who, rule))
    if play.roll(save).success:
        play.emit(KeptFooting(who, rule))
        return True
    fall(play, who, rule)
    if not play.board.figures[who].turn.acted:
        play.emit(ActionLost(who, rule))
    return False


def review(play: Play[Board]) -> None:
    """Draw every conclusion from the state: who is out or helpless, and which holds have ended."""
    while True:
        before = play.board
        _end_impossible_holds(play)
        for who in _in_doubt(before):
            _review_figure(play, play.board.figures[who])
        if before.magic:
            end_lapsed_spells(play)
        if play.board is before:
            return


def _in_doubt(board: Board) -> list[Id]:
    """All but those who are plainly fit, unconscious or dead."""
    held = {hold.on for hold in board.holds} if board.holds else ()
    if board.magic:
        held = {*held, *[each.subject for each in board.magic]}
    dead_at = board.number("injury.out.dead_at")
    return [
        each.id
        for each in board.everyone()
        for st in [each.st + each.aid - each.wounds - each.fatigue]
        if each.status != ("active" if st > 0 else "dead" if st <= dead_at else "unconscious")
        or each.last_shot_taken
        or each.id in held
    ]


def _review_figure(play: Play[Board], figure: Figure) -> None:
    board = play.board
    status = _status_due(board, figure)
    if status != figure.status:
        rule = "grapple.helpless" if figure.conscious and figure.current_st > 0 else "injury.out"
        either = (board, play.start) if figure.id in play.start.figures else (board,)
        if rule == "grapple.helpless" and any(is_spellbound(each, figure) for each in either):
            rule = "magic.helpless"
        changed = StatusChanged(figure.id, rule, status)
        below = board.number("grapple.helpless.dx")
        play.emit(changed.but(below=below) if status == "helpless" else changed)
        if status != "active" and not _stays_as_it_stands(board, figure):
            fall(play, figure.id, rule, telling=False)
        _end_impossible_holds(play)
    elif status == "helpless" and figure.upright and board.edition > 1:
        if not _stays_as_it_stands(board, figure) or (figure.flying and holds_on(board, figure)):
            fall(play, figure.id, "magic.helpless")
    elif figure.flying and holds_on(board, figure):
        fall(play, figure.id, "figure.flight")
    if figure.last_shot_taken and not engagers(board, figure):
        play.emit(ShootingResumed(figure.id))


def _status_due(board: Board, figure: Figure) -> Status:
    st = figure.current_st
    if st <= 0:
        return "dead" if st <= board.number("injury.out.dead_at") else "unconscious"
    is_held_down = holds_on(board, figure) and is_overpowered(board, figure)
    return "helpless" if is_held_down or is_spellbound(board, figure) else "active"


def is_spellbound(board: Board, figure: Figure) -> bool:
    """Whether it is asleep, frozen or fully roped."""
    if not board.magic:
        return False
    if in_state(board, figure, "asleep") or in_state(board, figure, "frozen"):
        return True
    is_roped = bool(ropes_on(board, figure))
    return is_roped and adj_dx(board, figure) <= board.number("spell.rope.helpless")


def _stays_as_it_stands(board: Board, figure: Figure) -> bool:
    return figure.current_st > 0 and bool(in_state(board, figure, "frozen"))


def is_overpowered(board: Board, held: Figure) -> bool:
    return adj_dx(board, held) < board.number("grapple.helpless.dx")


def _end_impossible_holds(play: Play[Board]) -> None:
    figures = play.board.figures
    for hold in play.board.holds:
        holder, victim = figures[hold.by], figures[hold.on]
        if not (holder.active and victim.conscious and within_grasp(play.board, holder, victim)):
            play.emit(HoldEnded(hold, "grapple.hold", "lost"))
