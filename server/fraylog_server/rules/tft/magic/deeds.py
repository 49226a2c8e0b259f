"""What some spells do by a rule of their own. A spell's `does` names one of these."""

from collections.abc import Mapping

from ....engine.play import Play
from ....engine.refusal import Refusal, refuse
from ....kit.hexes import cell_name
from ..board import Board, Figure
from ..casting import Casting
from ..combat.hands import drop, index_of, without
from ..combat.injury import fall, hurt
from ..events.combat import Fatigued
from ..events.grappling import HoldEnded
from ..events.items import Broke
from ..events.magic import SpellChanged, Struck, Unaffected
from ..events.movement import FellShort
from ..events.turn import ActionLost
from ..movement.placing import displace
from ..spell import Deed, spell_title
from .aiming import Aim, is_in_area, is_sheet_withheld
from .creating import fitted
from .ending import bring_to_light, end_spell, lose_hexes, unmake
from .in_force import castings_on, in_state, ropes_on, rule_of, spell_of, will_not_go


class _Deed:
    """`asks` are the arguments that it adds to a cast."""

    asks: tuple[str, ...] = ()

    def checked(self, board: Board, aim: Aim) -> Aim:
        """The aim, with anything that this works out; or a `Refusal`."""
        return aim

    def once(self, play: Play[Board], aim: Aim) -> None:
        """What it does whoever is there."""

    def to(self, play: Play[Board], aim: Aim, subject: Figure) -> None:
        """What it does to each figure that it reaches."""


def _refusal(board: Board, aim: Aim, message: str) -> Refusal:
    return Refusal(rule_of(board, aim.name), message)


def _no_effect(play: Play[Board], aim: Aim, subject: Figure) -> None:
    play.emit(Unaffected(subject.id, rule_of(play.board, aim.name)))


class _Aid(_Deed):
    """Its casting carries what it lends."""

    asks = ("stat",)

    def checked(self, board: Board, aim: Aim) -> Aim:
        if not aim.given.stat:
            raise _refusal(board, aim, f"{aim.title} needs a stat: ST, DX or IQ.")
        return aim


class _Trip(_Deed):
    def to(self, play: Play[Board], aim: Aim, subject: Figure) -> None:
        rule = rule_of(play.board, aim.name)
        fall(play, subject.id, rule)
        if subject.conscious and not subject.turn.acted:
            play.emit(ActionLost(subject.id, rule))


class _OnAnItem(_Deed):
    asks = ("item",)

    def item(self, aim: Aim, subject: Figure) -> str | None:
        return next((each for each in subject.in_hand if aim.given.item in (None, each)), None)

    def checked(self, board: Board, aim: Aim) -> Aim:
        if not (aim.is_at_a_hex or aim.spreads or self.item(aim, aim.target)):
            held = f"no {aim.given.item}" if aim.given.item else "nothing"
            raise _refusal(board, aim, f"{aim.target.name} has {held} in hand.")
        return aim


class _Drop(_OnAnItem):
    def to(self, play: Play[Board], aim: Aim, subject: Figure) -> None:
        if item := self.item(aim, subject):
            drop(play, subject.id, item, rule_of(play.board, aim.name))


class _Break(_OnAnItem):
    def to(self, play: Play[Board], aim: Aim, subject: Figure) -> None:
        board = play.board
        if item := self.item(aim, subject):
            left = without(board, subject, index_of(board, subject, item))
            play.emit(Broke(subject.id, rule_of(board, aim.name), item, left))


class _Destroy(_Deed):
    """On a figure it takes a rope if there is one, so that the choice tells nothing."""

    def _terrain(self, board: Board, aim: Aim) -> Casting | None:
        made = [each for each in board.magic if spell_of(board, each).kind == "creation"]
        there = [each for each in made if aim.is_at_a_hex and aim.at in each.cells]
        return there[-1] if there else None

    def checked(self, board: Board, aim: Aim) -> Aim:
        target = aim.target
        if not (target.created or ropes_on(board, target) or self._terrain(board, aim)):
            where = f"at {cell_name(aim.at)}" if aim.is_at_a_hex else f"about {target.name}"
            raise _refusal(board, aim, f"There is no creation {where}.")
        return aim

    def once(self, play: Play[Board], aim: Aim) -> None:
        if casting := self._terrain(play.board, aim):
            lose_hexes(play, casting, [aim.at], rule_of(play.board, aim.name))

    def to(self, play: Play[Board], aim: Aim, subject: Figure) -> None:
        rule = rule_of(play.board, aim.name)
        if ropes := ropes_on(play.board, subject):
            end_spell(play, ropes[0], "broken", rule)
        elif subject.created in ("image", "illusion") and subject.body.hexes <= 1:
            unmake(play, subject.id, rule)
        else:
            _no_effect(play, aim, subject)


