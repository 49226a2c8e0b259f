"""A figure. It is stored in logs, so fields are only ever added, with defaults."""

from typing import ClassVar, Literal, Self, TypeAlias

from ...engine.values import Cell, Frozen, Id
from ...kit.boards import BaseFigure
from ...kit.hexes import Facing, placed
from ...kit.traits import Effect
from .catalog import GripsWith, Nature, Shape
from .spell import Creation
from .this_turn import FRESH, ThisTurn
from .trait import Trait

Posture: TypeAlias = Literal["standing", "kneeling", "prone"]
Status: TypeAlias = Literal["active", "helpless", "unconscious", "dead", "gone"]

_FRONT = ((0, -1), (-1, 0), (1, -1))
_REAR = ((0, 1),)


class Body(Frozen):
    """What a figure is, apart from its gear. `size` is a fraction; `stops` is natural armor."""

    size: tuple[int, int] = (1, 1)
    shape: Shape | None = None
    ma: int = 10
    flying_ma: int = 0
    stops: int = 0
    attack: str = ""
    damage: str = ""
    grips_with: GripsWith = "hands"
    grips: int = 2
    reach: int = 1
    legs: int = 2
    short: bool = False

    @property
    def hexes(self) -> int:
        """Its size in whole hexes: 0 for a rat."""
        return self.size[0] // self.size[1]

    @property
    def arms(self) -> int:
        """The hands or tentacles that can hold an item."""
        return 0 if self.grips_with == "jaws" else self.grips


class Figure(BaseFigure):
    """`ready` goes arm by arm from the right, with "" for an empty hand before a full one.

    Each `_until` is the last turn in which that state lasts. `reloading` gives the turns that
    each of its crossbows still needs. `nature` is None if it is the usual one: see `nature_of`.

    `spell_fatigue` is the part of its fatigue that paid for spells, and `aid` the ST on loan that
    it has yet to lose. Its `master` created or controls it, and a controlled one will go
    back to its `own_side`. If invisible, it may be `glimpsed`.
    """

    turn_fields: ClassVar = (
        *("shocked_until", "floored_until", "off_balance_until", "swooped_on", "swooped_until"),
        *("reloading", "last_shot_taken", "turn"),
    )

    facing: Facing
    st: int
    dx: int
    body: Body
    talents: tuple[str, ...] = ()
    armor: str = ""
    ready: tuple[str, ...] = ()
    carried: tuple[str, ...] = ()
    posture: Posture = "standing"
    flying: bool = False
    status: Status = "active"
    wounds: int = 0
    fatigue: int = 0
    shocked_until: int = 0
    floored_until: int = 0
    off_balance_until: int = 0
    swooped_on: Id = ""
    swooped_until: int = 0
    reloading: dict[str, int] = {}
    last_shot_taken: bool = False
    turn: ThisTurn = FRESH
    nature: Nature | None = None
    people: str = ""
    notes: str = ""
    effects: tuple[Effect[Trait], ...] = ()
    spells: tuple[str, ...] = ()
    mana: int = 0
    silver: bool = False
    spell_fatigue: int = 0
    aid: int = 0
    created: Creation | None = None
    master: Id = ""
    own_side: str = ""
    glimpsed: bool = False

    @property
    def current_st(self) -> int:
        return self.st + self.aid - self.wounds - self.fatigue

    def losing(self, wounds: int = 0, fatigue: int = 0) -> Self:
        """ST that is on loan goes first."""
        spared_wounds = min(self.aid, wounds)
        spared_fatigue = min(self.aid - spared_wounds, fatigue)
        return self.but(
            wounds=self.wounds + wounds - spared_wounds,
            fatigue=self.fatigue + fatigue - spared_fatigue,
            aid=self.aid - spared_wounds - spared_fatigue,
        )

    @property
    def active(self) -> bool:
        return self.status == "active"

    @property
    def conscious(self) -> bool:
        return self.status in ("active", "helpless")

    @property
    def standing(self) -> bool:
        return self.posture == "standing"

    @property
    def upright(self) -> bool:
        return self.posture != "prone"

    @property
    def has_facing(self) -> bool:
        return bool(self.front)

    @property
    def in_hand(self) -> list[str]:
        return list(filter(None, self.ready))

    @property
    def cells(self) -> tuple[Cell, ...]:
        """The hexes that it covers, head first."""
        shape = self.body.shape
        return (self.at, *placed(shape.body, self.at, self.facing)) if shape else (self.at,)

    @property
    def front(self) -> tuple[Cell, ...]:
        if self.posture == "prone" or self.turn.stooping:
            return ()
        shape = self.body.shape
        return placed(shape.front if shape else _FRONT, self.at, self.facing)

    @property
    def rear(self) -> tuple[Cell, ...]:
        """Its rear hexes while it has a facing."""
        shape = self.body.shape
        return placed(shape.rear if shape else _REAR, self.at, self.facing)
