"""Putting a figure in another hex: whether it fits, and who comes along."""

from collections.abc import Collection, Iterator

from ....engine.play import Play
from ....engine.refusal import Refusal
from ....engine.values import Cell, Id, RuleId
from ....kit.hexes import cell_name, direction, distance, minus, neighbors, on_map, plus
from ..barriers import crossing_fault, edge_fault, straddled
from ..board import Board, Figure
from ..events.grappling import HoldEnded
from ..events.movement import Displaced, How
from ..grappling.holds import holders, holds_by, pinned
from ..magic.ending import vanish_images
from ..magic.hazards import burn, roll_not_to_slip
from ..sight import SIGHT
from ..space import nearest_cell, takes_room, unbarred


def off_ground(board: Board, figure: Figure) -> Refusal | None:
    for cell in figure.cells:
        if not on_map(board.map, cell) or cell in board.map.wall_set:
            fault = "is a wall" if on_map(board.map, cell) else "is off the map"
            if cell == figure.at:
                return Refusal("map.hexes", f"{cell_name(cell)} {fault}.")
            return Refusal("figure.size", f"{figure.name} does not fit: {cell_name(cell)} {fault}.")
    if figure.body.shape and board.map.shut_edges and (shut := straddled(board.map, figure.cells)):
        return edge_fault(board.map, shut, f"{figure.name} does not fit: ")
    return None


def overcrowding(board: Board, *movers: Figure) -> Refusal | None:
    """Whether these figures, so placed, would make too many in a hex."""
    ids, room = {each.id for each in movers}, board.number("hth.state.room")
    arriving = [cell for each in movers if takes_room(each) for cell in each.cells]
    for cell in arriving:
        there, coming = board.occupants.get(cell, ()), arriving.count(cell)
        if coming + len(there) <= room:
            continue
        if coming + sum(o.id not in ids and takes_room(o) for o in there) > room:
            many = "three" if room == 3 else room
            message = f"There is no room at {cell_name(cell)}: {many} stand there."
            return Refusal("hth.state", message)
    return None


def riders(board: Board, before: Figure, after: Figure, entering: Id = "") -> list[Figure]:
    """The figure's holders, where they will be once it has carried them along."""
    landing = dict(zip(before.cells, after.cells, strict=True))
    step = minus(after.at, before.at)
    return [
        holder.but(at=landing.get(holder.at) or plus(holder.at, step))
        for holder in holders(board, before)
        if holder.id != entering
    ]


def blocker(
    board: Board, figure: Figure, exempt: Collection[Cell], party: Collection[Id], *, free: bool
) -> Figure | None:
    """Whoever is in the way: anyone upright, or anyone conscious where a free hex is needed."""
    index = board.occupants
    for cell in figure.cells:
        for other in () if cell in exempt else index.get(cell, ()):
            if other.id not in party and (other.conscious if free else other.upright):
                return other
    return None


def placement_fault(
    board: Board,
    after: Figure,
    *,
    free_for: RuleId = "",
    into: Figure | None = None,
    pushed: Collection[Id] = (),
) -> Refusal | None:
    """Why a figure cannot come to be so placed, with its holders, if it cannot.

    The rule `free_for` asks for a free hex. The hexes of `into` may be entered, and those who are
    to be `pushed` are in nobody's way.
    """
    party, ids = [after], {after.id}
    if board.holds:
        party += riders(board, board.figures[after.id], after, into.id if into else "")
        ids = {each.id for each in party}
    for mover in party:
        exempt = board.figures[mover.id].cells + (into.cells if into else ())
        if fault := off_ground(board, mover):
            return fault
        # A holder inside the figure goes by its path, and one outside it in a straight line.
        if mover.at not in after.cells and (
            fault := crossing_fault(board.map, board.figures[mover.id], mover)
        ):
            return fault
        if other := blocker(board, mover, exempt, ids.union(pushed), free=bool(free_for)):
            return Refusal(free_for or "move.blocked", f"{other.name} is in the way.")
    return overcrowding(board, *party) if into or len(party) > 1 else None


def step_fault(board: Board, figure: Figure, to: Cell, rule: RuleId) -> Refusal | None:
    """Why it cannot go to `to` as to an adjacent free hex, if it cannot."""
    if distance(figure.at, to) != 1:
        return Refusal(rule, f"{cell_name(to)} is not next to {figure.name}.")
    after = figure.but(at=to)
    return crossing_fault(board.map, figure, after) or placement_fault(board, after, free_for=rule)


def free_steps(board: Board, figure: Figure) -> Iterator[Cell]:
    cells = neighbors(figure.at, figure.facing)
    return (cell for cell in cells if not step_fault(board, figure, cell, "map.hexes"))


def entering(board: Board, figure: Figure, target: Figure) -> Figure:
    """The figure in the target's nearest hex. A long body turns to follow if it must."""
    inside = figure.but(at=nearest_cell(target, figure))
    if target.body.shape and crossing_fault(board.map, figure, inside):
        faced = [cell for cell in unbarred(board, figure, figure.front) if cell in target.cells]
        inside = figure.but(at=faced[0]) if faced else inside
    if figure.body.shape and placement_fault(board, inside, into=target):
        return inside.but(facing=direction(figure.at, inside.at) or figure.facing)
    return inside


def held_fast(board: Board, figure: Figure, *, lets_go: bool = False) -> Refusal | None:
    """Why holds keep it where it is, if they do."""
    if not board.holds:
        return None
    if pinned(board, figure):
        return Refusal("grapple.hold", f"{figure.name} is held, and cannot move or turn.")
    if not lets_go and holds_by(board, figure):
        return Refusal("grapple.hold", f"{figure.name} must let go before moving or turning.")
    return None


def let_go(play: Play[Board], who: Id, rule: RuleId, keeping: Collection[Id] = ()) -> None:
    for hold in play.board.holds:
        if hold.by == who and hold.on not in keeping:
            play.emit(HoldEnded(hold, rule, "released"))


def displace(play: Play[Board], after: Figure, rule: RuleId, how: How, other: Id = "") -> None:
    before = play.board.figures[after.id]
    play.emit(Displaced(after.id, rule, how, after.at, after.facing, other))
    SIGHT.pass_through(play, [play.board.figures[after.id]])
    carry(play, before, after, "grapple.hold", other)
    if play.board.magic:
        _feel_the_new_hex(play, after.id, rule, other if how == "enters" else "")


def _feel_the_new_hex(play: Play[Board], who: Id, rule: RuleId, entered: Id) -> None:
    """A tackler who gets there is about to fall anyway."""
    if entered:
        vanish_images(play, who, entered)
    if rule != "tackle.success":
        roll_not_to_slip(play, who)
    burn(play, who)


def carry(play: Play[Board], before: Figure, after: Figure, rule: RuleId, sparing: Id = "") -> None:
    for rider in riders(play.board, before, after, sparing) if play.board.holds else ():
        if rider.at != play.board.figures[rider.id].at:
            play.emit(Displaced(rider.id, rule, "carried", rider.at, rider.facing, after.id))
            SIGHT.pass_through(play, [rider])
