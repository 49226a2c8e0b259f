"""A cast from first to last: its check, its roll, its odds, and what follows from the roll."""

from ....engine.odds import Caution, Forecast
from ....engine.play import Play
from ....engine.refusal import Refusal
from ....engine.rolls import Modifier, Roll, Rolled, present
from ....engine.values import Cell
from ....kit.hexes import distance, ring
from ..board import Board, Figure
from ..checks import dx_check, goes_down
from ..combat.hands import with_item
from ..combat.hitting import breaks_weapon, drops_weapon, multiplier_of
from ..combat.injury import fall
from ..combat.obscurity import obscurity, with_sight_replaced
from ..events.magic import CastBegan
from ..events.movement import FellShort
from ..sight import SIGHT, hides_sheets
from ..space import in_hth
from .aiming import (
    CAST,
    Aim,
    CastArguments,
    aim_of,
    check_caster,
    is_in_area,
    is_sheet_withheld,
    subjects,
)
from .creating import filled_hexes, new_being
from .damage import damage_roll
from .deeds import DEEDS
from .in_force import rule_of, unsteady_flight
from .missiles import loose, missile_spell_forecast
from .taking_hold import CONTROL, cost_of, resistance, take_effect
from .upkeep import means_of, pay, st_after

COST = "magic.cost"


def checked_aim(board: Board, me: Figure, given: CastArguments) -> Aim:
    """Or a `Refusal`."""
    spell = check_caster(board, me, given.spell)
    aim = aim_of(board, me, given, spell)
    if spell.makes:
        being = new_being(board, aim)
        aim = aim.but(placed=being, area=being.cells)
    elif spell.covers_ground:
        aim = aim.but(area=_area(board, aim) if spell.radius else filled_hexes(board, aim))
    if spell.controls and not aim.spreads and aim.target.side == me.side:
        raise Refusal(CONTROL, f"{aim.target.name} is on {me.name}'s side already.")
    if spell.gives and spell.kind == "special" and not with_item(board, me, spell.gives):
        raise Refusal(rule_of(board, aim.name), f"{me.name} has no hand free for a {spell.gives}.")
    aim = DEEDS[spell.does].checked(board, aim)
    if (cost := known_cost(board, aim)) > means_of(me):
        message = f"{aim.title} costs {cost}, and {me.name} can pay only {means_of(me)}."
        raise Refusal(COST, message)
    return aim


def known_cost(board: Board, aim: Aim) -> int:
    return cost_of(aim, None if aim.spreads or is_sheet_withheld(board, aim) else aim.target)


def _area(board: Board, aim: Aim) -> tuple[Cell, ...]:
    centers = aim.caster.cells if aim.spell.kind == "special" else (aim.at,)
    reach = min(aim.spell.radius, board.map.span)
    near = {*centers, *[c for at in centers for n in range(1, reach + 1) for c in ring(at, n)]}
    from_the_center = sorted(near, key=lambda cell: (distance(aim.at, cell), cell))
    return tuple([c for c in from_the_center if board.map.has(c) and is_in_area(board, aim, c)])


def _hindrances(board: Board, aim: Aim) -> tuple[Modifier, ...]:
    me, spell = aim.caster, aim.spell
    stops = board.catalog.armor[me.armor].stops if me.armor and not me.silver else None
    in_iron = stops is not None and stops >= board.number(f"{CAST}.armor_stops")
    is_on_others = aim.target.id != me.id and not (spell.makes or spell.covers_ground)
    return present(
        board.modifier(f"{CAST}.hth", "hth") if in_hth(board, me) else None,
        board.modifier(f"{CAST}.armor", "armor") if in_iron else None,
        unsteady_flight(board, me, "spell") if is_on_others else None,
    )


def _roll(board: Board, aim: Aim) -> Roll:
    """For any but a missile spell."""
    me, spell, target = aim.caster, aim.spell, aim.target
    modifiers = [*_hindrances(board, aim)]
    if spell.kind == "thrown":
        hexes = min(distance(cell, aim.at) for cell in me.cells)
        modifiers.append(board.modifier("magic.thrown.per_hex", times=hexes))
    if target.id == me.id or (spell.kind == "creation" and (spell.makes or spell.covers_ground)):
        return dx_check(board, me, CAST, *modifiers)
    roll = dx_check(board, me, CAST, *modifiers, *obscurity(board, me, target))
    return with_sight_replaced(board, me, target, roll)


