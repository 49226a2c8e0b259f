"""What must be true of every board."""

from collections import Counter
from collections.abc import Iterator

from ...kit.hexes import distance, within_one
from .barriers import is_barred
from .board import Board, Figure
from .combat.injury import is_overpowered, is_spellbound
from .grappling.holds import holds_by, holds_on, legs_held, within_grasp
from .magic.ending import creating_spell, is_figment
from .magic.in_force import castings_on, in_state, is_awake, spells_on
from .setup.scenario import figure_fault


def broken_invariants(before: Board, after: Board) -> Iterator[str]:
    is_magical = bool(before.magic or after.magic) or any(each.spells for each in after.everyone())
    if _made_or_lost(before, after, is_magical=is_magical):
        yield "an item was made or lost"
    for hold in after.holds:
        holder, victim = after.figures[hold.by], after.figures[hold.on]
        if not (holder.active and victim.conscious and within_grasp(after, holder, victim)):
            yield f"{hold.by} cannot be holding {hold.on}"
    yield from _spell_faults(after)
    for figure in after.everyone():
        yield from _faults(after, figure)
        if figure.id not in before.roster:
            continue
        earlier = before.figures[figure.id]
        if not figure.spells and _passed_a_barrier(before, after, earlier, figure):
            yield f"{figure.id} passed through a barrier"
        if (
            figure.wounds < earlier.wounds
            or figure.fatigue < earlier.fatigue
            or figure.mana > earlier.mana
        ):
            yield f"{figure.id} was healed"
        regained = earlier.turn.acted > figure.turn.acted or earlier.turn.moved > figure.turn.moved
        if regained and before.turn == after.turn:
            yield f"{figure.id} got its move or action back"


def _faults(board: Board, figure: Figure) -> Iterator[str]:
    held = bool(holds_on(board, figure))
    if fault := figure_fault(board, figure):
        yield fault.message
    if figure.conscious != (figure.current_st > 0):
        yield f"{figure.id} is {figure.status} at ST {figure.current_st}"
    if (
        figure.upright
        and not figure.active
        and not (figure.conscious and in_state(board, figure, "frozen"))
    ):
        yield f"{figure.id} is {figure.status} but {figure.posture}"
    if held and (figure.flying or (figure.active and is_overpowered(board, figure))):
        yield f"{figure.id} should have fallen"
    if len(holds_by(board, figure)) > figure.body.grips:
        yield f"{figure.id} keeps more holds than it has grips"
    if legs_held(board, figure) > figure.body.legs:
        yield f"{figure.id} has more legs held than it has"


def _spell_faults(board: Board) -> Iterator[str]:
    for each in board.magic:
        if each.subject and each.subject not in board.roster:
            yield f"{each.spell} is on {each.subject}, who is not there"
        if each.last_turn is not None and each.last_turn < board.turn:
            yield f"{each.spell} has outlasted its turns"
        if is_figment(board, each) and not is_awake(board, board.figures[each.caster]):
            yield f"{each.spell} has outlasted its caster"
    for figure in board.everyone():
        if bool(figure.created) != bool(creating_spell(board, figure.id)):
            yield f"{figure.id} and the spell that made it do not go together"
        controlled = any(each.controls for each in spells_on(board, figure))
        if bool(figure.own_side) != controlled:
            yield f"{figure.id} is not on the side that it should be"
        if bool(figure.master) != bool(figure.created or controlled):
            yield f"{figure.id} has the wrong master"
        if not 0 <= figure.aid <= sum(each.st for each in castings_on(board, figure)):
            yield f"{figure.id} has ST that no spell lends it"
        if figure.mana < 0:
            yield f"{figure.id} has spent mana that it lacked"
        if figure.active and is_spellbound(board, figure):
            yield f"{figure.id} should be helpless"
        if figure.created == "image" and figure.wounds:
            yield f"the image {figure.id} has been wounded"


def _passed_a_barrier(before: Board, after: Board, earlier: Figure, figure: Figure) -> bool:
    """Whether every open way to its new place is longer than it can have gone."""
    if not before.map.shut_edges or earlier.at == figure.at or holds_by(before, earlier):
        return False
    hexes = distance(earlier.at, figure.at)
    if before.phase == "movement" and not earlier.turn.moved:
        # A turn that has ended keeps no count of the move, and a failed tackler tumbles on.
        if before.turn != after.turn or (figure.turn.acted and not figure.standing):
            return False
        hexes = max(hexes, figure.turn.hexes - earlier.turn.hexes)
    reached = set(earlier.cells)
    for _ in range(hexes):
        reached |= {b for a in reached for b in within_one(a) if not is_barred(before.map, (a, b))}
    return figure.at not in reached


def _made_or_lost(before: Board, after: Board, *, is_magical: bool) -> bool:
    """A spell may give a staff, and a created being brings its weapons and takes them away."""
    was, now = _items(before), _items(after)
    if was == now or not is_magical:
        return was != now
    changed = {*(was - now), *(now - was)}.difference(after.catalog.staffs)
    return bool(changed) and before.roster == after.roster


def _items(board: Board) -> Counter[str]:
    owned = [item for each in board.everyone() for item in (*each.in_hand, *each.carried)]
    return Counter([*owned, *board.broken, *[each.item for each in board.ground]])
