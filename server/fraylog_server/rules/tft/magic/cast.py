"""The command to cast a spell, with an offer for each spell and the values for its blanks."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, ClassVar, Self, get_args

from ....engine import limits
from ....engine.odds import Forecast
from ....engine.offers import Blank, Offer, Option
from ....engine.play import Play
from ....engine.refusal import Refusal
from ....engine.secrets import hides
from ....engine.values import Cell, Id
from ....kit.eyes import once
from ....kit.hexes import FACINGS, distance, facing_option, toward
from ..actions import passes, restriction
from ..board import Board, Figure
from ..catalog import STANDARD_CREATURES
from ..combat.obscurity import MOST_HEXES_LISTED, hex_options
from ..events.turn import Acted
from ..space import foes_of, gap, in_hth
from ..spell import Spell, spell_title
from .aiming import CastArguments, Stat, check_caster, figures_in_reach, is_aimed_at_a_figure
from .casting_roll import cast, cast_forecast, checked_aim
from .creating import is_small_enough, shapes
from .deeds import DEEDS, removable
from .in_force import ground
from .upkeep import means_of, st_after

_AT_A_HEX = "Cast at a hex"
_MOST_TRIED = 300
"""To find one legal cast. That is more than a fight has figures."""
_NEEDED = ("creature", "target", "at", "stat")
"""The blanks that have no default."""


class Cast(CastArguments):
    kind: ClassVar = "cast"
    title: ClassVar = "Cast a spell"
    is_attack: ClassVar = False
    blanks: ClassVar = (
        Blank("spell", "Spell", "choice"),
        Blank("creature", "Of what", "choice"),
        Blank("target", "On whom", "figure"),
        Blank("at", "Where", "cell"),
        Blank("cells", "Shape", "choice"),
        Blank("facing", "Facing", "facing"),
        Blank("stat", "Add to", "choice"),
        Blank("item", "Which item", "choice"),
        Blank("ends", "Which spell", "choice"),
        Blank("power", "Power", "choice"),
    )

    def check_own_rule(self, board: Board, me: Figure) -> None:
        checked_aim(board, me, self)

    def resolve(self, play: Play[Board], who: Id) -> None:
        # A glimpse of an invisible target is over by now, so the aim goes by the board as it was.
        aim = checked_aim(play.start, play.start.figures[who], self)
        play.emit(Acted(who))
        cast(play, aim.but(caster=play.board.figures[who]))

    def forecast(self, board: Board, who: Id) -> Forecast:
        return cast_forecast(board, checked_aim(board, board.figures[who], self))

    def completions(self, board: Board, who: Id) -> Iterator[Self]:
        """The legal casts that fill in what this one lacks, leaving the rest to defaults."""
        tried = islice(self._variants(board, who), _MOST_TRIED)
        return (each for each in tried if each.is_legal(board, who))

    def _variants(self, board: Board, who: Id) -> Iterator[Self]:
        me, asked = board.figures[who], self._asked(board.catalog.spells[self.spell])
        if not (name := next((n for n in asked if n in _NEEDED and not getattr(self, n)), "")):
            yield self
            return
        for option in self._options(board, me, name):
            yield from self.but(**{name: option.value})._variants(board, who)

    def _asked(self, spell: Spell) -> list[str]:
        """The blanks that apply."""
        wanted = {*DEEDS[spell.does].asks, *["power"] * (spell.most_power > 1)}
        if spell.kind != "special" and not (self.target or self.at or self.cells):
            wanted.add("target" if is_aimed_at_a_figure(spell) and not self.on_hex else "at")
        if spell.makes:
            wanted |= {"facing"} if spell.creature else {"facing", "creature"}
        if spell.covers_ground and spell.hexes > 1:
            wanted.add("cells")
        return [each.name for each in self.blanks if each.name in wanted]

    def _options(self, board: Board, me: Figure, name: str) -> Iterable[Option]:
        """Values worth trying for a blank, the likeliest first."""
        spell, target = board.catalog.spells[self.spell], board.figures.get(self.target or "")
        match name:
            case "creature":
                # A scenario's own creatures may be a secret.
                known = STANDARD_CREATURES if board.secrets else board.catalog.creatures
                small = [each for each in sorted(known) if is_small_enough(board, spell, each)]
                return [Option(each.capitalize(), each) for each in small]
            case "target":
                return _target_options(board, me, spell)
            case "at":
                return _place_options(board, me, spell)
            case "cells":
                found: dict[frozenset[Cell], Option] = {}
                for label, cells in shapes(board, checked_aim(board, me, self)):
                    found.setdefault(frozenset(cells), Option(label, cells))
                return found.values()
            case "facing":
                return map(facing_option, FACINGS)
            case "stat":
                return [Option(each.upper(), each) for each in get_args(Stat)]
            case "item" if target:
                return [Option(each, each) for each in dict.fromkeys(target.in_hand)]
            case "ends" if target:
                newest_first = [each.spell for each in reversed(removable(board, target))]
                return [Option(spell_title(each), each) for each in dict.fromkeys(newest_first)]
            case "power":
                return [
                    Option(str(n), n, detail=f"leaves ST {st_after(me, n * spell.cost)}")
                    for n in range(1, min(spell.most_power, means_of(me)) + 1)
                ]
        return ()

    @classmethod
    def fill(cls, state: Board, who: Id, blank: Blank, args: Mapping[str, Any]) -> Blank | None:
        me = state.figures[who]
        if blank.name == "spell":
            castable = [name for name in me.spells if any(cls(name).completions(state, who))]
            return blank.among(Option(spell_title(n), n) for n in castable) if castable else None
        if "spell" not in args:
            return None
        given, spell = cls(**args), check_caster(state, me, args["spell"])
        if blank.name not in (asked := given._asked(spell)):
            return None
        earlier = asked[: asked.index(blank.name)]
        if any(name in _NEEDED and name not in args for name in earlier):
            return None
        options = [
            each
            for each in given._options(state, me, blank.name)
            if any(given.but(**{blank.name: each.value}).completions(state, who))
        ]
        if not options and blank.name in _NEEDED:
            raise Refusal("magic.cast", f"{me.name} has no way to cast {spell_title(given.spell)}.")
        if not options or (len(options) == 1 and blank.name in ("item", "ends", "cells", "power")):
            return None
        is_partial = blank.name == "at" and _reach(state, me, spell) > MOST_HEXES_LISTED
        blank = blank.among(options).but(partial=is_partial)
        return blank if blank.name in _NEEDED else blank.but(default=given._usual(state, me, blank))

    def _usual(self, board: Board, me: Figure, blank: Blank) -> Any:
        """A being faces the nearest enemy, if it can."""
        values, at = [each.value for each in blank.options], self.at
        if blank.name != "facing" or not at or not (foes := foes_of(board, me)):
            return values[0]
        best = toward(at, min(foes, key=lambda foe: gap(me.but(at=at), foe)).at, me.facing)
        return best if best in values else values[0]

    @classmethod
    def offers(cls, board: Board, who: Id) -> Iterator[Offer]:
        me = board.figures[who]
        if not me.spells or restriction(board, me, cls.kind):
            return
        for name in sorted(me.spells):
            spell = board.catalog.spells[name]
            if spell.cost > means_of(me) or not passes(check_caster, board, me, name):
                continue
            for given in [cls(name), *[cls(name, on_hex=True)] * _has_hex_offer(board, spell)]:
                if any(given.completions(board, who)):
                    yield given._offer(me, spell)

    def _offer(self, me: Figure, spell: Spell) -> Offer:
        price = _price(me, spell)
        args, asked = {"on_hex": True} if self.on_hex else {}, self._asked(spell)
        offer = self.open_offer(f"{spell_title(self.spell)} ({price})", spell=self.spell, **args)
        blanks = tuple([each for each in offer.blanks if each.name in asked])
        if self.on_hex and spell.radius:
            return offer.but(blanks=blanks, label=offer.label.replace(" (", " on an area (", 1))
        return offer.but(blanks=blanks, group=_AT_A_HEX if self.on_hex else self.title)


def _price(me: Figure, spell: Spell) -> str:
    """At its least: "2 ST, then 1 a turn; leaves 8"."""
    if spell.does == "death":
        return "the weaker dies"
    is_mana = 0 < spell.cost <= me.mana
    price = f"{spell.cost} {'mana' if is_mana else 'ST'}"
    if spell.most_power > 1:
        price += " a point"
    elif spell.strong_cost is not None or spell.does == "teleport":
        price += " or more"
    price += f", then {spell.upkeep} a turn" * bool(spell.upkeep)
    return f"{price}; leaves {'ST ' * is_mana}{st_after(me, spell.cost)}"


def _target_options(board: Board, me: Figure, spell: Spell) -> Iterator[Option]:
    """Friends come first for a spell that helps, and enemies for any other."""
    figures = figures_in_reach(board, me, spell)
    for friends in (spell.is_for_friends, not spell.is_for_friends):
        yield from (Option(f.name, f.id, f.at) for f in figures if (f.side == me.side) == friends)


def _place_options(board: Board, me: Figure, spell: Spell) -> Iterable[Option]:
    """Without the hexes where a being, a wall or a teleport plainly has no room."""
    hexes = _reach(board, me, spell)
    if not (spell.makes or spell.terrain == "wall" or spell.does == "teleport"):
        return hex_options(board, me, hexes)

    def work_out() -> list[Option]:
        taken = {at for at, there in board.occupants.items() if any(e.conscious for e in there)}
        return [each for each in hex_options(board, me, hexes) if each.cell not in taken]

    is_full = spell.makes and len(board.roster) >= limits.FIGURES
    return () if is_full else once(board, ("free hexes", me.at, hexes), work_out)


def _reach(board: Board, me: Figure, spell: Spell) -> int:
    """The hexes within which it is worth looking for a place."""
    if spell.kind != "special" and in_hth(board, me):
        return max(distance(me.at, cell) for cell in me.cells)
    if spell.kind == "creation":
        return board.number("magic.creation.hexes")
    if spell.does == "teleport" and spell.cost:
        return min(board.map.span, means_of(me) // spell.cost * spell.hexes)
    return board.map.span


def _has_hex_offer(board: Board, spell: Spell) -> bool:
    """Whether a spell that takes a target is also worth aiming at a hex."""
    if not is_aimed_at_a_figure(spell):
        return False
    if spell.does == "destroy":
        return any(each.cells for each in board.magic)
    breaks_a_wall = spell.breaks_walls and ground(board, "wall")
    return bool(spell.radius or breaks_a_wall or hides(board, "figures"))
