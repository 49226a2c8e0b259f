"""What a figure might plan, its spells among that, and planned magic in words."""

from collections.abc import Iterator
from typing import cast

from ...engine.offers import Planning
from ...engine.values import Cell, Command, Id
from ...kit.hexes import cell_name, neighbors
from .board import Board, Figure
from .magic.aiming import is_aimed_at_a_figure
from .magic.cast import Cast
from .magic.countering import Disbelieve, Untie, Wake
from .magic.upkeep import Dismiss
from .space import figures_in
from .spell import Spell, spell_title

_MOST_POWER_OFFERED = 3


class TftPlanning(Planning):
    def further_actions(self, board: Board, who: Id, target: Id) -> Iterator[Command]:
        me, enemy = board.figures[who], board.figures.get(target)
        can_disbelieve = not me.created and board.nature_of(me).kind != "animal"
        if enemy and enemy.created and can_disbelieve:
            yield Disbelieve(target).command()
        for name in sorted(me.spells):
            spell = board.catalog.spells[name]
            casts = _against(name, spell, enemy) if enemy else _unaimed(board, me, name, spell)
            for each in casts:
                for power in range(1, min(spell.most_power, _MOST_POWER_OFFERED) + 1):
                    yield each.but(power=power).command()

    def label(self, command: Command, target_name: str) -> str | None:
        args = command.args
        if command.kind in (Wake.kind, Untie.kind):
            return f"{command.kind.capitalize()} {target_name}"
        if command.kind not in (Cast.kind, Dismiss.kind):
            return None
        words = [command.kind.capitalize(), spell_title(str(args.get("spell", ""))) or "all spells"]
        words += [f"of a {args['creature']}"] if "creature" in args else []
        words += [f"on {target_name}"] if "target" in args else []
        words += [f"at {cell_name(cast(Cell, args['at']))}"] if "at" in args else []
        words += [f"with power {args['power']}"] if args.get("power", 1) != 1 else []
        details = [f"{key}: {args[key]}" for key in ("stat", "item", "ends") if key in args]
        return " ".join(words) + f" ({', '.join(details)})" * bool(details)


def _against(name: str, spell: Spell, enemy: Figure) -> Iterator[Cast]:
    has_a_use = spell.does != "destroy" or enemy.created
    if is_aimed_at_a_figure(spell) and has_a_use and not spell.is_for_friends:
        yield Cast(name, enemy.id)


def _unaimed(board: Board, me: Figure, name: str, spell: Spell) -> Iterator[Cast]:
    """On the caster, or round it. A spell that needs some other choice is not listed."""
    if spell.kind == "special" and spell.does != "teleport":
        yield Cast(name)
    elif is_aimed_at_a_figure(spell) and spell.is_for_friends and spell.does != "aid":
        yield Cast(name, me.id)
    elif spell.makes and spell.creature:
        for at in neighbors(me.at, me.facing):
            if board.map.has(at) and at not in board.map.wall_set and not figures_in(board, [at]):
                yield Cast(name, at=at)
                return


PLANNING = TftPlanning(guards=("defend",), others=("hurl", "tackle", "grapple", "dodge", "stand"))
