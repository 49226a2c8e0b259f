"""Readying a carried item, and picking one up."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Annotated, ClassVar, Self, TypeAlias

from msgspec import Meta

from ....engine.play import Play
from ....engine.reading import named
from ....engine.refusal import Refusal
from ....engine.values import Id
from ....kit.squares import in_reach
from ..board import SLOTS, Board, Figure, Lying, Slot, less
from ..catalog import HANDS
from ..events.turn import PickedUp, Readied
from ..turn import TurnAction, check_has, spend

Item: TypeAlias = Annotated[str, named("item")]


class Ready(TurnAction):
    """`stow` names what is put away, in the same action, to make room."""

    kind: ClassVar = "ready"
    title: ClassVar = "Ready an item"

    item: Item
    stow: Annotated[tuple[Item, ...], Meta(max_length=HANDS)] = ()

    def check(self, state: Board, who: Id) -> None:
        figure = state.figures[who]
        check_has(figure, "main")
        if self.item not in figure.carried:
            raise Refusal("turn.actions", f"{figure.name} carries no {self.item} to ready.")
        if missing := Counter(self.stow) - Counter(figure.ready):
            raise Refusal("turn.actions", f"{figure.name} has no {min(missing)} in hand to stow.")
        _check_room(state, figure, less(figure.ready, *self.stow), self.item)

    def resolve(self, play: Play[Board], who: Id) -> None:
        spend(play, who, "main")
        play.emit(Readied(who, self.item, self.stow))

    def label(self, board: Board, who: Id) -> str:
        stowing = f", putting away the {' and the '.join(self.stow)}" if self.stow else ""
        return f"Ready the {self.item}{stowing}"

    @classmethod
    def candidates(cls, board: Board, who: Id) -> Iterator[Self]:
        figure = board.figures[who]
        for item in dict.fromkeys(figure.carried) if figure.has("main") else ():
            if has_room(board, figure.ready, item):
                yield cls(item)
            elif board.catalog.hands((item,)) == HANDS:
                yield cls(item, figure.ready)
            else:
                yield from [cls(item, (held,)) for held in dict.fromkeys(figure.ready)]


class PickUp(TurnAction):
    """Without `using`, it takes the move action if that is left."""

    kind: ClassVar = "pick-up"
    title: ClassVar = "Pick up"

    item: Item
    using: Slot | None = None

    def check(self, state: Board, who: Id) -> None:
        figure = state.figures[who]
        check_has(figure, self._slot(figure))
        if self._lying(state, figure) is None:
            raise Refusal("maneuver.pick-up", f"No {self.item} lies within {figure.name}'s reach.")
        _check_room(state, figure, figure.ready, self.item)

    def resolve(self, play: Play[Board], who: Id) -> None:
        figure = play.board.figures[who]
        lying = self._lying(play.board, figure)
        assert lying
        spend(play, who, self._slot(figure))
        play.emit(PickedUp(who, lying.item, lying.at))

    def label(self, board: Board, who: Id) -> str:
        return f"Pick up the {self.item}" + (f", as the {self.using} action" if self.using else "")

    @classmethod
    def candidates(cls, board: Board, who: Id) -> Iterable[Self]:
        figure = board.figures[who]
        if not board.ground or not (lying := lying_in_reach(board, figure)):
            return ()
        items = dict.fromkeys([each.item for each in lying])
        if board.exploring:
            return [cls(item) for item in items]
        return [cls(item, slot) for item in items for slot in SLOTS if figure.has(slot)]

    def _slot(self, figure: Figure) -> Slot:
        return self.using or ("move" if figure.has("move") else "main")

    def _lying(self, board: Board, figure: Figure) -> Lying | None:
        alike = [each for each in lying_in_reach(board, figure) if each.item == self.item]
        return min(alike, key=lambda each: each.at != figure.at, default=None)


def lying_in_reach(board: Board, figure: Figure) -> list[Lying]:
    return [each for each in board.ground if in_reach(board.map, figure.at, each.at)]


def has_room(board: Board, held: tuple[str, ...], item: str) -> bool:
    return board.catalog.hands((*held, item)) <= HANDS


def _check_room(board: Board, figure: Figure, held: tuple[str, ...], item: str) -> None:
    if not has_room(board, held, item):
        raise Refusal("turn.actions", f"{figure.name} has too few hands free for the {item}.")
