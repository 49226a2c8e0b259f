"""The check: one d6, with aptitudes, advantage and the penalty for being down."""

from collections.abc import Iterable

from ...engine.rolls import Modifier, Roll, present
from ...engine.values import Frozen, RuleId
from .board import Board, Figure

STANDARD_THRESHOLD = 6


class Threshold(Frozen):
    base: int
    modifiers: tuple[Modifier, ...] = ()

    @property
    def total(self) -> int:
        return self.base + sum([each.value for each in self.modifiers])


def advantage(rule: RuleId, why: str = "") -> Modifier:
    return Modifier(rule, 1, why, "dice")


def disadvantage(rule: RuleId, why: str = "") -> Modifier:
    return Modifier(rule, -1, why, "dice")


def aptitude_bonus(figure: Figure, counting: Iterable[str]) -> Modifier | None:
    held = [aptitude for aptitude in counting if aptitude in figure.aptitudes]
    if not held:
        return None
    return Modifier("check.aptitudes", 2 if len(held) >= 3 else 1, "/".join(held), "total")


def check(
    board: Board,
    figure: Figure,
    rule: RuleId,
    counting: Iterable[str],
    threshold: Threshold,
    *modifiers: Modifier | None,
) -> Roll:
    """Any check but a harm check, which being down does not hinder."""
    down = Modifier("maneuver.down", -board.core.down_penalty, on="total") if figure.down else None
    applying = present(aptitude_bonus(figure, counting), down, *threshold.modifiers, *modifiers)
    return Roll(figure.id, rule, "over", 1, threshold.base, applying)


def opposed(roll: Roll) -> Roll:
    """The same check, made against another's total in place of its whole threshold."""
    return roll.but(
        base=None, modifiers=tuple([each for each in roll.modifiers if each.on != "needs"])
    )