def cast(play: Play[Board], aim: Aim) -> None:
    board, spell, who = play.board, aim.spell, aim.caster.id
    is_hostile = aim.target.side != aim.caster.side and not (spell.makes or spell.covers_ground)
    (SIGHT.give_away if is_hostile or spell.damage else SIGHT.come_out)(play, who)
    play.emit(_announcement(board, aim))
    if spell.kind == "missile":
        failed = loose(play, aim, _hindrances(board, aim))
    elif (rolled := play.roll(_roll(board, aim))).success:
        take_effect(play, aim, multiplier_of(board, rolled))
        return
    else:
        _fail(play, aim, failed := rolled)
    if failed and breaks_weapon(board, failed):
        fall(play, who, COST)


def _fail(play: Play[Board], aim: Aim, rolled: Rolled) -> None:
    board, who = play.board, aim.caster.id
    whole = cost_of(aim, None if aim.spreads else aim.target)
    is_fumble = drops_weapon(board, rolled) or breaks_weapon(board, rolled)
    play.emit(FellShort(who, CAST))
    cost = whole if is_fumble else min(whole, board.number(f"{COST}.failure"))
    pay(play, who, aim.name, cost, COST)


def _announcement(board: Board, aim: Aim) -> CastBegan:
    spell, who = aim.spell, aim.caster.id
    power = aim.given.power if aim.given.power > 1 else None
    event = CastBegan(who, rule_of(board, aim.name), aim.name, spell.kind, power=power)
    if hides_sheets(board) and (spell.secret or spell.kind == "creation"):
        return event.but(rule="magic.secret", veiled=True)
    if spell.kind == "special":
        return event
    return event.but(at=aim.at) if aim.is_at_a_hex else event.but(target=aim.target.id)


def cast_forecast(board: Board, aim: Aim) -> Forecast:
    spell = aim.spell
    if spell.kind == "missile":
        forecast = missile_spell_forecast(board, aim, _hindrances(board, aim))
    elif spell.controls and not (aim.spreads or aim.is_at_a_hex):
        rolls = _roll(board, aim), resistance(board, aim.target)
        is_figment = aim.target.created in ("image", "illusion")
        forecast = Forecast(rolls, goes_down, "to take control")
        if is_figment and not is_sheet_withheld(board, aim):
            forecast = Forecast(rolls[:1], goal="to dispel it")
    else:
        forecast = Forecast((_roll(board, aim),), goal="to cast it")
        if spell.damage:
            damage = damage_roll(aim.caster.id, aim.name, spell.damage, aim.given.power)
            forecast = forecast.but(damage=(damage,))
    area = aim.area or (_area(board, aim) if aim.spreads else (aim.at,))
    cautions = (Caution(COST, _cost_text(board, aim)), *_friends_warned(board, aim))
    return forecast.but(cautions=cautions + forecast.cautions, area=area)


def _cost_text(board: Board, aim: Aim) -> str:
    me, spell, cost = aim.caster, aim.spell, known_cost(board, aim)
    if spell.does == "death":
        rule = "The weaker of the two dies, and the other loses as much ST."
        return f"{rule} {me.name} has ST {me.current_st}."
    left = st_after(me, cost)
    text = f"It costs {cost}, which leaves {me.name} at ST {left}{' and unconscious' * (left <= 0)}"
    text += f", and then {spell.upkeep} a turn." if spell.upkeep else "."
    if spell.strong_cost is not None and is_sheet_withheld(board, aim):
        text += f" On a figure of ST {spell.strong_st} or more it costs {spell.strong_cost}."
    return text


def _friends_warned(board: Board, aim: Aim) -> list[Caution]:
    spell, me = aim.spell, aim.caster
    if spell.covers_ground:
        caught = [each for each in board.everyone() if not set(aim.area).isdisjoint(each.cells)]
    else:
        caught = subjects(board, aim) if aim.spreads and not spell.does else []
    names = [each.name for each in caught if each.side == me.side and each.conscious]
    rule = rule_of(board, aim.name)
    return [Caution(rule, f"It also takes in {', '.join(names)}.")] if names else []
