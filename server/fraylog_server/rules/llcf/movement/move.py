"""Moving, and standing up."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, ClassVar, Self

from ....engine.odds import Caution, Forecast
from ....engine.offers import Blank, Offer, Option, yes_or_no
from ....engine.play import Play
from ....engine.reading import Path
from ....engine.refusal import Refusal
from ....engine.values import Cell, Id
from ....kit.squares import cell_name, distance
from ..board import SLOTS, Board, Figure, Halt, Slot
from ..combat.opportunity import Threats, caution, provoke, watchers
from ..events.turn import HaltSet, Stood, TookCare
from ..traits import speed_feet
from ..turn import TurnAction, check_has, check_option, spend
from .paths import allowance_half_feet, blocker, paths, speed_share, steps
from .terrain import barred, check_not_barred, path_cost
from .walking import walk


class Move(TurnAction):
    kind: ClassVar = "move"
    title: ClassVar = "Move"
    blanks: ClassVar = (
        Blank("path", "To", "path"),
        yes_or_no("careful", "Give up this turn's main action, so as to provoke no attack?"),
    )
    meets_surprises: ClassVar = True

    path: Path
    careful: bool = False

    def check(self, state: Board, who: Id) -> None:
        mover = state.figures[who]
        check_can_move(state, mover)
        if self.careful and not _is_careful(mover):
            check_option(state, "opportunity", "opportunity.careful")
            if not _can_take_care(mover):
                message = f"{mover.name} has no main action left to give up for a careful move."
                raise Refusal("opportunity.careful", message)
        _check_steps(state, mover, self.path)
        _check_cost(state, mover, self.path)

    def resolve(self, play: Play[Board], who: Id) -> None:
        mover = play.board.figures[who]
        so_far = mover.halt or Halt(0)
        if mover.halt:
            play.emit(HaltSet(who))
        takes_care = self.careful and not so_far.careful
        slots: tuple[Slot, ...] = SLOTS if takes_care else ("move",)
        spend(play, who, *[slot for slot in slots if mover.has(slot)])
        if takes_care:
            play.emit(TookCare(who))
        walk(play, who, self.path, so_far.but(careful=self.careful or so_far.careful))

    def forecast(self, board: Board, who: Id) -> Forecast:
        cautions = _warnings(board, board.figures[who])(self.path)
        return Forecast(cautions=() if self.careful else cautions)

    @classmethod
    def fill(cls, state: Board, who: Id, blank: Blank, args: Mapping[str, Any]) -> Blank | None:
        mover = state.figures[who]
        check_can_move(state, mover)
        if blank.name == "careful":
            move = cls(args["path"])
            move.check(state, who)
            return blank if _can_take_care(mover) and move.forecast(state, who).cautions else None
        found = paths(state, mover)
        warned = (lambda path: ()) if args.get("careful") else _warnings(state, mover)
        options = [
            Option(cell_name(to), path, to, None, warned(path)) for to, path in found.to.items()
        ]
        return blank.among(options).but(partial=found.partial)

    @classmethod
    def offers(cls, board: Board, who: Id) -> Iterator[Offer]:
        mover = board.figures[who]
        allowance = allowance_half_feet(board, mover)
        if not (mover.has("move") or mover.halt) or not can_move(board, mover):
            return
        if any(cost <= allowance for _, cost in steps(board, mover, mover.at)):
            verb = "Crawl" if mover.down else "Move"
            dragging = f", dragging {board.figures[mover.holding].name}" if mover.holding else ""
            verb += " on," if mover.halt else ""
            yield cls.open_offer(f"{verb} up to {feet_text(allowance)}{dragging}")


class Stand(TurnAction):
    kind: ClassVar = "stand"
    title: ClassVar = "Stand up"

    def check(self, state: Board, who: Id) -> None:
        figure = state.figures[who]
        if not figure.down:
            raise Refusal("maneuver.stand", f"{figure.name} is already standing.")
        if not figure.has_both:
            message = f"Standing up takes both actions of a turn, and {figure.name} lacks one."
            raise Refusal("maneuver.stand", message)

    def resolve(self, play: Play[Board], who: Id) -> None:
        spend(play, who, *SLOTS)
        figure = play.board.figures[who]
        if not provoke(play, who, watchers(play.board, figure, figure.at), rising=True):
            play.emit(Stood(who))

    def forecast(self, board: Board, who: Id) -> Forecast:
        at = board.figures[who].at
        enemies = watchers(board, board.figures[who], at)
        return Forecast(cautions=tuple([caution(each, "Standing up", at) for each in enemies]))

    def label(self, board: Board, who: Id) -> str:
        return self.title if board.exploring else "Stand up (takes the whole turn)"

    @classmethod
    def candidates(cls, board: Board, who: Id) -> Iterable[Self]:
        return (cls(),) if board.figures[who].down else ()


def feet_text(half_feet: int) -> str:
    return f"{half_feet // 2}{'.5' if half_feet % 2 else ''} feet"


def check_can_move(board: Board, mover: Figure) -> None:
    if mover.held_by:
        holder = board.figures[mover.held_by].name
        raise Refusal("grapple.subordinate", f"{mover.name} cannot move while held by {holder}.")
    if not mover.halt:
        check_has(mover, "move")
    if mover.holding and barred(board, board.figures[mover.holding].at, mover.at):
        held = board.figures[mover.holding].name
        raise Refusal("cover.full", f"{held} cannot be dragged through a chest-high wall.")


def can_move(board: Board, mover: Figure) -> bool:
    try:
        check_can_move(board, mover)
    except Refusal:
        return False
    return True


def _can_take_care(mover: Figure) -> bool:
    return mover.has("main") and not mover.spent_either


def _is_careful(mover: Figure) -> bool:
    """A careful move stays so when it goes on after a surprise."""
    return bool(mover.halt and mover.halt.careful)


def _check_steps(board: Board, mover: Figure, path: Sequence[Cell]) -> None:
    if not path:
        raise Refusal("map.squares", "A move needs at least one square to enter.")
    behind = None
    for start, to in pairwise((mover.at, *path)):
        if distance(start, to) != 1:
            message = f"{cell_name(to)} is not one step from {cell_name(start)}."
            raise Refusal("map.squares", message)
        check_not_barred(board, start, to)
        other = blocker(board, mover, to, first_step=behind is None)
        if mover.holding and to == behind:
            other = board.figures[mover.holding]
        if other:
            raise Refusal("map.squares", f"{other.name} is in the way at {cell_name(to)}.")
        behind = start


def _check_cost(board: Board, mover: Figure, path: Sequence[Cell]) -> None:
    cost, slowed = path_cost(board, mover.at, path)
    allowance = allowance_half_feet(board, mover)
    if cost <= allowance:
        return
    if slowed and len(path) * board.step_costs.plain <= allowance:
        rule = slowed
    elif mover.halt:
        rule = "sight.surprise"
    elif cost > 2 * speed_feet(board, mover):
        rule = "turn.actions"
    else:
        rule = speed_share(board, mover)[1]
    limit = f"{mover.name} can move {feet_text(allowance)}"
    raise Refusal(rule, f"That path costs {feet_text(cost)}, and {limit}.")


def _warnings(board: Board, mover: Figure) -> Callable[[Path], tuple[Caution, ...]]:
    """What gives a path's warnings: one for each enemy, on the first step that provokes it."""
    if _is_careful(mover):
        return lambda path: ()
    threats = Threats(board, mover)
    watched = threats.watched.keys()

    @cache
    def so_far(path: Path) -> tuple[tuple[Id, ...], tuple[Caution, ...]]:
        """Who has been provoked, and the warnings. Each path is another with one more step."""
        start, to = (mover.at, *path[-2:])[-2:]
        earlier = enemies, warnings = so_far(path[:-1]) if len(path) > 1 else ((), ())
        if not (new := [each for each in threats.provoked(start, to) if each.id not in enemies]):
            return earlier
        more = [caution(each, f"The step to {cell_name(to)}", to) for each in new]
        return (*enemies, *[each.id for each in new]), (*warnings, *more)

    return lambda path: (
        so_far(path)[1] if mover.at in watched or not watched.isdisjoint(path) else ()
    )
