"""Which spells are on a figure or a hex, and the numbers that they change."""

from collections.abc import Mapping, Sequence

from ....engine.refusal import Refusal
from ....engine.rolls import Modifier
from ....engine.values import Cell, RuleId
from ....kit.eyes import once
from ..board import Board, Figure
from ..casting import Casting
from ..catalog import STANDARD_SPELLS
from ..spell import NO_TRAIT, Spell, State, Terrain
from ..trait import Trait

FIRE, SHADOW, ROPE, SLIPPERY = "spell.fire", "spell.shadow", "spell.rope", "spell.slippery-floor"


def rule_of(board: Board, name: str) -> RuleId:
    """A scenario's own spell has no rule in the book but that of its kind."""
    if name in STANDARD_SPELLS:
        return f"spell.{name.replace(' ', '-')}"
    kind = board.catalog.spells[name].kind
    return "magic.cast" if kind == "special" else f"magic.{kind}"


def spell_of(board: Board, casting: Casting) -> Spell:
    return board.catalog.spells[casting.spell]


def castings_on(board: Board, figure: Figure) -> Sequence[Casting]:
    """The oldest first."""
    return [each for each in board.magic if each.subject == figure.id] if board.magic else ()


def spells_on(board: Board, figure: Figure) -> list[Spell]:
    return [spell_of(board, each) for each in castings_on(board, figure)]


def in_state(board: Board, figure: Figure, state: State) -> Casting | None:
    """The newest spell that puts it in that state."""
    for each in reversed(board.magic):
        if each.subject == figure.id and spell_of(board, each).state == state:
            return each
    return None


def is_awake(board: Board, figure: Figure) -> bool:
    return figure.conscious and not (board.magic and in_state(board, figure, "asleep"))


def ropes_on(board: Board, figure: Figure) -> list[Casting]:
    return [each for each in castings_on(board, figure) if each.terrain == "rope"]


def ground(board: Board, terrain: Terrain) -> Mapping[Cell, Casting]:
    """The hexes that have that terrain, each with the newest spell that put it there."""

    def work_out() -> dict[Cell, Casting]:
        castings = [each for each in board.magic if each.terrain == terrain]
        return {cell: each for each in castings for cell in each.cells}

    return once(board, terrain, work_out) if board.magic else {}


def underfoot(board: Board, figure: Figure, terrain: Terrain) -> Casting | None:
    """The spell on some hex of a figure that is not in the air."""
    cells = {} if figure.flying else ground(board, terrain)
    return next((cells[each] for each in figure.cells if each in cells), None)


def is_in_shadow(board: Board, figure: Figure) -> bool:
    return figure.at in ground(board, "shadow") and not in_state(board, figure, "seeing")


def trait_now(board: Board, casting: Casting) -> Trait:
    worse = spell_of(board, casting).dx_each_turn * (board.turn - casting.first_turn)
    return casting.trait.but(dx=casting.trait.dx + worse) if worse else casting.trait


def spell_traits(board: Board, figure: Figure) -> list[tuple[RuleId, str, Trait]]:
    replaced = {each.replaces for each in spells_on(board, figure)}
    return [
        (rule_of(board, each.spell), each.spell, trait)
        for each in castings_on(board, figure)
        if each.spell not in replaced and (trait := trait_now(board, each)) != NO_TRAIT
    ]


def terrain_modifiers(board: Board, figure: Figure) -> list[Modifier]:
    """What fire and shadow do to adjDX."""
    found = [board.modifier(f"{FIRE}.dx")] if figure.turn.scorched else []
    if is_in_shadow(board, figure):
        found.append(board.modifier(f"{SHADOW}.inside", "inside"))
    return found


def paced(board: Board, figure: Figure, ma: int) -> int:
    """That MA once it is slowed or quickened. It is rounded down only at the end."""
    whole = 1
    for spell in spells_on(board, figure):
        ma, whole = ma * spell.ma_percent, whole * 100
    return ma // whole


def distances_times(board: Board, figure: Figure) -> int:
    return max([each.distances_times for each in spells_on(board, figure)], default=1)


def flying_ma(board: Board, figure: Figure) -> int:
    if not board.magic:
        return figure.body.flying_ma
    return max([figure.body.flying_ma, *[each.flying_ma for each in spells_on(board, figure)]])


def unsteady_flight(board: Board, figure: Figure, word: str) -> Modifier | None:
    """For one that only a spell keeps in the air. `word` names a number of the Flight spell."""
    if figure.flying and not figure.body.flying_ma:
        return board.modifier(f"spell.flight.{word}")
    return None


def feared_hexes(board: Board, figure: Figure) -> frozenset[Cell]:
    """Those that a real animal will not enter."""
    if not (fire := ground(board, "fire")) or figure.created in ("image", "illusion"):
        return frozenset()
    return frozenset(fire if board.nature_of(figure).kind == "animal" else ())


def rooting(board: Board, figure: Figure) -> Refusal | None:
    if casting := in_state(board, figure, "rooted"):
        return Refusal(rule_of(board, casting.spell), f"{figure.name} is rooted to the spot.")
    return None


def will_not_go(board: Board, before: Figure, after: Figure) -> Refusal | None:
    """Why magic keeps a figure from that place, when the choice is its own."""
    if not board.magic or before.at == after.at:
        return None
    if rooted := rooting(board, before):
        return rooted
    if not after.flying and feared_hexes(board, before) & {*after.cells} - {*before.cells}:
        return Refusal(FIRE, f"{before.name} will not go into the fire.")
    return None
