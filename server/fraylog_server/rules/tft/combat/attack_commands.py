"""The command to attack with a blow or a shot."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar, Literal, Self

from ....engine.odds import Forecast
from ....engine.offers import Blank, Offer, Option
from ....engine.play import Play
from ....engine.reading import FigureId
from ....engine.refusal import Refusal, invalid, refuse
from ....engine.secrets import hides
from ....engine.values import Cell, Id
from ..actions import TurnAction, WeaponName, check_foe, complete_offer, passes, restriction
from ..board import Board, Figure
from ..catalog import BARE_HANDS
from ..checks import any_hit
from ..events.movement import PostureTaken
from ..events.turn import Acted
from ..movement.posture import check_posture
from ..space import foes_in, foes_of, foes_within, share_a_hex
from ..traits import has_skill
from .breath import Breathe, breath_forecast, breathe, check_breath
from .defense import with_guard_warning
from .hurl import Hurl
from .line_of_flight import foes_in_sight
from .melee import check_melee, melee_forecast, strike
from .obscurity import MOST_HEXES_LISTED, UNSEEN, EmptyHex, figure_at, hex_options
from .ranged import (
    check_shooter,
    check_shot,
    ranged_forecast,
    shoot,
)
from .shield_rush import ShieldRush
from .two_weapons import check_two_weapons, has_two_weapons, strike_twice, two_weapon_forecasts
from .unseen import blind_blow_forecast, strike_blindly
from .weapons import hindrance, means_of_attack, ready_weapons, weapon_of

_POSTURES: dict[Literal["kneeling", "prone"], str] = {"kneeling": "Kneel", "prone": "Lie down"}


def _is_a_shot(board: Board, figure: Figure, target: Figure, name: str) -> bool:
    weapon = board.catalog.weapons.get(name)
    return weapon is not None and weapon.kind == "missile" and not share_a_hex(figure, target)


def _shot_restriction(board: Board, figure: Figure, weapon: str) -> Refusal | None:
    return None if weapon == figure.turn.second_shot else restriction(board, figure, "shoot")


def _may_shoot(board: Board, figure: Figure, weapon: str) -> bool:
    restricted = _shot_restriction(board, figure, weapon)
    return not restricted and passes(check_shooter, board, figure, weapon)


class Attack(TurnAction):
    """A shot may begin by taking a `posture`. `second` is the target of the left hand's weapon,
    and `breath` that of a breath which follows. It may be `at` a hex, in place of a target:
    `on_hex` makes a preview ask for that."""

    kind: ClassVar = "attack"
    title: ClassVar = "Attack"
    blanks: ClassVar = (Blank("target", "Target", "figure"), Blank("at", "Which hex", "cell"))

    target: FigureId | None = None
    weapon: WeaponName | None = None
    posture: Literal["standing", "kneeling", "prone"] | None = None
    second: FigureId | None = None
    breath: FigureId | None = None
    at: Cell | None = None
    on_hex: bool = False

    def aimed_at(self, board: Board, me: Figure) -> Figure:
        if self.target and not self.at:
            return board.figures[self.target]
        if self.target or not self.at:
            raise invalid(
                "", 'Give either "target" or "at".' if self.at else '"target" is missing.'
            )
        if self.second:
            raise Refusal(UNSEEN, "Two weapons need a target, not a hex.")
        return figure_at(board, me, self.at)

    def _weapon(self, board: Board, me: Figure) -> str:
        return self.weapon or me.turn.second_shot or means_of_attack(board, me)[0]

    def _posed(self, me: Figure) -> Figure:
        return me.but(posture=self.posture) if self.posture else me

    def shoots(self, board: Board, me: Figure) -> bool:
        return _is_a_shot(board, me, self.aimed_at(board, me), self._weapon(board, me))

    def check(self, state: Board, who: Id) -> None:
        me = state.figures[who]
        target, weapon = self.aimed_at(state, me), self._weapon(state, me)
        shoots = _is_a_shot(state, me, target, weapon)
        refuse(_shot_restriction(state, me, weapon) if shoots else restriction(state, me, "attack"))
        check_foe(me, target, "attack.roll")
        refuse(hindrance(state, me, weapon))
        if self.posture and self.posture != me.posture:
            if not shoots or me.turn.acted or self.posture == "standing":
                raise Refusal(
                    "turn.options", "Only a first shot can begin by kneeling or lying down."
                )
            check_posture(state, me, self.posture)
            me = self._posed(me)
        (check_shot if shoots else check_melee)(state, me, target, weapon)
        if self.second:
            check_two_weapons(state, me, weapon, target, state.figures[self.second])
        if self.breath:
            refuse(restriction(state, me, "breathe"))
            check_breath(state, me, state.figures[self.breath])

    def resolve(self, play: Play[Board], who: Id) -> None:
        me = play.board.figures[who]
        # A glimpse of an invisible target is over by now, so the aim goes by the board as it was.
        target, weapon = self.aimed_at(play.start, me), self._weapon(play.board, me)
        play.emit(Acted(who))
        if self.posture and self.posture != me.posture:
            play.emit(PostureTaken(who, "turn.options", self.posture))
        if self.second:
            strike_twice(play, who, (target.id, self.second))
        elif _is_a_shot(play.board, me, target, weapon):
            shoot(play, who, target, weapon, second=me.turn.acted)
        elif isinstance(target, EmptyHex):
            strike_blindly(play, who, target, weapon)
        else:
            strike(play, who, target.id, weapon)
        figures = play.board.figures
        if self.breath and figures[self.breath].conscious and figures[who].conscious:
            breathe(play, who, self.breath)

    def forecast(self, board: Board, who: Id) -> Forecast:
        me = self._posed(board.figures[who])
        target, weapon = self.aimed_at(board, me), self._weapon(board, me)
        if self.second:
            blows = two_weapon_forecasts(board, me, (target.id, self.second))
        elif self.shoots(board, me):
            shot = ranged_forecast(board, me, target, weapon, thrown=False)
            blows = [with_guard_warning(board, target, "dodge", shot)]
        elif isinstance(target, EmptyHex):
            blows = [blind_blow_forecast(board, me, target, weapon)]
        else:
            blow = melee_forecast(board, me, target, weapon)
            blows = [with_guard_warning(board, target, "defend", blow)]
        if self.breath:
            blows.append(breath_forecast(board, me, board.figures[self.breath]))
        return any_hit(blows)

    def label(self, board: Board, who: Id) -> str:
        me = board.figures[who]
        target = self.aimed_at(board, me)
        if self.second:
            return f"Attack {target.name} with both weapons"
        weapon = self._weapon(board, me)
        verb = "Shoot" if _is_a_shot(board, me, target, weapon) else "Attack"
        return f"{verb} {target.name} with {'' if weapon == BARE_HANDS else 'the '}{weapon}"

    @classmethod
    def candidates(cls, board: Board, who: Id) -> list[Self]:
        me, found = board.figures[who], []
        faced, seen = foes_in(board, me, me.cells + me.front), None
        if len(faced) > 1:
            faced.sort(key=lambda foe: board.roster.index(foe.id))
        for name in means_of_attack(board, me):
            weapon, foes = weapon_of(board, me, name), faced
            if weapon.kind != "missile" and weapon.jab:
                foes = foes_within(board, me, 2)
            elif weapon.kind == "missile" and _may_shoot(board, me, name):
                foes = seen = foes_in_sight(board, me) if seen is None else seen
            for foe in foes:
                found.append(cls(foe.id, name))
        if faced and has_two_weapons(board, me):
            found += [cls(foe.id, me.ready[0], second=foe.id) for foe in faced]
        return found

    @classmethod
    def offers(cls, board: Board, who: Id) -> Iterator[Offer]:
        """The plain attacks are complete. One with more to it leaves its target open."""
        legal = [
            each for each in dict.fromkeys(cls.candidates(board, who)) if each.is_legal(board, who)
        ]
        yield from [complete_offer(each, each.label(board, who)) for each in legal]
        # Whether an addition is legal does not depend on the first target.
        plain = {each.weapon: each for each in legal if not each.second}
        for label, args in _additions(board, board.figures[who], legal):
            if (attack := plain.get(args["weapon"])) and attack.but(**args).is_legal(board, who):
                yield cls.open_offer(label, **args)
        if hides(board, "figures"):
            yield from cls._blind_offers(board, board.figures[who])

    @classmethod
    def _blind_offers(cls, board: Board, me: Figure) -> Iterator[Offer]:
        """An enemy next door is known, unless it hides; so it is for the longer reaches."""
        for name in ready_weapons(board, me):
            weapon = weapon_of(board, me, name)
            reaches = _may_shoot(board, me, name) if weapon.kind == "missile" else weapon.jab
            if reaches and any(cls._hexes(board, me, weapon=name)):
                yield cls.open_offer(f"Attack a hex with the {name}", weapon=name, on_hex=True)

    @classmethod
    def _hexes(cls, board: Board, me: Figure, **args: Any) -> Iterator[Option]:
        if not restriction(board, me, "attack") or me.turn.second_shot:
            options = hex_options(board, me, MOST_HEXES_LISTED)
            yield from (o for o in options if cls(at=o.cell, **args).is_legal(board, me.id))

    @classmethod
    def open_offer(cls, label: str = "", **args: Any) -> Offer:
        offer, asked = super().open_offer(label, **args), "at" if "on_hex" in args else "target"
        return offer.but(blanks=tuple([each for each in offer.blanks if each.name == asked]))

    @classmethod
    def fill(cls, state: Board, who: Id, blank: Blank, args: Mapping[str, Any]) -> Blank | None:
        if "target" in args or "at" in args or (blank.name == "at") != bool(args.get("on_hex")):
            return None
        if blank.name == "at":
            hexes = list(cls._hexes(state, state.figures[who], **args))
            return blank.among(hexes).but(partial=True) if hexes else None
        foes = foes_of(state, state.figures[who])
        legal = [foe for foe in foes if cls(foe.id, **args).is_legal(state, who)]
        return blank.among(Option(foe.name, foe.id, foe.at) for foe in legal) if legal else None


def _additions(
    board: Board, me: Figure, legal: Iterable[Attack]
) -> Iterator[tuple[str, dict[str, Any]]]:
    """What might be added to these attacks: each with its label and its arguments."""
    weapons = dict.fromkeys([each.weapon or "" for each in legal])
    for weapon in [each for each in weapons if weapon_of(board, me, each).kind == "missile"]:
        for posture, verb in _POSTURES.items():
            if posture != me.posture:
                yield f"{verb} and shoot the {weapon}", {"weapon": weapon, "posture": posture}
    seconds = [each.second for each in legal if each.second]
    if len(seconds) > 1 and has_skill(board, me, "two weapons"):
        for second in seconds:
            label = f"Split the blows, with the left at {board.figures[second].name}"
            yield label, {"weapon": me.ready[0], "second": second}
    if weapons and board.nature_of(me).breath:
        for foe in foes_of(board, me):
            yield (
                f"Attack, then breathe at {foe.name}",
                {"weapon": next(iter(weapons)), "breath": foe.id},
            )


ATTACKS = (Attack, Hurl, ShieldRush, Breathe)
