"""The sentences of the engine's own events within a fight, rolls aside."""

from ..fight import (
    DICE,
    STALLED,
    Answered,
    Asked,
    Closed,
    Ended,
    ExploringBegan,
    FightBegan,
    Resumed,
    Tweaked,
    Won,
)
from ..rolls import MAIN_ROLL, Modifier, RollChanged, Tweak
from ..rulebook import TABLE_BOOK
from ..ruleset import AnyRules, NameOf
from ..values import Event, RuleId
from .records import Body


def modifier_text(rules: AnyRules, modifier: Modifier) -> str:
    """A modifier's phrase, without its number: "from the side"."""
    phrase = rules.book.phrase(modifier) or TABLE_BOOK.phrase(modifier)
    return phrase or modifier.why or modifier.rule


def roll_name(rules: AnyRules, rule: RuleId, nth: int = 1) -> str:
    """A kind of roll, to follow "Ada's": "roll to hit", or "roll to miss (number 2)"."""
    words = rules.book.rolls.get(rule) or f'under "{rule_title(rules, rule)}"'
    return f"roll {words}" + (f" (number {nth})" if nth > 1 else "")


def rule_title(rules: AnyRules, rule: RuleId) -> str:
    return rules.rule_index[rule].title if rule in rules.rule_index else rule


def fight_sentence(rules: AnyRules, event: Event, body: Body, name: NameOf) -> str | None:
    match event:
        case RollChanged():
            whose = "their own" if event.by == event.figure else f"{name(event.figure)}'s"
            return (
                f"{name(event.by)} uses {rule_title(rules, event.rule)} to set {whose} die "
                f"to {event.face}, for a total of {event.total}."
            )
        case Answered() if event.kind != DICE and body.command.origin == "order":
            return f"{name(event.owner)} follows a standing order{_ordered(rules, event)}."
        case Answered() if event.answer.kind == "decline":
            return f"{name(event.owner)} {_declining(rules, event)}."
        case Asked() if event.question.kind == STALLED:
            return "The rules changed while this action waited. The GM must cancel it or rewind."
        case Closed(how="cancelled"):
            return "The rest of the waiting action is cancelled."
        case Tweaked():
            return _tweak_sentence(rules, event.tweak, name)
        case Ended(winner=None):
            return "The fight ends in a draw."
        case Ended():
            return f"The fight is over: the {event.winner} side wins."
        case Won():
            return f"The fight is won by the {event.winner} side."
        case Resumed():
            return "The fight goes on."
        case ExploringBegan():
            return "There are no turns now: everyone may explore."
        case FightBegan():
            return "The fight begins."
    return None


def _declining(rules: AnyRules, event: Answered) -> str:
    return rules.book.declines.get(event.kind, "does not react")


def _ordered(rules: AnyRules, event: Answered) -> str:
    kind = event.answer.kind
    if kind == "decline":
        return f", and {_declining(rules, event)}"
    return f" ({rules.order_topics.get(kind) or kind.replace('-', ' ')})"


def _tweak_sentence(rules: AnyRules, tweak: Tweak, name: NameOf) -> str:
    any_check = tweak.rule in ("", MAIN_ROLL)
    kind = "check" if any_check else roll_name(rules, tweak.rule, tweak.nth)
    roll = f"{name(tweak.figure)}'s next {kind}"
    if not tweak.drop:
        return f"{roll} is at {tweak.value:+}."
    if tweak.which is None:
        return f'{roll} leaves out every modifier for "{rule_title(rules, tweak.drop)}".'
    amount = "" if tweak.amount is None else f"{tweak.amount:+} "
    phrase = modifier_text(rules, Modifier(tweak.drop, 0, tweak.which))
    return f'{roll} leaves out the modifier "{amount}{phrase}".'
