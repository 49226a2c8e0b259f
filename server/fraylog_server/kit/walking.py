"""A plain move over squares, one figure to a square, that stops at whatever surprises it."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import pairwise, takewhile
from typing import Any, ClassVar

from ..engine.actions import Action
from ..engine.offers import Approach, Blank, Offer, Option, Prompt
from ..engine.play import Play
from ..engine.reading import Path
from ..engine.refusal import Refusal
from ..engine.values import Cell, Command, Id, RuleId
from . import squares
from .boards import AnyBoard as B
from .doors import Open
from .routes import route_to, scouting_route
from .sight import GridSight
from .sight_events import Surprised


class Walk(Action[B]):
    """Give `decisions`, `rule`, `sight`, `steps_left`, `stop_short`, and a `resolve` that moves the
    figure to each of its `steps`."""

    kind: ClassVar[str] = "move"
    title: ClassVar[str] = "Move"
    blanks: ClassVar[tuple[Blank, ...]] = (Blank("path", "To", "path"),)
    meets_surprises: ClassVar[bool] = True
    rule: ClassVar[RuleId]
    sight: ClassVar[GridSight[Any]]

    path: Path

    @staticmethod
    def steps_left(figure: Any, /) -> int:
        raise NotImplementedError

    def stop_short(self, play: Play[B], who: Id, steps: int) -> None:
        """Emit whatever lets the figure use the rest of its move, after so many `steps`."""
        raise NotImplementedError

    def check(self, state: B, who: Id) -> None:
        mover = state.figures[who]
        if not (most := self.steps_left(mover)):
            raise Refusal(self.rule, f"{mover.name} can move no further this turn.")
        if not 1 <= len(self.path) <= most:
            raise Refusal(self.rule, f"{mover.name} can move from 1 to {most} squares.")
        if len(free := self._free_steps(state, who)) < len(self.path):
            at, to = (mover.at, *free)[-1], self.path[len(free)]
            rule = "map.barrier" if _map_of(state).is_shut(at, to) else self.rule
            names = squares.cell_name(at), squares.cell_name(to)
            raise Refusal(rule, f"{mover.name} cannot step from {names[0]} to {names[1]}.")

    def steps(self, play: Play[B], who: Id) -> Iterator[Cell]:
        """As much of the path as the true board allows. After the last, it emits what was seen."""
        board, free = play.board, self._free_steps(play.board, who)
        movers = [board.figures[who].but(at=step) for step in free]
        count = self.sight.steps_until_surprised(board, movers) or len(free)
        yield from free[:count]
        self.sight.pass_through(play, movers[:count] or [board.figures[who]])
        if count < len(self.path):
            play.emit(Surprised(who))
            self.stop_short(play, who, count)

    @classmethod
    def routes(cls, board: B, who: Id) -> dict[Cell, tuple[Cell, ...]]:
        mover = board.figures[who]
        return squares.paths(_map_of(board), mover.at, cls.steps_left(mover), _taken(board))

    @classmethod
    def fill(cls, state: B, who: Id, blank: Blank, args: Mapping[str, Any]) -> Blank:
        found = cls.routes(state, who)
        return blank.among(Option(squares.cell_name(to), path, to) for to, path in found.items())

    @classmethod
    def offers(cls, board: B, who: Id) -> Iterable[Offer]:
        return [cls.open_offer()] if cls.routes(board, who) else []

    @classmethod
    def toward(cls, board: B, who: Id, enemies: Iterable[Cell]) -> Command | None:
        """For a bot: the move, or the `open`, that leads to an enemy, or else to a look round."""
        grid, mover, taken = _map_of(board), board.figures[who], _taken(board)
        goals = {to for at in enemies for to in grid.neighbors(at) if grid.can_step(at, to)}
        route = None
        if goals:
            find = partial(route_to, grid, mover.at, goals.__contains__)
            route = find(blocked=taken) or find(crowded=taken)
        elif board.secrets:
            explored = cls.sight.explored(board, mover.side)
            route = scouting_route(grid, mover.at, explored, board.turn, blocked=taken)
        if route and route.door and not route.steps:
            return Command(Open.kind, {"to": route.door})
        wanted = route.steps[: cls.steps_left(mover)] if route else ()
        path = cls(wanted)._free_steps(board, who)
        return cls(path).command() if path else None

    @classmethod
    def approaches(cls, board: B, prompt: Prompt, target: Id) -> Iterable[Approach]:
        """For a rule set's `approaches`: the one move that leads toward the target."""
        command = cls.toward(board, prompt.owner, [board.figures[target].at])
        if not command or command.kind != cls.kind:
            return ()
        return [Approach(Offer(f"Move toward {board.figures[target].name}", command), nearer=True)]

    def _free_steps(self, board: B, who: Id) -> tuple[Cell, ...]:
        grid, taken = _map_of(board), _taken(board)
        steps = pairwise((board.figures[who].at, *self.path))
        free = takewhile(lambda step: step[1] not in taken and grid.can_step(*step), steps)
        return tuple([to for _, to in free])


def _map_of(board: Any) -> squares.SquareMap:
    grid: squares.SquareMap = board.map
    return grid


def _taken(board: B) -> set[Cell]:
    return {each.at for each in board.figures.values()}
