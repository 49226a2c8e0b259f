"""A spell as data: a kind, a cost, and an effect made of shared parts. Logs may store it."""

import re
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from ...engine.reading import named
from ...engine.values import Frozen
from .trait import MOST_LISTED, Amount, Trait

Kind: TypeAlias = Literal["missile", "thrown", "creation", "special"]
Creation: TypeAlias = Literal["summoned", "image", "illusion"]
Terrain: TypeAlias = Literal["fire", "shadow", "wall", "slippery", "rope"]
State: TypeAlias = Literal[
    "asleep", "frozen", "averted", "rooted", "invisible", "seeing", "reversing", "shielded"
]
Deed: TypeAlias = Literal[
    "aid", "trip", "drop", "break", "destroy", "remove", "death", "reveal", "dispel", "teleport"
]

MOST_POWER = 50
MOST_MANA = 1_000
MOST_RADIUS = 20
MOST_TERRAIN_RADIUS = 2
MOST_CREATED_HEXES = 30
NO_TRAIT = Trait()

SpellName: TypeAlias = Annotated[str, named("spell")]
SpellNames: TypeAlias = Annotated[tuple[SpellName, ...], Meta(max_length=2 * MOST_LISTED)]
Mana: TypeAlias = Annotated[int, Meta(ge=0, le=MOST_MANA)]
_Count: TypeAlias = Annotated[int, Meta(ge=0, le=100)]
_St: TypeAlias = Annotated[int, Meta(ge=0, le=1_000)]
_Times: TypeAlias = Annotated[int, Meta(ge=1, le=5)]


class Spell(Frozen):
    """Its cost, damage and trait are for each point of power. `upkeep` is paid in later turns.

    It takes in everyone else within `radius` of its hex, or of the caster if it is special. Its
    limits go by starting ST: it works only `under_st`, or up to `alone_st` on a lone target, and
    from `strong_st` the other `strong_` keys hold. It is put on its subject so many `times`.
    """

    iq: _Count
    kind: Kind
    cost: _Count = 1
    upkeep: _Count = 0
    most_power: Annotated[int, Meta(ge=1, le=MOST_POWER)] = 1
    radius: Annotated[int, Meta(ge=0, le=MOST_RADIUS)] = 0
    secret: bool = False

    turns: _Count = 0
    turns_dice: Annotated[int, Meta(ge=0, le=10)] = 0
    adds_turns: bool = False
    times: _Times = 1

    under_st: _St = 0
    alone_st: _St = 0
    strong_st: _St = 0
    strong_cost: _Count | None = None
    strong_turns: _Count | None = None
    strong_times: _Times | None = None

    # What it does at once. Damage of `topples` may fell, and of `breaks_walls` removes a wall.
    damage: str = ""
    topples: _Count = 0
    breaks_walls: _Count = 0
    does: Deed | None = None
    gives: Annotated[str, named("item")] | None = None

    # What it does while it lasts. A trait that `blinds` does not count against the invisible.
    # `veil` is added to others' attacks and spells, and `aura` is damage to others in the hex.
    trait: Trait = NO_TRAIT
    dx_each_turn: Amount = 0
    blinds: bool = False
    replaces: SpellName | None = None
    veil: Amount = 0
    aura: str = ""
    ma_percent: Annotated[int, Meta(ge=0, le=1_000)] = 100
    distances_times: _Times = 1
    flying_ma: Annotated[int, Meta(ge=0, le=60)] = 0
    state: State | None = None
    controls: Literal["person", "animal", "dragon"] | None = None

    # What it creates, of at most so many `hexes`. With no `creature`, the caster picks one.
    makes: Creation | None = None
    creature: Annotated[str, named("creature")] | None = None
    terrain: Terrain | None = None
    hexes: Annotated[int, Meta(ge=1, le=MOST_CREATED_HEXES)] = 1

    @property
    def covers_ground(self) -> bool:
        return self.terrain not in (None, "rope")

    @property
    def lasts(self) -> bool:
        """Whether it stays on its subject."""
        timed = self.upkeep or self.turns or self.turns_dice
        bodily = self.veil or self.aura or self.flying_ma or self.trait != NO_TRAIT
        paced = self.ma_percent != 100 or self.distances_times != 1 or self.dx_each_turn
        return bool(timed or bodily or paced or self.state or self.controls or self.terrain)

    @property
    def is_for_friends(self) -> bool:
        """Whether its subject is likely to want it."""
        guards = self.veil < 0 or self.aura or self.state in ("seeing", "reversing", "shielded")
        betters = max(self.trait.dx, self.trait.stops, self.trait.to_hit, self.trait.damage) > 0
        quickens = self.ma_percent > 100 or self.flying_ma
        return bool(guards or betters or quickens or self.does == "aid")

    def is_strong(self, st: int) -> bool:
        return 0 < self.strong_st <= st


def spell_title(name: str) -> str:
    """ "3-hex fire" as "3-Hex Fire"."""
    return re.sub(r"(?<![^\s-])\w", lambda letter: letter[0].upper(), name)
