"""Ready-made changes for a what-if: each leaves out one modifier of an action."""

from collections import Counter
from collections.abc import Iterator

from ..log.fight_sentences import modifier_text, roll_name
from ..offers import Offer
from ..referee.decisions import name_of
from ..rolls import Modifier, Roll, Rolled
from ..ruleset import AnyRules
from ..rulings import DropModifier
from ..values import Id, RuleId
from .repeat import PlayedAction

_PREPOSITIONS = ("for ", "from ", "by ", "while ")


def strikes(rules: AnyRules, action: PlayedAction) -> Iterator[Offer]:
    """An offer for each modifier of each roll. Its `group` names the roll."""
    made: Counter[tuple[Id, RuleId]] = Counter()
    for moment in action.moments:
        for roll in [event.roll for event in moment.body.events if isinstance(event, Rolled)]:
            made[roll.figure, roll.rule] += 1
            nth = made[roll.figure, roll.rule]
            group = f"{name_of(moment.after, roll.figure)}'s {roll_name(rules, roll.rule, nth)}"
            for modifier in roll.modifiers:
                yield _strike(rules, roll, nth, modifier).but(group=group)


def _strike(rules: AnyRules, roll: Roll, nth: int, modifier: Modifier) -> Offer:
    # Another change may alter a modifier's amount, so that is named only to tell two apart.
    amounts = {m.value for m in roll.modifiers if (m.rule, m.why) == (modifier.rule, modifier.why)}
    amount = modifier.value if len(amounts) > 1 else None
    ruling = DropModifier(roll.figure, modifier.rule, roll.rule, modifier.why, amount, nth)
    size = f"{modifier.value:+}"
    if modifier.on == "dice":
        size = "advantage" if modifier.value > 0 else "disadvantage"
    words = modifier_text(rules, modifier)
    words = words if words.startswith(_PREPOSITIONS) else f"({words})"
    return Offer(f"Leave out the {size} {words}", ruling.command())
