"""A rough reckoning of who can hurt whom near one figure, by which the bot weighs magic."""

from functools import lru_cache, partial
from itertools import product
from typing import Literal, NamedTuple, TypeAlias

from ....engine.values import Id
from ....kit.hexes import wall_between
from ..board import Board, Figure
from ..checks import check
from ..combat.hitting import flier_penalty
from ..combat.protection import armor_stops, other_stops
from ..combat.weapons import damage_roll, hindrance, means_of_attack, weapon_of
from ..magic.in_force import spells_on
from ..magic.upkeep import means_of
from ..space import foes_of, gap
from ..stats import adj_dx, half_ma, iq, ma
from .guessing import looks_like_a_wizard, presumed
from .worth import mean_hits, odds_of

Means: TypeAlias = Literal["melee", "missile", "spell"]
RANGED: tuple[Means, ...] = ("missile", "spell")
ANY_MEANS: tuple[Means, ...] = ("melee", *RANGED)

_MOST_FOES, _MOST_FRIENDS = 5, 4
_MOST_DICE_COUNTED = 6
_LEAST_ST_OF_A_CASTER = 4
_SHARE_OF_A_BYSTANDER = 0.25
"""How much of an enemy's attention goes to each figure other than the nearest."""


class Blow(NamedTuple):
    """A figure's usual attack."""

    means: Means
    dice: int
    adds: int
    needs: int


class Outlook:
    """The nearest `foes` and `friends`, as presumed. Helpless ones are among them; `me` is not."""

    def __init__(self, board: Board, me: Figure) -> None:
        self.board, self.me = board, me
        nearest_first = partial(sorted, key=partial(gap, me))
        friends = [f for f in board.everyone() if f.side == me.side and f.conscious]
        self.friends = [f for f in nearest_first(friends) if f.id != me.id][:_MOST_FRIENDS]
        self.foes = [presumed(board, f) for f in nearest_first(foes_of(board, me))[:_MOST_FOES]]
        self._chances: dict[int, float] = {}
        self._blows: dict[Id, Blow] = {}
        self._guards: dict[Id, tuple[int, int]] = {}
        self._targets: dict[Id, Figure | None] = {}
        self._nearness: dict[tuple[Id, Id], float] = {}
        self._perils: dict[tuple[Id, int, int, tuple[Means, ...]], float] = {}
        self._stakes: dict[Id, float] = {}

    def chance(self, needs: int) -> float:
        if needs not in self._chances:
            self._chances[needs] = odds_of(check(self.board, "", "", needs))
        return self._chances[needs]

    def sign(self, figure: Figure) -> int:
        """What turns a gain for that figure into a gain for `me`."""
        return 1 if figure.side == self.me.side else -1

    def opponents(self, figure: Figure) -> list[Figure]:
        return self.foes if figure.side == self.me.side else [self.me, *self.friends]

    def target_of(self, figure: Figure) -> Figure | None:
        if figure.id not in self._targets:
            nearest = min(self.opponents(figure), key=partial(gap, figure), default=None)
            self._targets[figure.id] = nearest
        return self._targets[figure.id]

    def blow(self, figure: Figure) -> Blow:
        if figure.id not in self._blows:
            self._blows[figure.id] = _usual_blow(self.board, figure)
        return self._blows[figure.id]

    def guard(self, figure: Figure) -> tuple[int, int]:
        """What it adds to rolls to hit it, and the hits that it stops."""
        if figure.id not in self._guards:
            board, aloft = self.board, flier_penalty(self.board, figure)
            stops = armor_stops(board, figure) + sum([e.value for e in other_stops(board, figure)])
            self._guards[figure.id] = self.veil(figure) + (aloft.value if aloft else 0), stops
        return self._guards[figure.id]

    def veil(self, figure: Figure) -> int:
        return min([each.veil for each in spells_on(self.board, figure)], default=0)

    def harm(self, blow: Blow, target: Figure, dx: int = 0, adds: int = 0) -> float:
        """The hits that one attack can be expected to do, if it were that much better."""
        to_hit, stops = self.guard(target)
        hits, _ = hits_and_felling(blow.dice, blow.adds + adds - stops, max(1, target.current_st))
        return hits * self.chance(blow.needs + to_hit + dx)

    def nearness(self, attacker: Figure, target: Figure) -> float:
        """In how many of the next few turns it could attack that figure, from 0 to 1."""
        if (key := (attacker.id, target.id)) not in self._nearness:
            self._nearness[key] = _nearness(self.board, attacker, self.blow(attacker), target)
        return self._nearness[key]

    def offence(self, figure: Figure, dx: int = 0, adds: int = 0) -> float:
        """The hits a turn that it deals."""
        if not (target := self.target_of(figure)):
            return 0
        return self.harm(self.blow(figure), target, dx, adds) * self.nearness(figure, target)

    def peril(
        self, figure: Figure, dx: int = 0, adds: int = 0, by: tuple[Means, ...] = ANY_MEANS
    ) -> float:
        """The hits a turn that it takes."""
        if (key := (figure.id, dx, adds, by)) in self._perils:
            return self._perils[key]
        total = 0.0
        for other in self.opponents(figure):
            if (blow := self.blow(other)).means in by:
                target = self.target_of(other)
                share = 1 if target and target.id == figure.id else _SHARE_OF_A_BYSTANDER
                total += share * self.harm(blow, figure, dx, adds) * self.nearness(other, figure)
        self._perils[key] = total
        return total

    def stake(self, figure: Figure) -> float:
        """What it is worth to have it out of the fight. A wizard takes its creations with it."""
        if figure.id not in self._stakes:
            st, might = max(0, figure.current_st), self._might(figure)
            if self.blow(figure).means == "spell" or figure.spells:
                near = (*self.friends, *self.foes)
                might += sum([self._might(f) for f in near if f.created and f.side == figure.side])
            self._stakes[figure.id] = (0.2 if figure.created else 0.7) * st + 1.8 * might
        return self._stakes[figure.id]

    def wounding(self, figure: Figure, dice: int, adds: int, least: int = 0) -> float:
        """What it is worth to deal it that damage."""
        st, stops = max(1, figure.current_st), self.guard(figure)[1]
        if figure.created == "image":
            return self.stake(figure)
        hits, felling = hits_and_felling(dice, adds - stops, st, max(0, least - stops))
        return self.stake(figure) * (0.7 * hits / st + 0.3 * felling)

    def _might(self, figure: Figure) -> float:
        target = self.target_of(figure)
        return self.harm(self.blow(figure), target) if target else 0


