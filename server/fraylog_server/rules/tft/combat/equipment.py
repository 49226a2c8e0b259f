"""Readying what is carried, and picking things up."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from typing import ClassVar, Self

from ....engine.odds import Caution, Forecast
from ....engine.play import Play
from ....engine.refusal import Refusal
from ....engine.values import Cell, Id
from ....kit.hexes import distance, within_one
from ..actions import Item, TurnAction, WeaponName
from ..barriers import reaches
from ..board import Board, Figure, Lying
from ..catalog import BARE_HANDS
from ..checks import dx_check
from ..events.items import PickedUp, Readied, Stowed
from ..events.magic import Exploded
from ..events.movement import FellShort, Tried
from ..magic.damage import damage_roll
from ..movement.engagement import engagers
from ..space import in_hth
from .hands import after_dropping, drop, hands_taken, spare_grips, usable_items, with_item
from .injury import hurt
from .protection import armor_stops, other_stops

_STAFF = "magic.staff"


def _displaced_by(board: Board, figure: Figure, item: str, *, beside: bool = False) -> list[str]:
    """What leaves its hands for `item`: anything of the same sort, then anything in the way."""
    weapons, usable = board.catalog.weapons, usable_items(board, figure)
    if item == BARE_HANDS:
        return usable
    if beside and _has_room(board, figure, item, beside=True):
        return []
    leaving = [each for each in usable if (each in weapons) == (item in weapons)]
    staying = [each for each in usable if each not in leaving]
    for each in leaving:
        figure = after_dropping(board, figure, each)
    while not _has_room(board, figure, item, beside=beside):
        if not staying:
            raise Refusal("gear.ready", f"{figure.name} has too few free hands for the {item}.")
        leaving.append(staying.pop())
        figure = after_dropping(board, figure, leaving[-1])
    return leaving


def _has_room(board: Board, figure: Figure, item: str, *, beside: bool) -> bool:
    """Only `beside` something else is a spear taken in one hand."""
    if not (ready := with_item(board, figure, item)):
        return False
    holder = figure.but(ready=ready)
    is_whole = hands_taken(board, holder)[ready.index(item)] == board.catalog.hands_for(item)
    return (beside or is_whole) and spare_grips(board, holder) >= 0


class _TakeInHand(TurnAction):
    """With `beside`, the figure keeps whatever it can of what it holds."""

    item: str
    beside: bool = False

    def check_can_take(self, board: Board, me: Figure) -> None:
        weapon = board.catalog.weapons.get(self.item)
        if weapon and weapon.kind == "missile" and engagers(board, me):
            raise Refusal("gear.ready", f"{me.name} is engaged, and cannot ready a missile weapon.")
        _displaced_by(board, me, self.item, beside=self.beside)

    def make_room(self, play: Play[Board], who: Id) -> tuple[str, ...]:
        """Put away what is in the way, or drop it if engaged. Returns `ready` with the new item."""
        figure = play.board.figures[who]
        engaged = engagers(play.board, figure)
        for old in _displaced_by(play.board, figure, self.item, beside=self.beside):
            if engaged:
                drop(play, who, old, "gear.ready")
            else:
                left = after_dropping(play.board, play.board.figures[who], old).ready
                play.emit(Stowed(who, "gear.ready", old, left))
        return with_item(play.board, play.board.figures[who], self.item) or ()

    def label(self, board: Board, who: Id) -> str:
        me, text = board.figures[who], f"{self.title} the {self.item}"
        if not self.beside:
            return text
        leaving = _displaced_by(board, me, self.item, beside=True)
        kept = Counter(me.in_hand) - Counter(leaving)
        return f"{text}, and keep the {' and '.join(kept)}" if kept else text

    @classmethod
    def ways_to_take(cls, board: Board, me: Figure, items: Iterable[str]) -> list[Self]:
        """Each item, and again `beside` where that would keep more in hand."""
        hands, found = board.catalog.fewest_hands_for, []
        could_spare_a_hand = 0 < sum(map(hands, me.in_hand)) < me.body.arms
        for item in dict.fromkeys(items):
            found.append(cls(item))
            if could_spare_a_hand or hands(item) < board.catalog.hands_for(item):
                with suppress(Refusal):
                    if _displaced_by(board, me, item, beside=True) != _displaced_by(
                        board, me, item
                    ):
                        found.append(cls(item, True))
        return found


class Ready(_TakeInHand):
    """Readying "bare hands" empties them."""

    kind: ClassVar = "ready"
    title: ClassVar = "Ready"

    item: WeaponName

    def check_own_rule(self, board: Board, me: Figure) -> None:
        if self.item == BARE_HANDS and not usable_items(board, me):
            raise Refusal("gear.ready", f"{me.name} has nothing to put down.")
        if self.item not in (*me.carried, BARE_HANDS):
            raise Refusal("gear.ready", f"{me.name} carries no {self.item}.")
        self.check_can_take(board, me)

    def perform(self, play: Play[Board], who: Id) -> None:
        for roll in self.forecast(play.board, who).rolls:
            play.emit(Tried(who, "hth.ready", self.item))
            if not play.roll(roll).success:
                play.emit(FellShort(who, "hth.ready"))
                return
        ready = self.make_room(play, who)
        if self.item != BARE_HANDS:
            play.emit(Readied(who, "gear.ready", self.item, ready))

    def forecast(self, board: Board, who: Id) -> Forecast:
        me = board.figures[who]
        if self.item == BARE_HANDS or not in_hth(board, me):
            return Forecast()
        roll = dx_check(board, me, "hth.ready", dice=board.number("hth.ready.dice"))
        return Forecast((roll,), goal="to get it ready")

    def label(self, board: Board, who: Id) -> str:
        return "Empty your hands" if self.item == BARE_HANDS else super().label(board, who)

    @classmethod
    def candidates(cls, board: Board, who: Id) -> list[Self]:
        me = board.figures[who]
        return [*cls.ways_to_take(board, me, me.carried), cls(BARE_HANDS)]


class PickUp(_TakeInHand):
    kind: ClassVar = "pick-up"
    title: ClassVar = "Pick up"

    item: Item

    def _where(self, board: Board, me: Figure) -> Cell:
        places = [each.at for each in _within_reach(board, me) if each.item == self.item]
        if not places:
            raise Refusal("gear.ready", f"No {self.item} lies within {me.name}'s reach.")
        return min(places, key=lambda cell: distance(cell, me.at))

    def check_own_rule(self, board: Board, me: Figure) -> None:
        if me.flying:
            raise Refusal("figure.flight", f"{me.name} must land first.")
        self._where(board, me)
        self.check_can_take(board, me)

    def perform(self, play: Play[Board], who: Id) -> None:
        at = self._where(play.board, play.board.figures[who])
        if not (backlash := backlash_of(play.board, play.board.figures[who], self.item)):
            play.emit(PickedUp(who, "gear.ready", self.item, self.make_room(play, who), at))
            return
        play.emit(Exploded(who, _STAFF, self.item, at))
        roll = damage_roll(who, self.item, backlash)
        amount, board = play.roll(roll).total if roll.dice else roll.bonus, play.board
        me = board.figures[who]
        hurt(play, who, who, _STAFF, amount, 1, armor_stops(board, me), 0, other_stops(board, me))

    def forecast(self, board: Board, who: Id) -> Forecast:
        if not (backlash := backlash_of(board, board.figures[who], self.item)):
            return Forecast()
        text = f"The {self.item} will explode in hands that lack its spell, for {backlash} damage."
        damage = damage_roll(who, self.item, backlash)
        return Forecast(cautions=(Caution(_STAFF, text),), damage=(damage,))

    @classmethod
    def candidates(cls, board: Board, who: Id) -> list[Self]:
        if not board.ground:
            return []
        me = board.figures[who]
        return cls.ways_to_take(board, me, [each.item for each in _within_reach(board, me)])


def backlash_of(board: Board, figure: Figure, item: str) -> str | None:
    """The damage that the figure would take for picking it up."""
    weapon, spells = board.catalog.weapons.get(item), board.catalog.spells
    is_its_own = any(spells[name].gives == item for name in figure.spells)
    return weapon.backlash if weapon and not is_its_own else None


def _within_reach(board: Board, figure: Figure) -> list[Lying]:
    near = set(chain.from_iterable(map(within_one, figure.cells)))
    return [
        each
        for each in board.ground
        if each.at in near and reaches(board.map, figure.cells, each.at)
    ]
