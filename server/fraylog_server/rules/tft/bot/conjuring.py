"""Where the bot would put a created being, a fire or a wall, or teleport to, and what for."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ....engine.values import Cell
from ....kit.hexes import FAN, STEPS, distance, ring, toward, wall_between, within_one
from ....kit.search import Budget
from ..board import Body, Figure
from ..bodies import body_of
from ..catalog import STANDARD_CREATURES, Creature, dice_and_adds
from ..magic.cast import Cast
from ..magic.hazards import hazards
from ..magic.in_force import FIRE, ground, in_state
from ..movement.paths import explore
from ..movement.surroundings import Surroundings
from ..movement.walker import Walker
from ..sight import hides_sheets
from ..space import gap, nearest_cell, unbarred
from ..spell import Spell
from .guessing import feels_like_bluffing
from .outlook import RANGED, Blow, Outlook

_PLACES_TRIED = 5
_MOST_CREATURES = 24
_FOES_WEIGHED = 3
_BLUFF = 1.5
"""Where it can have either, the bot leans this much now to figments, and now to the real."""
_TURNS_BELIEVED = 2.5
_EACH_FURTHER_BEING = 0.5
_MOST_DETOUR_HEXES = 6
_WAY_WORK = 400
_ESCAPE_HEXES = (9, 6, 3)


class Idea(NamedTuple):
    """What a cast gains if it works. Each of the `ways` is tried until one is legal.

    `dx` is a guess at what its roll adds to adjDX, and `upkeep` all that later turns will cost.
    """

    gain: float
    ways: tuple[Cast, ...]
    cost: int
    upkeep: int = 0
    dx: int = 0
    fatigue: int = 0


def free_places(view: Outlook) -> list[Cell]:
    """Where a being could appear: near the foe, and then near the caster, so as to be between."""
    board, me, foe = view.board, view.me, view.foes[0]
    reach, shunned = min(board.number("magic.creation.hexes"), 6), hazards(board)
    cells = [cell for hexes in range(1, reach + 1) for cell in ring(me.at, hexes)]
    aim = nearest_cell(foe, me)
    cells.sort(key=lambda cell: (distance(cell, aim), distance(cell, me.at)))
    found = []
    for cell in cells:
        is_free = cell not in shunned and cell not in board.occupants and _is_floor(view, cell)
        if is_free and not wall_between(board.map, me.at, cell):
            found.append(cell)
            if len(found) == _PLACES_TRIED:
                break
    if found and board.map.shut_edges and not _has_a_way_to_fight(view, found[0]):
        return []
    # The hexes beside the caster can be seen when no others can.
    return found + [c for c in within_one(me.at)[1:] if c not in found and c not in shunned][:2]


def _has_a_way_to_fight(view: Outlook, at: Cell) -> bool:
    """Behind friends who fill a passage, a being would only stand and wait."""
    board, me = view.board, view.me
    scout = Figure("", "", me.side, at, me.facing, me.st, me.dx, Body())
    goals = {c for f in view.foes for at in f.cells for c in unbarred(board, f, within_one(at))}
    most = distance(at, view.foes[0].at) + _MOST_DETOUR_HEXES
    ways = explore(
        Surroundings(Walker(board, scout, careful=True)),
        most,
        budget := Budget(_WAY_WORK),
        will_do=lambda stop: True,
        estimate=partial(distance, view.foes[0].at),
    )
    return any(way.state.at in goals for way in ways) or budget.spent


def beings(view: Outlook, name: str, turns: float, places: list[Cell]) -> Iterator[Idea]:
    board, me, spell = view.board, view.me, view.board.catalog.spells[name]
    kinds = [spell.creature] if spell.creature else _likenesses(view, spell)
    if not kinds or not places:
        return
    gain, kind = max([(_worth(view, spell, each, turns, places[0]), each) for each in kinds])
    gain *= _EACH_FURTHER_BEING ** sum([bool(each.created) for each in view.friends])
    if hides_sheets(board) and (spell.makes != "summoned") == feels_like_bluffing(board, me):
        gain *= _BLUFF
    cast, foe = Cast(name, creature=None if spell.creature else kind), view.foes[0]
    ways = [cast.but(at=at, facing=toward(at, foe.at, me.facing)) for at in places]
    if body_of(board.catalog, board.catalog.creatures[kind]).shape:
        ways += [cast.but(at=at) for at in places]
    yield Idea(gain, tuple(ways), spell.cost, spell.upkeep * round(turns - 1))


def _likenesses(view: Outlook, spell: Spell) -> list[str]:
    """Where it may be doubted, a figment is of something that the caster could have summoned."""
    catalog = view.board.catalog
    real = [catalog.spells[name].creature for name in view.me.spells]
    known = [n for n in catalog.creatures if n in STANDARD_CREATURES or not view.board.secrets]
    for names in (real if hides_sheets(view.board) else [], known[:_MOST_CREATURES]):
        bodies = {n: body_of(catalog, catalog.creatures[n]) for n in names if n}
        if fit := [n for n, body in bodies.items() if body.size[0] <= spell.hexes * body.size[1]]:
            return fit
    return []


def _worth(view: Outlook, spell: Spell, kind: str, turns: float, at: Cell) -> float:
    """It strikes from the next turn, and takes blows that were meant for others."""
    board, foe, creature = view.board, view.foes[0], view.board.catalog.creatures[kind]
    doubters = [f for f in view.foes if not f.created and board.nature_of(f).kind != "animal"]
    if spell.makes != "summoned" and doubters:
        turns = min(turns, _TURNS_BELIEVED + hides_sheets(board))
    hexes = distance(at, nearest_cell(foe, view.me))
    fighting_turns = max(0.0, turns - 1 - (hexes - 1) // max(1, creature.ma) / 2)
    drawn = sum([view.offence(each) for each in view.foes[:2]]) / 2
    if spell.makes == "image":
        return drawn * (1 if hides_sheets(board) else 0.5)
    blow = Blow("melee", *dice_and_adds(_damage_of(view, creature)), creature.dx)
    spared = min(drawn * fighting_turns, (creature.st + 2 * creature.stops) / 2)
    return view.harm(blow, foe) * fighting_turns + spared


def _damage_of(view: Outlook, creature: Creature) -> str:
    weapons = view.board.catalog.weapons
    held = [weapons[item].damage for item in creature.ready if item in weapons]
    return held[0] if held else creature.damage or "1"


def terrain(view: Outlook, name: str) -> Iterator[Idea]:
    board, me, spell = view.board, view.me, view.board.catalog.spells[name]
    assert spell.terrain
    there = ground(board, spell.terrain)
    for foe in view.foes[:_FOES_WEIGHED]:
        at = nearest_cell(foe, me)
        if spell.terrain == "wall":
            at = min(within_one(me.at)[1:], key=lambda cell: distance(cell, foe.at))
        hexes = distance(me.at, at)
        is_too_far = spell.kind == "creation" and hexes > board.number("magic.creation.hexes")
        if at in there or is_too_far or wall_between(board.map, me.at, at):
            continue
        if spell.radius:
            cast = Cast(name, at=at)
            caught = [f for f in (me, *view.friends, *view.foes) if _is_within(f, at, spell.radius)]
        else:
            cells = _cells_round(view, spell, at)
            cast = Cast(name, at=at, cells=cells)
            caught = [f for f in (me, *view.friends, *view.foes) if {*cells} & {*f.cells}]
        if spell.terrain == "wall":
            gain = 0 if there else _worth_of_a_wall(view, foe, len(cast.cells or ()))
        elif any(each.id == me.id for each in caught):
            continue
        else:
            gain = -sum([view.sign(each) * _harm_underfoot(view, spell, each) for each in caught])
        dx = hexes * board.number("magic.thrown.per_hex") * (spell.kind == "thrown")
        yield Idea(gain, (cast,), spell.cost, spell.upkeep, dx)


def _is_within(figure: Figure, at: Cell, hexes: int) -> bool:
    return any(distance(cell, at) <= hexes for cell in figure.cells)


def _is_floor(view: Outlook, cell: Cell) -> bool:
    return view.board.map.has(cell) and cell not in view.board.map.wall_set


def _cells_round(view: Outlook, spell: Spell, at: Cell) -> tuple[Cell, ...]:
    """Those with enemies first, and then those on their way here; never a friend's."""
    board, me = view.board, view.me

    def will_do(cell: Cell) -> bool:
        there = board.occupants.get(cell, ())
        is_kept_clear = any(f.side == me.side or spell.terrain == "wall" for f in there)
        return _is_floor(view, cell) and not (is_kept_clear or board.map.is_shut(at, cell))

    near = list(filter(will_do, within_one(at)[1:]))
    near.sort(key=lambda cell: (cell not in board.occupants, distance(cell, me.at)))
    return (at, *near[: spell.hexes - 1])


