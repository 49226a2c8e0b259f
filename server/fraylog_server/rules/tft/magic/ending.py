"""How spells end or come to light, and what goes with them."""

from collections.abc import Collection

from ....engine.play import Play
from ....engine.values import Cell, Id, RuleId
from ....kit.tool_events import SideChanged
from ..board import Board
from ..casting import Casting
from ..events.grappling import HoldEnded
from ..events.magic import Ending, MasterSet, SpellChanged, SpellEnded, Vanished
from ..events.movement import FlightChanged
from .in_force import castings_on, flying_ma, is_awake, rule_of, spell_of


def end_spell(play: Play[Board], casting: Casting, how: Ending, rule: RuleId = "") -> None:
    """It may have ended already, with another."""
    board = play.board
    if casting not in board.magic:
        return
    play.emit(SpellEnded(casting, rule or rule_of(board, casting.spell), how))
    subject = board.figures.get(casting.subject)
    if not subject or subject.status == "gone":
        return
    if spell_of(board, casting).makes:
        _vanish(play, subject.id)
    elif spell_of(board, casting).controls:
        made = creating_spell(board, subject.id)
        change_master(play, subject.id, subject.own_side, made.caster if made else "")
    if play.board.figures[subject.id].flying and not flying_ma(play.board, subject):
        play.emit(FlightChanged(subject.id, "spell.flight", flying=False))


def creating_spell(board: Board, who: Id) -> Casting | None:
    castings = castings_on(board, board.figures[who])
    return next((each for each in castings if spell_of(board, each).makes), None)


def unmake(play: Play[Board], who: Id, rule: RuleId, how: Ending = "broken") -> None:
    """End the spell that created a being."""
    if casting := creating_spell(play.board, who):
        end_spell(play, casting, how, rule)


def _vanish(play: Play[Board], who: Id) -> None:
    for hold in play.board.holds:
        if who in (hold.by, hold.on):
            play.emit(HoldEnded(hold, "grapple.hold", "lost"))
    for casting in castings_on(play.board, play.board.figures[who]):
        play.emit(SpellEnded(casting, "magic.summoned", "lapsed"))
    play.emit(Vanished(who))


def vanish_images(play: Play[Board], *touching: Id) -> bool:
    """Any of these figures that is an image vanishes. Returns whether one did."""
    if not play.board.magic:
        return False
    images = [who for who in touching if play.board.figures[who].created == "image"]
    for who in images:
        unmake(play, who, "magic.image")
    return bool(images)


def change_master(play: Play[Board], who: Id, side: str, master: Id, own_side: str = "") -> None:
    """Friends do not hold each other."""
    play.emit(SideChanged(who, side, "magic.control"))
    play.emit(MasterSet(who, master, own_side))
    figures = play.board.figures
    for hold in play.board.holds:
        if figures[hold.by].side == figures[hold.on].side:
            play.emit(HoldEnded(hold, "magic.control", "lost"))


def lose_hexes(play: Play[Board], casting: Casting, cells: Collection[Cell], rule: RuleId) -> None:
    left = tuple([each for each in casting.cells if each not in cells])
    if not left:
        end_spell(play, casting, "broken", rule)
    elif left != casting.cells:
        play.emit(SpellChanged(casting.but(cells=left), rule, casting, "shrunk"))


def bring_to_light(play: Play[Board], casting: Casting) -> Casting:
    """A secret spell is about to have an effect. Returns it as it then is."""
    if casting.keepers and casting in play.board.magic:
        play.emit(SpellChanged(casting.but(keepers=()), "magic.secret", casting, "shown"))
    return casting.but(keepers=())


def end_lapsed_spells(play: Play[Board]) -> None:
    """Those that have lost their subject or caster, and the figments of a caster that is out."""
    for casting in play.board.magic:
        board = play.board
        caster, subject = board.figures.get(casting.caster), board.figures.get(casting.subject)
        if casting.subject and (not subject or subject.status == "dead"):
            end_spell(play, casting, "lapsed")
        elif not caster or (is_figment(board, casting) and not is_awake(board, caster)):
            end_spell(play, casting, "lapsed", "magic.renew")


def is_figment(board: Board, casting: Casting) -> bool:
    """Whether it makes an image or an illusion."""
    return spell_of(board, casting).makes in ("image", "illusion")
