"""Paying for spells, keeping them up or dismissing them, and what the end of a turn does."""

from typing import ClassVar, Self

from ....engine.odds import Caution, Forecast
from ....engine.play import Play
from ....engine.reading import FigureId
from ....engine.refusal import Refusal
from ....engine.values import Id, RuleId
from ....kit.hexes import cell_name
from ..actions import ACTION, MOVEMENT, RENEWAL, Enumerated, Plain
from ..board import Board, Figure
from ..casting import Casting
from ..combat.injury import review
from ..events.magic import Paid, Renewed
from ..space import figures_in
from ..spell import SpellName, spell_title
from .damage import harm
from .ending import bring_to_light, end_spell, is_figment
from .in_force import is_awake, rule_of, spell_of

RENEW = "magic.renew"


def means_of(caster: Figure) -> int:
    """The most that it can pay."""
    return caster.mana + max(0, caster.current_st)


def st_after(caster: Figure, cost: int) -> int:
    return caster.current_st - max(0, cost - caster.mana)


def pay(play: Play[Board], who: Id, spell: str, cost: int, rule: RuleId = "") -> None:
    """It cites the spell's own rule, which states its cost, unless another sets this one."""
    caster = play.board.figures[who]
    if cost := min(cost, means_of(caster)):
        mana = min(caster.mana, cost)
        rule = rule or rule_of(play.board, spell)
        play.emit(Paid(who, rule, spell, mana, cost - mana, st_after(caster, cost)))


def kept_up(board: Board, caster: Figure) -> list[list[Casting]]:
    """Its spells that have an upkeep, the oldest first, each with all its castings."""
    found: dict[tuple[int, str], list[Casting]] = {}
    for each in board.magic:
        if each.caster == caster.id and spell_of(board, each).upkeep:
            found.setdefault((each.first_turn, each.spell), []).append(each)
    return list(found.values())


def next_to_renew(board: Board) -> Figure | None:
    """A secret spell that costs nothing counts too, or the records would tell it from the rest."""
    casters = {
        each.caster
        for each in board.magic
        if each.first_turn < board.turn and (each.keepers or spell_of(board, each).upkeep)
    }
    due = (each for each in board.everyone() if each.id in casters and not each.turn.renewed)
    return next((each for each in due if is_awake(board, each)), None)


def _kept_and_lost(board: Board, caster: Figure) -> tuple[list[Casting], list[Casting]]:
    """One casting of each spell that it pays for, and all those that it cannot."""
    kept, lost, total = [], [], 0
    for castings in kept_up(board, caster):
        cost = spell_of(board, castings[0]).upkeep
        if st_after(caster, total + cost) > 0:
            kept.append(castings[0])
            total += cost
        else:
            lost += castings
    return kept, lost


def renew(play: Play[Board], who: Id) -> None:
    kept, lost = _kept_and_lost(play.board, play.board.figures[who])
    play.emit(Renewed(who))
    for each in kept:
        pay(play, who, each.spell, spell_of(play.board, each).upkeep, RENEW)
    for each in lost:
        end_spell(play, each, "unpaid", RENEW)
    review(play)


class Renew(Plain):
    kind: ClassVar = "renew"
    title: ClassVar = "Keep up the spells"
    decisions: ClassVar = (RENEWAL,)

    def resolve(self, play: Play[Board], who: Id) -> None:
        renew(play, who)

    def forecast(self, board: Board, who: Id) -> Forecast:
        me = board.figures[who]
        kept, lost = _kept_and_lost(board, me)
        cost = sum([spell_of(board, each).upkeep for each in kept])
        texts = [f"It costs {cost}, which leaves {me.name} at ST {st_after(me, cost)}."]
        texts += [f"{spell_title(each.spell)} cannot be paid for, and ends." for each in lost]
        return Forecast(cautions=tuple([Caution(RENEW, text) for text in dict.fromkeys(texts)]))


class Dismiss(Enumerated):
    """It is free, and ends every spell of the caster that the arguments, where given, describe."""

    kind: ClassVar = "dismiss"
    title: ClassVar = "Dismiss a spell"
    decisions: ClassVar = (RENEWAL, MOVEMENT, ACTION)

    spell: SpellName | None = None
    target: FigureId | None = None

    def _castings(self, board: Board, who: Id) -> list[Casting]:
        return [
            each
            for each in board.magic
            if each.caster == who
            and (spell_of(board, each).upkeep or is_figment(board, each))
            and self.spell in (None, each.spell)
            and self.target in (None, each.subject)
        ]

    def check(self, state: Board, who: Id) -> None:
        if not self._castings(state, who):
            name = state.figures[who].name
            raise Refusal(RENEW, f"{name} is keeping up no such spell, image or illusion.")

    def resolve(self, play: Play[Board], who: Id) -> None:
        for each in self._castings(play.board, who):
            end_spell(play, each, "dismissed", RENEW)

    def label(self, board: Board, who: Id) -> str:
        casting = self._castings(board, who)[0]
        text = f"Dismiss {spell_title(casting.spell)}"
        if self.target:
            return f"{text} ({board.figures[self.target].name})"
        return f"{text} at {cell_name(casting.cells[0])}" if casting.cells else text

    @classmethod
    def candidates(cls, board: Board, who: Id) -> list[Self]:
        castings = cls()._castings(board, who) if board.magic else ()
        return [
            cls(each.spell, each.subject if each.subject in board.figures else None)
            for each in castings
        ]


def end_the_turn(play: Play[Board]) -> None:
    for casting in play.board.magic:
        if casting in play.board.magic and spell_of(play.board, casting).aura:
            _shock(play, casting)
    for casting in play.board.magic:
        board = play.board
        if casting.last_turn is not None and casting.last_turn <= board.turn:
            end_spell(play, casting, "ran-out", "magic.duration")
        elif spell_of(board, casting).upkeep and not is_awake(board, board.figures[casting.caster]):
            end_spell(play, casting, "lapsed", RENEW)


def _shock(play: Play[Board], casting: Casting) -> None:
    board = play.board
    if not (subject := board.figures.get(casting.subject)):
        return
    others = [each for each in figures_in(board, subject.cells) if each.id != subject.id]
    for other in sorted(others, key=lambda each: board.places[each.id]):
        if play.board.figures[other.id].status not in ("dead", "gone"):
            bring_to_light(play, casting)
            harm(play, casting.caster, other.id, casting.spell, spell_of(board, casting).aura)