def removable(board: Board, subject: Figure) -> list[Casting]:
    """The thrown spells on it that another can end."""
    return [
        each
        for each in castings_on(board, subject)
        if (spell := spell_of(board, each)).kind == "thrown" and spell.state != "shielded"
    ]


class _Remove(_Deed):
    asks = ("ends",)

    def _casting(self, board: Board, aim: Aim, subject: Figure) -> Casting | None:
        newest_first = reversed(removable(board, subject))
        return next((each for each in newest_first if aim.given.ends in (None, each.spell)), None)

    def checked(self, board: Board, aim: Aim) -> Aim:
        target = aim.target
        may_be_secret = aim.is_at_a_hex or is_sheet_withheld(board, aim)
        is_shielded = not aim.given.ends and in_state(board, target, "shielded")
        if not (may_be_secret or is_shielded or self._casting(board, aim, target)):
            what = spell_title(aim.given.ends) if aim.given.ends else "thrown spell"
            raise _refusal(board, aim, f"{target.name} is under no {what} that can be removed.")
        return aim

    def to(self, play: Play[Board], aim: Aim, subject: Figure) -> None:
        if casting := self._casting(play.board, aim, subject):
            end_spell(play, bring_to_light(play, casting), "broken", rule_of(play.board, aim.name))
        else:
            _no_effect(play, aim, subject)


class _Death(_Deed):
    def checked(self, board: Board, aim: Aim) -> Aim:
        if aim.target.id == aim.caster.id:
            raise _refusal(board, aim, f"{aim.title} needs someone other than the caster.")
        return aim

    def to(self, play: Play[Board], aim: Aim, subject: Figure) -> None:
        board = play.board
        rule, caster = rule_of(board, aim.name), board.figures[aim.caster.id]
        stronger, weaker = sorted([caster, subject], key=lambda each: -each.current_st)
        amount = weaker.current_st - board.number("injury.out.dead_at")
        play.emit(Struck(weaker.id, rule, aim.name))
        play.emit(Fatigued(stronger.id, weaker.id, rule, amount, stronger.current_st - amount))
        hurt(play, weaker.id, stronger.id, rule, amount)


class _Reveal(_Deed):
    def once(self, play: Play[Board], aim: Aim) -> None:
        board, side = play.board, aim.caster.side
        rule, found = rule_of(board, aim.name), False
        for each in board.magic:
            cells = board.figures[each.subject].cells if each.subject else each.cells
            is_secret = spell_of(board, each).secret and each.keepers and side not in each.keepers
            if is_secret and any(is_in_area(board, aim, cell) for cell in cells):
                found = True
                play.emit(
                    SpellChanged(each.but(keepers=(*each.keepers, side)), rule, each, "detected")
                )
        if not found:
            play.emit(FellShort(aim.caster.id, "spell.reveal-magic"))


class _Dispel(_Deed):
    def to(self, play: Play[Board], aim: Aim, subject: Figure) -> None:
        if subject.created == "illusion":
            unmake(play, subject.id, rule_of(play.board, aim.name))


class _Teleport(_Deed):
    asks = ("at", "facing")

    def checked(self, board: Board, aim: Aim) -> Aim:
        me, at = aim.caster, aim.given.at
        if not at or at == me.at:
            raise _refusal(board, aim, f"{aim.title} needs another hex to go to.")
        refuse(will_not_go(board, me, me.but(at=at)))
        placed = fitted(board, me.but(at=at), aim.given.facing, rule_of(board, aim.name))
        return aim.but(at=at, placed=placed, area=placed.cells)

    def once(self, play: Play[Board], aim: Aim) -> None:
        assert aim.placed
        for hold in play.board.holds:
            if aim.caster.id in (hold.by, hold.on):
                play.emit(HoldEnded(hold, "grapple.hold", "lost"))
        displace(play, aim.placed, rule_of(play.board, aim.name), "teleports")


DEEDS: Mapping[Deed | None, _Deed] = {
    None: _Deed(),
    "aid": _Aid(),
    "trip": _Trip(),
    "drop": _Drop(),
    "break": _Break(),
    "destroy": _Destroy(),
    "remove": _Remove(),
    "death": _Death(),
    "reveal": _Reveal(),
    "dispel": _Dispel(),
    "teleport": _Teleport(),
}