@lru_cache(maxsize=4096)
def hits_and_felling(dice: int, adds: int, st: int, least: int = 0) -> tuple[float, float]:
    """The mean of the hits, up to all the target's ST, and the chance that they come to that."""
    mean = felling = 0.0
    for total, chance in _totals(dice).items():
        hits = min(st, max(least, total + adds))
        mean, felling = mean + chance * hits, felling + chance * (hits >= st)
    return mean, felling


@lru_cache(maxsize=64)
def _totals(dice: int) -> dict[int, float]:
    if not 0 < dice <= _MOST_DICE_COUNTED:
        return {7 * dice // 2: 1}
    chances: dict[int, float] = {}
    for (total, chance), face in product(_totals(dice - 1).items(), range(1, 7)):
        chances[total + face] = chances.get(total + face, 0) + chance / 6
    return chances


def _usual_blow(board: Board, figure: Figure) -> Blow:
    needs = adj_dx(board, figure)
    if figure.created == "image":
        return Blow("melee", 0, 0, needs)
    blows = [(0.0, Blow("melee", 0, 0, needs))]
    for name in means_of_attack(board, figure):
        if not hindrance(board, figure, name):
            shoots = weapon_of(board, figure, name).kind == "missile"
            roll = damage_roll(board, figure, name, ranged=shoots)
            blow = Blow("missile" if shoots else "melee", roll.dice, roll.bonus, needs)
            blows.append((mean_hits(roll), blow))
    if looks_like_a_wizard(board, figure) or _is_casting(board, figure):
        # Whatever its spells are, they are reckoned as a middling missile.
        blows.append((5, Blow("spell", 2, -2, needs)))
    return max(blows)[1]


def _is_casting(board: Board, figure: Figure) -> bool:
    if not figure.spells or means_of(figure) < _LEAST_ST_OF_A_CASTER:
        return False
    is_free = all(item in board.catalog.staffs for item in figure.in_hand)
    least_iq = min([board.catalog.spells[name].iq for name in figure.spells])
    return is_free and least_iq <= iq(board, figure)


def _nearness(board: Board, attacker: Figure, blow: Blow, target: Figure) -> float:
    if not attacker.active:
        return 0
    hexes = gap(attacker, target)
    is_walled = hexes > 0 and wall_between(board.map, attacker.at, target.at)
    if blow.means != "melee":
        return 0.3 if is_walled else 1
    allowance = ma(board, attacker)
    charge = 1 + half_ma(board, allowance)
    bands = (1, 1.0), (charge, 0.85), (charge + allowance, 0.6)
    near = next((share for most, share in bands if hexes <= most), 0.2)
    return near / (1 + is_walled) / (1 if attacker.standing else 1.5)
