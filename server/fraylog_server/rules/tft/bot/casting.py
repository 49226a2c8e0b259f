"""The spell that the bot would cast: it guesses at them all, and works out only the best few."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count
from math import inf

from ....engine.odds import Forecast
from ....engine.refusal import Refusal
from ....kit.hexes import distance, forwardness, wall_between
from ..board import Board, Figure
from ..catalog import dice_and_adds
from ..combat.hands import is_every_arm_held
from ..combat.weapons import ready_weapons
from ..magic.aiming import Aim, is_aimed_at_a_figure, is_sheet_withheld
from ..magic.cast import Cast
from ..magic.casting_roll import cast_forecast, checked_aim, known_cost
from ..magic.deeds import removable
from ..magic.in_force import in_state, spell_of
from ..magic.upkeep import means_of
from ..space import figures_in, gap, in_hth, nearest_cell
from ..spell import Spell
from ..stats import adj_dx, iq
from .conjuring import Idea, beings, escapes, free_places, terrain
from .guessing import presumed
from .outlook import Blow, Outlook
from .spell_worth import HORIZON_TURNS, gain_a_turn, turns_of, worth_on
from .spending import price, upkeep_of
from .worth import odds, odds_of

_MOST_WORKED_OUT = 6
_MOST_WAYS_CHECKED = 24
_MOST_POWERS = 4
_MOST_FRIENDS_CAUGHT = 6
_LEAST_WORTH = 0.25
_WORTH_A_TURN_LATER = 0.6
_REGARD_FOR_FRIENDS = 1.5
_HITS_FOR_A_STRAY = 6
_ST_KEPT_FROM_UPKEEP = 2


def best_cast(board: Board, me: Figure) -> tuple[float, Cast] | None:
    """With what it is worth beyond its price, supposing that the caster has its action."""
    if not me.spells or board.exploring:
        return None
    if is_every_arm_held(board, me) or must_empty_hands(board, me):
        return None
    view = Outlook(board, me)
    if not view.foes:
        return None
    dx = adj_dx(board, me)
    hopes = [(_net(view, e, view.chance(dx + e.dx)), e) for e in _ideas(view) if e.gain > 0]
    hopes.sort(key=lambda each: -each[0])
    best, found, checks = _LEAST_WORTH, None, count()
    for hope, idea in hopes[:_MOST_WORKED_OUT]:
        if hope <= best:
            break
        aims = (_aim(board, me, way) for way in idea.ways if next(checks) < _MOST_WAYS_CHECKED)
        if (aim := next(filter(None, aims), None)) and (worth := _worth(view, idea, aim)) > best:
            best, found = worth, next(way for way in idea.ways if way is aim.given)
    return (best, found) if found else None


def gain_by_emptying_hands(board: Board, me: Figure) -> float:
    """What its best spell would be worth a turn later, if that is more than its weapon is now."""
    freed = me.but(ready=())
    if not (must_empty_hands(board, me) and (found := best_cast(board.with_figure(freed), freed))):
        return 0
    worth = _WORTH_A_TURN_LATER * found[0]
    return worth if worth > Outlook(board, me).offence(me) else 0


def must_empty_hands(board: Board, me: Figure) -> bool:
    return any(item not in board.catalog.staffs for item in me.in_hand)


def _aim(board: Board, me: Figure, cast: Cast) -> Aim | None:
    try:
        return checked_aim(board, me, cast)
    except Refusal:
        return None


def _net(view: Outlook, idea: Idea, chance: float) -> float:
    """A fumble costs the whole, so a spell that the caster could not bear in full is never cast."""
    board, me = view.board, view.me
    whole = price(board, me, idea.cost + idea.upkeep, fatigue=idea.fatigue)
    if whole == inf:
        return -1
    # What its other spells will soon cost makes this one's ST the dearer.
    owed = min(2 * upkeep_of(board, me), means_of(me) - idea.cost - idea.upkeep - idea.fatigue - 1)
    if owed > 0:
        later = price(board, me, owed + idea.cost + idea.upkeep, fatigue=idea.fatigue)
        whole = max(whole, later - price(board, me, owed))
    is_missile = board.catalog.spells[idea.ways[0].spell].kind == "missile"
    failed = idea.cost if is_missile else min(idea.cost, board.number("magic.cost.failure"))
    return chance * (idea.gain - whole) - (1 - chance) * price(board, me, failed)


def _worth(view: Outlook, idea: Idea, aim: Aim) -> float:
    board, spell = view.board, aim.spell
    cost = known_cost(board, aim)
    if spell.strong_cost is not None and is_sheet_withheld(board, aim):
        worst = max(cost, spell.strong_cost * aim.given.power)
        if price(board, view.me, worst) == inf:
            return 0
    forecast = cast_forecast(board, aim)
    worth = _net(view, idea._replace(cost=cost), odds(forecast))
    return worth - _risk_to_others(view, aim, forecast, idea) if spell.kind == "missile" else worth


def _risk_to_others(view: Outlook, aim: Aim, forecast: Forecast, idea: Idea) -> float:
    """From a missile that strays, or goes into a huddle; and to the caster, if it may come back."""
    board, me, risk = view.board, view.me, 0.0
    passed = [each.cell for each in forecast.cautions if each.rule == "attack.line" and each.cell]
    huddle = [each for each in figures_in(board, [aim.at]) if each.conscious and each.id != me.id]
    friends = [each for each in figures_in(board, passed) if each.side == me.side]
    if any(in_state(board, each, "reversing") for each in (aim.target, *huddle, *friends)):
        return inf
    for cell, roll in zip(passed, forecast.rolls, strict=False):
        if any(cell in each.cells for each in friends):
            risk += (1 - odds_of(roll)) * _HITS_FOR_A_STRAY * aim.given.power / 2
    if gap(me, aim.target) and (mine := sum([each.side == me.side for each in huddle])):
        risk += odds(forecast) * mine / len(huddle) * (1 + _REGARD_FOR_FRIENDS) * idea.gain
    return risk


def _ideas(view: Outlook) -> Iterator[Idea]:
    board, me = view.board, view.me
    wits, means, kept_up = iq(board, me), means_of(me), upkeep_of(board, me)
    reached = [each for each in (me, *view.foes, *view.friends) if _can_reach(board, me, each)]
    places = cache(lambda: [] if in_hth(board, me) else free_places(view))
    for name in me.spells:
        spell = board.catalog.spells[name]
        if spell.iq > wits or spell.cost >= means:
            continue
        turns = turns_of(spell)
        if spell.upkeep:
            spare = max(0, means - spell.cost - _ST_KEPT_FROM_UPKEEP)
            turns = min(turns, 1 + spare // (spell.upkeep + kept_up))
            if turns < 2:
                continue
        if spell.makes:
            yield from beings(view, name, turns, places())
        elif spell.covers_ground:
            yield from terrain(view, name)
        elif spell.does == "teleport":
            yield from escapes(view, name)
        elif spell.kind == "special" and spell.gives:
            yield from _weapon(view, name)
        else:
            yield from _on_figures(view, name, turns, reached)


def _can_reach(board: Board, me: Figure, other: Figure) -> bool:
    if (hexes := gap(me, other)) == 0:
        return True
    cell = nearest_cell(other, me)
    is_ahead = hexes == 1 or forwardness(me.at, me.facing, cell) >= 0
    return is_ahead and not in_hth(board, me) and not wall_between(board.map, me.at, cell)


def _on_figures(
    view: Outlook, name: str, turns: float, reached: Sequence[Figure]
) -> Iterator[Idea]:
    board, me, spell = view.board, view.me, view.board.catalog.spells[name]
    upkeep = spell.upkeep * round(turns - 1)
    for target in [me] if spell.kind == "special" else reached:
        if not _is_worth_a_thought(view, spell, target):
            continue
        cast, dx = _cast_at(view, name, target), _roll_guessed(view, spell, target)
        if spell.does == "remove":
            yield from _removals(view, cast, target, dx)
            continue
        lasting = min(turns, turns_of(spell, target))
        each_point = spell.cost
        if spell.strong_cost is not None and spell.is_strong(target.st):
            each_point = spell.strong_cost
        fatigue = (
            target.current_st - board.number("injury.out.dead_at") if spell.does == "death" else 0
        )
        caught = _caught(view, spell, target) if spell.radius and not cast.target else [target]
        for power in range(1, min(spell.most_power, _MOST_POWERS) + 1):
            gains = [worth_on(view, name, each, power, lasting) for each in caught]
            if (gain := sum([g if g > 0 else g * _REGARD_FOR_FRIENDS for g in gains])) <= 0:
                break
            yield Idea(gain, (cast.but(power=power),), each_point * power, upkeep, dx, fatigue)


def _is_worth_a_thought(view: Outlook, spell: Spell, target: Figure) -> bool:
    """It risks nothing on itself, and spends nothing on its own creations, real or not."""
    if view.sign(target) < 0 or (spell.kind == "special" and spell.radius):
        return True
    is_harmful = spell.damage or spell.does == "death" or spell.state in ("asleep", "frozen")
    return not (target.created or is_harmful or spell.kind == "missile")


def _cast_at(view: Outlook, name: str, target: Figure) -> Cast:
    spell = view.board.catalog.spells[name]
    if spell.kind == "special":
        return Cast(name)
    is_too_strong_for_a_crowd = spell.under_st and target.st >= spell.under_st
    if not is_aimed_at_a_figure(spell) or (spell.radius and not is_too_strong_for_a_crowd):
        return Cast(name, at=nearest_cell(target, view.me))
    weapons = ready_weapons(view.board, target) if spell.does in ("drop", "break") else []
    cast = Cast(name, target.id, item=next(iter(weapons), None))
    return cast.but(stat="dx") if spell.does == "aid" else cast


def _roll_guessed(view: Outlook, spell: Spell, target: Figure) -> int:
    per_hex = view.board.number("magic.thrown.per_hex") * (spell.kind == "thrown")
    return 0 if target.id == view.me.id else per_hex * gap(view.me, target) + view.veil(target)


def _caught(view: Outlook, spell: Spell, target: Figure) -> list[Figure]:
    """Whom a spell with a radius takes in; nobody, if that is too many friends to weigh."""
    board, me = view.board, view.me
    centers = me.cells if spell.kind == "special" else (nearest_cell(target, me),)

    def is_caught(figure: Figure) -> bool:
        pairs = ((at, cell) for at in centers for cell in figure.cells)
        near = (pair for pair in pairs if distance(*pair) <= spell.radius)
        return any(a == b or not wall_between(board.map, a, b) for a, b in near)

    friends = [f for f in board.everyone() if f.side == me.side and f.conscious and f.id != me.id]
    if len(friends := list(filter(is_caught, friends))) > _MOST_FRIENDS_CAUGHT:
        return []
    foes = [f for f in view.foes if not spell.under_st or f.st < spell.under_st]
    return [*friends, *filter(is_caught, foes)]


def _removals(view: Outlook, cast: Cast, target: Figure, dx: int) -> Iterator[Idea]:
    """Each spell on the figure is weighed as if it were yet to be cast."""
    board, cost = view.board, view.board.catalog.spells[cast.spell].cost
    for casting in removable(board, target)[-2:]:
        spell = spell_of(board, casting)
        if casting.caster == view.me.id:
            continue
        if spell.state in ("asleep", "frozen"):
            gain = view.sign(target) * view.stake(target)
        elif spell.controls:
            gain = view.stake(target) * (target.own_side == view.me.side)
        else:
            bare = board.but(magic=tuple([each for each in board.magic if each != casting]))
            left = casting.last_turn - board.turn if casting.last_turn else HORIZON_TURNS / 2
            a_turn = gain_a_turn(
                Outlook(bare, view.me), spell, presumed(bare, board.figures[target.id])
            )
            gain = -view.sign(target) * a_turn * min(left, HORIZON_TURNS)
        yield Idea(gain, (cast.but(ends=casting.spell),), cost, 0, dx)


def _weapon(view: Outlook, name: str) -> Iterator[Idea]:
    """For a caster that has none, and an enemy upon it."""
    board, me, foe, spell = view.board, view.me, view.foes[0], view.board.catalog.spells[name]
    weapon = board.catalog.weapons.get(spell.gives or "")
    if weapon and not me.in_hand and gap(me, foe) <= 2:
        dx = adj_dx(board, me)
        armed = view.harm(Blow("melee", *dice_and_adds(weapon.damage), dx), foe)
        unarmed = view.harm(Blow("melee", *board.catalog.bare_hand_dice(me.st), dx), foe)
        yield Idea((armed - unarmed) * HORIZON_TURNS, (Cast(name),), spell.cost)
