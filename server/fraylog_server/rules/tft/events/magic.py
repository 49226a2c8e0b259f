"""Spells: casting and paying for them, and what begins and ends with them."""

from typing import ClassVar, Literal, TypeAlias

from ....engine.facts import fact_paths
from ....engine.values import Cell, Event, Id, RuleId
from ..board import Board, Figure, Lying
from ..casting import Casting, CastingEvent
from ..spell import Creation, Kind

Ending: TypeAlias = Literal[
    "ran-out", "dismissed", "unpaid", "lapsed", "replaced", "broken", "disbelieved"
]
Change: TypeAlias = Literal["extended", "shrunk", "shaken", "shown", "detected"]


class CastBegan(Event[Board], tag="cast"):
    """The figure is about to roll. Enemies may learn only the `kind` of a `veiled` spell."""

    figure: Id
    rule: RuleId
    spell: str
    kind: Kind
    target: Id = ""
    at: Cell | None = None
    power: int | None = None
    veiled: bool = False

    line_facts: ClassVar = fact_paths("figure", "spell", "kind", "target", "at", "power")


class Paid(Event[Board], tag="paid"):
    """It leaves the caster with `st`."""

    figure: Id
    rule: RuleId
    spell: str
    mana: int
    fatigue: int
    st: int

    def apply(self, board: Board) -> Board:
        was = board.figures[self.figure]
        now = was.losing(fatigue=self.fatigue)
        spent = min(was.spell_fatigue, was.fatigue) + now.fatigue - was.fatigue
        return board.with_figure(now.but(mana=was.mana - self.mana, spell_fatigue=spent))


class Renewed(Event[Board], tag="renewed"):
    """The caster has settled which of its spells go on in this turn."""

    figure: Id

    def apply(self, board: Board) -> Board:
        return board.noting(self.figure, renewed=True)


_CASTING_FACTS = fact_paths(
    figure="casting.subject", by="casting.caster", spell="casting.spell", cells="casting.cells"
)


class SpellBegan(CastingEvent, tag="spell-began"):
    """`creation` is what its subject is, if the spell made it."""

    creation: Creation | None = None

    line_facts: ClassVar = fact_paths("creation", last_turn="casting.last_turn", **_CASTING_FACTS)

    def apply(self, board: Board) -> Board:
        casting = self.casting
        if casting.st:
            board = board.changing(
                casting.subject, aid=board.figures[casting.subject].aid + casting.st
            )
        return _with_magic(board, (*board.magic, casting))


class SpellChanged(CastingEvent, tag="spell-changed"):
    """`casting` takes the place of `before`."""

    before: Casting
    how: Change

    line_facts: ClassVar = fact_paths("how", last_turn="casting.last_turn", **_CASTING_FACTS)

    def apply(self, board: Board) -> Board:
        magic = list(board.magic)
        magic[magic.index(self.before)] = self.casting
        return _with_magic(board, tuple(magic))


class SpellEnded(CastingEvent, tag="spell-ended"):
    how: Ending

    line_facts: ClassVar = fact_paths("how", **_CASTING_FACTS)

    def apply(self, board: Board) -> Board:
        magic, who = list(board.magic), self.casting.subject
        magic.remove(self.casting)
        if self.casting.st and who in board.figures:
            still_lent = sum([each.st for each in magic if each.subject == who])
            board = board.changing(who, aid=min(board.figures[who].aid, still_lent))
        return _with_magic(board, tuple(magic))


def _with_magic(board: Board, magic: tuple[Casting, ...]) -> Board:
    """A created wall is one of the map's, so that all that minds walls minds it."""
    old, new = (
        {cell for each in castings if each.terrain == "wall" for cell in each.cells}
        for castings in (board.magic, magic)
    )
    if old != new:
        walls = (board.map.wall_set - (old - new)) | (new - old)
        board = board.but(map=board.map.altered(walls=tuple(sorted(walls))))
    is_drawn = any(each.terrain for each in magic)
    return board.but(magic=magic, map_changed=board.map_changed or is_drawn)


class Appeared(Event[Board], tag="appeared"):
    """Neither its rule nor its facts say whether the being is real."""

    being: Figure
    rule: RuleId = "magic.summoned"

    comes_or_goes: ClassVar = True
    line_facts: ClassVar = fact_paths(figure="being.id", side="being.side", at="being.at")

    def apply(self, board: Board) -> Board:
        return board.adding(self.being)


class Vanished(Event[Board], tag="vanished"):
    """The figure leaves the roster. Its entry stays, for whatever still names it."""

    figure: Id
    rule: RuleId = "magic.summoned"

    comes_or_goes: ClassVar = True

    def apply(self, board: Board) -> Board:
        board = board.changing(self.figure, status="gone", posture="prone", flying=False)
        return board.but(roster=tuple([each for each in board.roster if each != self.figure]))


class MasterSet(Event[Board], tag="master-set"):
    figure: Id
    master: Id
    own_side: str = ""

    def apply(self, board: Board) -> Board:
        return board.changing(self.figure, master=self.master, own_side=self.own_side)


class Unaffected(Event[Board], tag="unaffected"):
    figure: Id
    rule: RuleId


class Attempted(Event[Board], tag="attempted"):
    """The figure sets out to do to `target` what the rule allows: to wake, untie or disbelieve."""

    figure: Id
    target: Id
    rule: RuleId


class Reversed(Event[Board], tag="reversed"):
    """A missile that hit the figure goes back to `other`, or is `lost` between the two."""

    figure: Id
    other: Id
    rule: RuleId
    lost: bool = False


class Scorched(Event[Board], tag="scorched"):
    """Fire burns the figure. If it `stays` there, its DX suffers for the turn."""

    figure: Id
    rule: RuleId
    stays: bool = False

    def apply(self, board: Board) -> Board:
        return board.noting(self.figure, scorched=True) if self.stays else board


class Struck(Event[Board], tag="struck"):
    """A spell is about to harm the figure, with no roll to hit."""

    figure: Id
    rule: RuleId
    spell: str


class DamageRaised(Event[Board], tag="damage-raised"):
    """The figure's missile spell does this `damage`, which is its power, in place of less."""

    figure: Id
    rule: RuleId
    damage: int


class Prolonged(Event[Board], tag="prolonged"):
    """The figure's spell lasts so many `times` as long. It is told as that spell is."""

    figure: Id
    rule: RuleId
    times: int
    audience: tuple[str, ...] = ()

    line_facts: ClassVar = fact_paths("figure", "times")


class Glimpsed(Event[Board], tag="glimpsed"):
    """An invisible figure's place is given away, or is lost again."""

    figure: Id
    shown: bool

    def apply(self, board: Board) -> Board:
        return board.changing(self.figure, glimpsed=self.shown)


class Conjured(Event[Board], tag="conjured"):
    figure: Id
    rule: RuleId
    item: str
    ready: tuple[str, ...]

    line_facts: ClassVar = fact_paths("figure", "item")

    def apply(self, board: Board) -> Board:
        return board.changing(self.figure, ready=self.ready)


class Exploded(Event[Board], tag="exploded"):
    """The item that the figure reached for is destroyed."""

    figure: Id
    rule: RuleId
    item: str
    at: Cell

    def apply(self, board: Board) -> Board:
        ground = list(board.ground)
        ground.remove(Lying(self.item, self.at))
        return board.but(ground=tuple(ground), broken=(*board.broken, self.item))
