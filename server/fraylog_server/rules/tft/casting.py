"""A spell that is in force. It is stored, as the board is."""

from ...engine.values import Cell, Event, Frozen, Id, RuleId
from .spell import NO_TRAIT, Terrain
from .trait import Trait


class Casting(Frozen):
    """It is on one `subject`, or on `cells`, through `last_turn` or else until it is ended.

    One spell on several figures is a casting for each, all with one `caster` and `first_turn`.
    `st` is the ST that it lends, and `shaken` the actions spent to wake its subject. Only the
    sides that are its `keepers`, if it has any, know of it.
    """

    spell: str
    caster: Id
    first_turn: int
    subject: Id = ""
    cells: tuple[Cell, ...] = ()
    terrain: Terrain | None = None
    last_turn: int | None = None
    trait: Trait = NO_TRAIT
    st: int = 0
    shaken: int = 0
    keepers: tuple[str, ...] = ()


class CastingEvent(Event):
    """The base of the events that tell of a casting, to those who know of it."""

    casting: Casting
    rule: RuleId

    @property
    def audience(self) -> tuple[str, ...]:
        return self.casting.keepers
