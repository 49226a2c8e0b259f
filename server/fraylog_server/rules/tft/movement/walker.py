"""A figure on the move: what it has to spend, and what each step meets and costs."""

from collections.abc import Collection

from ....engine.refusal import Refusal, refuse
from ....engine.values import Cell, Id
from ....kit.hexes import Facing, cell_name, direction
from ..barriers import crossing_fault
from ..board import Board, Figure
from ..grappling.holds import holds_on
from ..magic.hazards import hazards
from ..magic.in_force import FIRE, feared_hexes
from ..stats import half_ma, ma
from ..this_turn import Halt
from .engagement import engagers
from .placing import blocker, off_ground


class Walker:
    """One figure's view of the map as it moves. Its holders come along, so they are no obstacle.

    `half` is how far it may go and still act, and `crawl_cost` the most that a crawl can cost.
    A long body `keeps_facing`, if it likes, in a shift. One that a surprise has stopped is
    `under_way`, and all these count what is left after its move `so_far`. On foot it keeps out
    of the `shunned` hexes: those that it fears, and if it is `careful`, every hazard.
    """

    def __init__(
        self, board: Board, figure: Figure, *, takes_off: bool = False, careful: bool = False
    ) -> None:
        self.board = board
        self.start = figure.but(flying=True) if takes_off else figure
        self.party = {figure.id, *[hold.by for hold in holds_on(board, figure)]}
        self.so_far = so_far = figure.turn.halt or Halt(figure.at, figure.facing)
        self.under_way = bool(so_far.path)
        self.engaged_by = [] if self.under_way else engagers(board, figure, self.party)
        self.took_off = so_far.took_off or (takes_off and not figure.flying)
        whole = ma(board, self.start)
        if self.took_off:
            whole = whole * board.number("figure.flight.takeoff") // 100
        self.allowance = max(0, whole - so_far.spent)
        self.half = (whole if board.exploring else half_ma(board, whole)) - so_far.spent
        self.fallen_cost = board.number("move.blocked.cost")
        self.crawl_hexes = max(0, board.number("move.crawl.hexes") - len(so_far.path))
        self.crawl_cost = self.crawl_hexes * self.fallen_cost
        self.keeps_facing = bool(figure.body.shape and self.engaged_by) and board.edition > 1
        self.shunned: frozenset[Cell] = frozenset()
        if board.magic and not self.start.flying:
            self.shunned = feared_hexes(board, figure).union(hazards(board) if careful else ())
        self._walked: dict[tuple[Cell, ...], tuple[Figure, int]] = {(): (self.start, 0)}

    def walk(self, path: tuple[Cell, ...]) -> tuple[Figure, int]:
        """The figure after steps that are not a move's last, and the MA spent; or a `Refusal`.

        It remembers, since a preview tries many endings of one path.
        """
        if path not in self._walked:
            here, spent = self.start, 0
            for number, cell in enumerate(path):
                there = self.step(here, cell, first=not number)
                refuse(self.obstacle(here, there))
                here, spent = there, spent + self.cost(here, there)
            self._walked[path] = here, spent
        return self._walked[path]

    def note_legal(self, path: tuple[Cell, ...], heading: Facing, cost: int) -> None:
        """Spare `walk` the steps that a search has already taken."""
        if path:
            self._walked[path] = self.stepped(self.start, path[-1], heading), cost

    def step(self, here: Figure, to: Cell, *, first: bool, sparing: Collection[Id] = ()) -> Figure:
        """The figure one step on, whatever is there; or a `Refusal` if it cannot go on."""
        heading = direction(here.at, to)
        if heading is None:
            raise Refusal("map.hexes", f"{cell_name(to)} is not next to {cell_name(here.at)}.")
        is_moving = self.under_way or not first
        if is_moving and not self.engaged_by and (enemies := self.stoppers(here, sparing)):
            engages = f"{enemies[0].name} engages {here.name} at {cell_name(here.at)}"
            raise Refusal("move.engaged", f"{engages}: the move ends there.")
        return self.stepped(here, to, heading)

    def stepped(self, figure: Figure, to: Cell, heading: Facing) -> Figure:
        """A figure of several hexes faces each step."""
        return figure.but(at=to, facing=heading) if figure.body.shape else figure.but(at=to)

    def obstacle(
        self, before: Figure, after: Figure, pushed: Collection[Id] = ()
    ) -> Refusal | None:
        if fault := crossing_fault(self.board.map, before, after) or off_ground(self.board, after):
            return fault
        if after.flying:
            return None
        if self.shunned and self.shunned.intersection(after.cells).difference(before.cells):
            return Refusal(FIRE, f"{after.name} will not go into the fire.")
        other = blocker(self.board, after, before.cells, self.party.union(pushed), free=False)
        return Refusal("move.blocked", f"{other.name} is in the way.") if other else None

    def cost(self, before: Figure, after: Figure) -> int:
        index, old = self.board.occupants, before.cells
        for cell in () if after.flying else after.cells:
            there = cell not in old and index.get(cell)
            if there and any(each.id not in self.party for each in there):
                return self.fallen_cost
        return 1

    def stoppers(self, figure: Figure, sparing: Collection[Id] = ()) -> list[Figure]:
        return engagers(self.board, figure, self.party.union(sparing) if sparing else self.party)


def check_work(walker: Walker) -> int:
    """What judging one move takes from a budget: it grows with the bodies, holds and crowd."""
    board = walker.board
    crowd = max(map(len, board.occupants.values()))
    largest = max([each.body.hexes for each in board.figures.values()])
    return 1 + (len(walker.start.cells) + largest) // 5 + len(board.holds) // 6 + crowd // 20