def _harm_underfoot(view: Outlook, spell: Spell, figure: Figure) -> float:
    board, is_stuck = view.board, not figure.active or in_state(view.board, figure, "rooted")
    if spell.terrain == "shadow":
        blinded = view.offence(figure, board.number("spell.shadow.inside"))
        return (view.offence(figure) - blinded) * (0.2 if figure.turn.acted else 0.7)
    if figure.flying:
        return 0
    if spell.terrain == "slippery":
        falls = figure.standing * (1 - view.chance(view.blow(figure).needs))
        return 3 * falls * view.offence(figure)
    at_once, later = (board.number(f"{FIRE}.{word}") for word in ("appears", "ending"))
    staying = 2 if is_stuck else 0.3
    return view.wounding(figure, 0, at_once) + staying * view.wounding(figure, 0, later)


def _worth_of_a_wall(view: Outlook, foe: Figure, hexes: int) -> float:
    """It is cover from an archer, but one who charges soon goes round."""
    if gap(view.me, foe) <= 1:
        return 0
    harm = view.harm(view.blow(foe), view.me) * view.nearness(foe, view.me)
    return harm * (0.8 if view.blow(foe).means in RANGED else 0.2 * min(hexes, 4))


def escapes(view: Outlook, name: str) -> Iterator[Idea]:
    """A teleport away from blows, to where the caster can still see its enemy."""
    board, me, spell = view.board, view.me, view.board.catalog.spells[name]
    if gap(me, foe := view.foes[0]) > 1 or view.blow(me).means == "melee":
        return
    for hexes in _ESCAPE_HEXES:
        away = [STEPS[each] for each in FAN[toward(foe.at, me.at, me.facing)]]
        places = [(me.at[0] + q * hexes, me.at[1] + r * hexes) for q, r in away]
        room = {at: min([gap(me.but(at=at), each) for each in view.foes]) for at in places}
        places = [at for at in places if room[at] > 2 and at not in hazards(board)]
        places = [at for at in places if _is_floor(view, at)]
        places = [at for at in places if not wall_between(board.map, at, foe.at)]
        if places := sorted(places, key=lambda at: -room[at])[:2]:
            is_beyond_a_charge = room[places[0]] > 1 + foe.body.ma // 2
            gain = view.peril(me, by=("melee",)) * (1.5 if is_beyond_a_charge else 0.5)
            ways = [Cast(name, at=at, facing=toward(at, foe.at, me.facing)) for at in places]
            yield Idea(gain, tuple(ways), spell.cost * -(-hexes // spell.hexes))
