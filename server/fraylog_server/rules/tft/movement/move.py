"""A figure's move."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from itertools import islice, takewhile
from typing import Any, ClassVar, Self

from ....engine.actions import Action
from ....engine.odds import Forecast
from ....engine.offers import Blank, Offer, Option
from ....engine.play import Play
from ....engine.reading import FigureId, Path
from ....engine.refusal import Refusal, refuse
from ....engine.values import Command, Id
from ....kit.hexes import FACINGS, FAN, Facing, facing_option, toward
from ....kit.search import Budget
from ..actions import DROP, MOVEMENT, ItemOrNothing, restriction
from ..board import Board, Figure
from ..catalog import NOTHING
from ..checks import contest_forecast
from ..combat.hands import freeing_drops
from ..events.movement import FlightChanged
from ..events.turn import Acted
from ..grappling.holds import hobbled, in_a_hold
from ..grappling.hth import check_step_in
from ..grappling.tackle import check_tackle, resolve_tackle, tackle_forecast
from ..magic.in_force import flying_ma, rooting
from ..sight import SIGHT
from ..space import foes_in, foes_of, gap, in_hth
from ..stats import ma
from ..this_turn import Pace
from .averting import avert_fault
from .destinations import NO_ACTION, Destinations
from .dragging import drag_contest
from .engagement import note_ended_engagements
from .going import go
from .legality import Entry, Route, plan_route
from .move_end import end_move, gets_through, spell_warnings, with_spells_minded
from .placing import displace, held_fast
from .push import check_push, is_too_weak, push_aside, push_warnings
from .walker import Walker, check_work

_ENTRIES: dict[Entry, str] = {"tackle": "Tackle", "step": "Step in"}
_WAYS_IN_WORK = 600


class Move(Action[Board]):
    kind: ClassVar = "move"
    title: ClassVar = "Move"
    decisions: ClassVar = (MOVEMENT,)
    meets_surprises: ClassVar = True
    blanks: ClassVar = (
        Blank("path", "Where to", "path"),
        Blank("push", "Push them aside?", "choice"),
        Blank("target", "Close with", "figure"),
        Blank("enter", "How", "choice"),
        DROP,
        Blank("facing", "Facing", "facing"),
    )

    path: Path = ()
    facing: Facing | None = None
    fly: bool = False
    land: bool = False
    target: FigureId | None = None
    enter: Entry | None = None
    drop: ItemOrNothing = NOTHING
    push: bool = False

    def command(self) -> Command:
        """Only a tackler is asked what it drops, and only a pusher whether it pushes."""
        command = super().command()
        said = {"drop": self.enter == "tackle" or self.drop != NOTHING, "push": self.push}
        return command.but(
            args={name: arg for name, arg in command.args.items() if said.get(name, True)}
        )

    def _entry(self, board: Board, me: Figure) -> tuple[Entry | None, Figure | None]:
        """How the move ends in an enemy's hex, and whose. A prone one's needs no saying."""
        if self.push:
            if self.enter:
                raise Refusal("move.push", "A move cannot both push and close with an enemy.")
            return None, None
        target = board.figures[self.target] if self.target else None
        there = [] if target and self.enter else foes_in(board, me, self.path[-1:])
        if self.enter is None:
            prone = [each for each in there if not each.upright and gap(me, each)]
            return ("step", prone[0]) if prone else (None, None)
        target = target or next(iter(there), None)
        if not target or not self.path or self.path[-1] not in target.cells:
            raise Refusal("hth.state", "To close with an enemy, the path must end in its hex.")
        if not gap(me, target):
            raise Refusal("hth.state", f"{me.name} is already in {target.name}'s hex.")
        return self.enter, target

    def _check_flight(self, board: Board, me: Figure) -> None:
        if self.fly and not me.flying:
            if not flying_ma(board, me):
                raise Refusal("figure.flight", f"{me.name} cannot fly.")
            if me.turn.hexes:
                raise Refusal("figure.flight", f"{me.name} can take off only as its move begins.")
            if not me.standing or in_a_hold(board, me):
                raise Refusal("figure.flight", f"{me.name} must be standing and free to take off.")
        if self.land and not (self.fly or me.flying):
            raise Refusal("figure.flight", f"{me.name} is not in the air.")

    def _walker(self, board: Board, who: Id) -> Walker:
        return Walker(board, board.figures[who], takes_off=self.fly)

    def pace(self, walker: Walker) -> Pace | None:
        """None if the move is not legal."""
        try:
            return self._plan(walker)[0].pace
        except Refusal:
            return None

    def plan(self, board: Board, who: Id) -> tuple[Route, Figure | None]:
        """The route and whom it closes with, or a `Refusal`."""
        return self._plan(self._walker(board, who))

    def _plan(self, walker: Walker) -> tuple[Route, Figure | None]:
        board = walker.board
        me = board.figures[walker.start.id]
        self._check_flight(board, me)
        if board.magic and self.path:
            refuse(rooting(board, me))
        entry, target = self._entry(board, me)
        route = plan_route(walker, self.path, self.facing, entry, target, push=self.push)
        if self.push:
            check_push(board, me, route)
        if self.drop != NOTHING and entry != "tackle":
            raise Refusal("tackle.attempt", "Only a tackler drops something as it moves.")
        if route.inside and target:
            if entry == "tackle":
                refuse(restriction(board, me, "tackle"))
                check_tackle(board, route.end, route.inside, target, self.drop)
            else:
                check_step_in(board, route.end, route.inside, target)
        return route, target

    def _true_plan(self, walker: Walker) -> tuple[Route | None, Figure | None]:
        """No route, if the move was legal only as far as the figure's side knew."""
        try:
            route, target = self._plan(walker)
        except Refusal:
            return None, None
        return (None if is_too_weak(walker.board, route) else route), target

    def check(self, state: Board, who: Id) -> None:
        route, _ = self.plan(state, who)
        refuse(avert_fault(state, state.figures[who], (route.inside or route.end).at))

    def resolve(self, play: Play[Board], who: Id) -> None:
        me, walker = play.board.figures[who], self._walker(play.board, who)
        route, target = self._true_plan(walker)
        went = go(play, walker, self.path, route)
        closes = bool(went.whole and route and route.inside)
        if went.whole and route and (not closes or gets_through(play, me, went.steps)):
            self._arrive(play, me, route, target)
        end_move(play, me, went.steps, closed=closes)

    def _arrive(self, play: Play[Board], me: Figure, route: Route, target: Figure | None) -> None:
        who = me.id
        if route.pushed or route.inside:
            SIGHT.give_away(play, who)
        if self.land:
            play.emit(FlightChanged(who, "figure.flight", flying=False))
        if route.pushed:
            push_aside(play, me, route)
        elif route.inside and target and self.enter == "tackle":
            play.emit(Acted(who))
            arrived = play.board
            resolve_tackle(play, route.inside, target.id, self.drop)
            note_ended_engagements(play, arrived)
        elif route.inside and target:
            displace(play, route.inside, "hth.step-in", "enters", target.id)

    def forecast(self, board: Board, who: Id) -> Forecast:
        me = board.figures[who]
        route, target = self.plan(board, who)
        if target and self.enter == "tackle":
            tackler = route.end.but(flying=False) if self.land else route.end
            return tackle_forecast(board, tackler, target, self.drop)
        forecast = Forecast()
        if self.path and hobbled(board, me):
            forecast = contest_forecast(board, drag_contest(board, me), "to drag them along")
        too_far = () if route.pace == "walk" else (NO_ACTION,)
        spells = spell_warnings(board, route.end.but(at=me.at), self.path)
        return forecast.but(cautions=(*push_warnings(board, route), *too_far, *spells))

    @classmethod
    def open_offer(cls, label: str = "", **args: Any) -> Offer:
        """Few figures can push, so that blank is left for a preview to bring up."""
        offer = super().open_offer(label, **args)
        return offer.but(blanks=tuple([each for each in offer.blanks if each.name != "push"]))

    @classmethod
    def offers(cls, board: Board, who: Id) -> Iterator[Offer]:
        me = board.figures[who]
        if hobbled(board, me) and ma(board, me):
            yield _plain_move("Drag your holders along")
        elif not board.holds or not held_fast(board, me, lets_go=me.standing and in_hth(board, me)):
            yield _plain_move("Fly" if me.flying else "Move" if me.standing else "Crawl or turn")
        if me.flying:
            yield cls.open_offer("Fly and land", land=True)
        elif flying_ma(board, me) and cls(fly=True).is_legal(board, who):
            yield cls.open_offer("Take off and fly", fly=True)

    @classmethod
    def fill(cls, state: Board, who: Id, blank: Blank, args: Mapping[str, Any]) -> Blank | None:
        move, me = cls(**args), state.figures[who]
        walker = move._walker(state, who)
        if blank.name == "path":
            return move._ask_where(walker, blank)
        if blank.name == "push":
            return move._ask_about_pushing(walker, blank)
        if move.push and blank.name != "facing":
            return None
        if blank.name == "facing":
            legal = [each for each in FACINGS if move.but(facing=each).pace(walker)]
            if not legal:
                return None
            return blank.among(map(facing_option, legal)).but(default=move._aim(state, me, legal))
        budget, work, values = Budget(_WAYS_IN_WORK), check_work(walker), []
        for way in move._ways_in(walker):
            value = getattr(way, blank.name)
            if all(getattr(way, name) == args[name] for name in args) and value not in values:
                if budget.spent:
                    blank = blank.but(partial=True)
                    break
                budget.left -= work
                values += [value] if way.pace(walker) else []
        if values in ([], [NOTHING]):
            return None
        labels = {**_ENTRIES} if blank.name == "enter" else {}
        if blank.name == "target":
            return blank.among(Option(state.figures[each].name, each) for each in values)
        return blank.among(Option(labels.get(each, each), each) for each in values)

    def _ask_where(self, walker: Walker, blank: Blank) -> Blank:
        board, found = walker.board, self._destinations(walker)
        options = found.options
        if board.magic:
            careful = Walker(
                board, board.figures[walker.start.id], takes_off=self.fly, careful=True
            )
            safe = self._destinations(careful).options if careful.shunned else ()
            options = with_spells_minded(board, walker.start, options, safe)
        return blank.among(options).but(partial=found.partial)

    def _ask_about_pushing(self, walker: Walker, blank: Blank) -> Blank | None:
        if not walker.start.body.shape or not self.but(push=True).pace(walker):
            return None
        others = islice([self, *self._ways_in(walker)], _WAYS_IN_WORK // check_work(walker))
        declines = [Option("No", False)] if any(each.pace(walker) for each in others) else []
        return blank.among([Option("Yes", True), *declines]).but(default=not declines)

    def _aim(self, board: Board, me: Figure, facings: list[Facing]) -> Facing:
        """Of those facings, the one most nearly at the nearest enemy, or else along the path."""
        end = me.but(at=self.path[-1]) if self.path else me
        if self.path and not foes_of(board, me):
            me = me.but(facing=toward((me.at, *self.path)[-2], end.at, me.facing))
        gaps = [(hexes, foe) for foe in foes_of(board, end) if (hexes := gap(end, foe))]
        nearest = min(gaps, key=lambda each: each[0])[1] if gaps else None
        best = toward(end.at, nearest.at, me.facing) if nearest else me.facing
        return next(each for each in FAN[best] if each in facings)

    def _ways_in(self, walker: Walker) -> Iterator[Self]:
        """The ways to try for this path to end in an enemy's hex."""
        board, me = walker.board, walker.start
        foes = foes_in(board, me, self.path[-1:])
        drops = freeing_drops(board, me) if foes else []
        for foe in [each for each in foes if self.target in (None, each.id)]:
            yield from [self.but(target=foe.id, enter="tackle", drop=item) for item in drops]
            yield self.but(target=foe.id, enter="step", drop=NOTHING)

    def _destinations(self, walker: Walker) -> Destinations:
        self._check_flight(walker.board, walker.board.figures[walker.start.id])

        def can_close(path: Path, may_check: Callable[[], bool]) -> bool:
            ways = takewhile(lambda _: may_check(), self.but(path=path)._ways_in(walker))
            return any(way.pace(walker) for way in ways)

        def pace_of(path: Path, push: bool = False) -> Pace | None:
            return self.but(path=path, push=push).pace(walker)

        return Destinations(walker, pace_of, can_close, partial(pace_of, push=True))


_plain_move = cache(Move.open_offer)
