"""What a figure may do as its action, and what all such actions have in common."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from operator import attrgetter
from typing import Annotated, Any, ClassVar, ParamSpec, Self, TypeAlias

from msgspec.structs import fields

from ...engine.actions import Action
from ...engine.offers import Blank, Offer, Option
from ...engine.play import Play
from ...engine.reading import named
from ...engine.refusal import Refusal
from ...engine.values import Id, RuleId
from ...kit.hexes import cell_name
from .board import Board, Figure
from .events.turn import Acted, Passed
from .magic.in_force import distances_times
from .sight import SIGHT

INITIATIVE, RENEWAL, MOVEMENT = "initiative", "renewal", "movement"
ACTION, RETREAT = "action", "retreat"
"""The kinds of prompt."""

Item: TypeAlias = Annotated[str, named("item")]
ItemOrNothing: TypeAlias = Annotated[str, named("item to drop")]
WeaponName: TypeAlias = Annotated[str, named("weapon")]
DROP = Blank("drop", "Drop first", "choice")

P = ParamSpec("P")
_IN_PLACE = ("stand", "untie")
_MOST_HEXES = {
    kind: f"turn.options.{kind.replace('-', '_')}"
    for kind in ("ready", "shoot", "disengage", "pick-up", "cast", "disbelieve")
}


def has_action(figure: Figure) -> bool:
    turn = figure.turn
    return not turn.acted and turn.pace == "walk" and figure.status == "active"


def restriction(board: Board, figure: Figure, kind: str) -> Refusal | None:
    """Why this turn's moving and falling rule out that kind of action, if they do."""
    name, turn = figure.name, figure.turn
    if not has_action(figure):
        return Refusal("turn.options", f"{name} has no action left for that this turn.")
    if figure.floored_until >= board.turn and kind != "stand":
        return Refusal("injury.knockdown", f"{name} was knocked down, and can only stand up.")
    if turn.blindsided and kind not in ("ready", "disengage"):
        message = f"{name} was tackled unawares, and can only ready a weapon or disengage."
        return Refusal("tackle.success", message)
    if not turn.hexes or kind not in (*_MOST_HEXES, *_IN_PLACE):
        return None
    in_place = kind in _IN_PLACE or (kind == "pick-up" and (board.edition < 2 or turn.shifted))
    most = 0 if in_place else board.number(_MOST_HEXES[kind]) * distances_times(board, figure)
    if turn.hexes > most:
        limit = {0: "without moving", 1: "after moving at most 1 hex"}.get(
            most, f"after moving at most {most} hexes"
        )
        return Refusal("turn.options", f"{name} can do that only {limit}.")
    return None


def check_foe(figure: Figure, target: Figure, rule: RuleId) -> None:
    if target.side == figure.side:
        raise Refusal(rule, f"{target.name} is not an enemy of {figure.name}.")
    if not target.conscious:
        raise Refusal("injury.out", f"{target.name} is already out of the fight.")


def passes(check: Callable[P, object], *args: P.args, **keys: P.kwargs) -> bool:
    """For `candidates`: one part of a check can rule out many variants at once."""
    try:
        check(*args, **keys)
    except Refusal:
        return False
    return True


class Enumerated(Action[Board]):
    """An action whose `candidates` spell out every variant; its offers and blanks follow."""

    needs_holds: ClassVar[bool] = False
    """It has no candidates while nobody is held."""

    @classmethod
    def offers(cls, board: Board, who: Id) -> Iterable[Offer]:
        if cls.needs_holds and not board.holds:
            return ()
        offered: dict[object, Offer] = {}
        for action in cls.candidates(board, who):
            given = _given_by(cls)(action) if cls.blanks else action
            if given not in offered and action.is_legal(board, who):
                offered[given] = _offer_of(action, action.label(board, who))
        return offered.values()

    @classmethod
    def fill(cls, state: Board, who: Id, blank: Blank, args: Mapping[str, Any]) -> Blank | None:
        values: dict[object, None] = {}
        for action in cls.candidates(state, who):
            value = getattr(action, blank.name)
            fits = value not in values and all(getattr(action, n) == args[n] for n in args)
            if fits and action.is_legal(state, who):
                values[value] = None
        default = next(field.default for field in fields(cls) if field.name == blank.name)
        if list(values) in ([], [default]):
            return None
        return blank.among(_option(state.figures[who], value) for value in values)


class Plain(Enumerated):
    """An action with no arguments, whose one offer is labelled with its title."""

    @classmethod
    def candidates(cls, board: Board, who: Id) -> list[Self]:
        return [cls()]

    @classmethod
    def offers(cls, board: Board, who: Id) -> Iterable[Offer]:
        return _plain_offers(cls) if cls().is_legal(board, who) else ()


@cache
def _plain_offers(form: Any) -> tuple[Offer]:
    return (form.open_offer(),)


def shared_offer(variants: Iterable[Enumerated], board: Board, who: Id) -> Iterable[Offer]:
    """The offer, if any, of variants that differ only in their blanks. One legal one is enough."""
    for action in variants:
        if action.is_legal(board, who):
            return (_offer_of(action, action.label(board, who)),)
    return ()


@cache
def _given_by(form: Any) -> Callable[[Enumerated], object]:
    """What reads the arguments that are not blanks. Variants that agree in them share an offer."""
    asked = [blank.name for blank in form.blanks]
    return attrgetter("kind", *[name for name in form.__struct_fields__ if name not in asked])


@lru_cache(maxsize=4096)
def _offer_of(action: Enumerated, label: str) -> Offer:
    command = action.command()
    if asked := [blank.name for blank in action.blanks]:
        command = command.but(args={n: v for n, v in command.args.items() if n not in asked})
    return Offer(label, command, action.blanks, action.title)


@lru_cache(maxsize=4096)
def complete_offer(action: Enumerated, label: str) -> Offer:
    return Offer(label, action.command(), (), action.title)


def _option(figure: Figure, value: Any) -> Option:
    if isinstance(value, tuple):
        return Option("Stay here" if value == figure.at else cell_name(value), value, value)
    return Option({False: "No", True: "Yes"}.get(value, value), value)


class TurnAction(Enumerated):
    """Something that takes a figure's action for the turn."""

    decisions: ClassVar[tuple[str, ...]] = (ACTION,)
    is_attack: ClassVar[bool] = True
    """Whether it counts as one, if it is done to another figure."""

    def check(self, state: Board, who: Id) -> None:
        me = state.figures[who]
        if refusal := restriction(state, me, self.kind):
            raise refusal
        self.check_own_rule(state, me)

    def check_own_rule(self, board: Board, me: Figure) -> None:
        """Raise a `Refusal` unless this action's own rule allows it."""

    def resolve(self, play: Play[Board], who: Id) -> None:
        play.emit(Acted(who))
        if self.is_attack and hasattr(self, "target"):
            SIGHT.give_away(play, who)
        self.perform(play, who)

    def perform(self, play: Play[Board], who: Id) -> None:
        raise NotImplementedError


class Pass(Plain, TurnAction):
    kind: ClassVar = "pass"
    title: ClassVar = "Do nothing"

    def check(self, state: Board, who: Id) -> None:
        pass

    def perform(self, play: Play[Board], who: Id) -> None:
        play.emit(Passed(who))
