"""The one way in which anything says no."""

from enum import StrEnum

from .values import RuleId


class Reason(StrEnum):
    """Stable codes that clients can act on."""

    ILLEGAL = "illegal"
    INVALID = "invalid"
    STALE = "stale"
    WAITING = "waiting"
    NOT_YOURS = "not-yours"
    ID_REUSED = "id-reused"
    UNAUTHENTICATED = "unauthenticated"
    NOT_FOUND = "not-found"
    OVER_LIMIT = "over-limit"
    TRY_AGAIN = "try-again"
    DAMAGED = "damaged"
    TOO_NEW = "too-new"
    FAILED = "failed"


class Refusal(Exception):
    """Something was not done, and nothing was written. `message` is a sentence for a player."""

    def __init__(self, rule: RuleId, message: str, reason: Reason = Reason.ILLEGAL) -> None:
        super().__init__(rule, message, reason)
        self.rule = rule
        self.message = message
        self.reason = reason

    def __str__(self) -> str:
        return self.message


def refuse(fault: Refusal | None) -> None:
    """Raise a refusal that a check has returned, if it has."""
    if fault:
        raise fault


def invalid(place: str, problem: str) -> Refusal:
    """Input that makes no sense, whatever the state of the fight. `place` says where it is."""
    return Refusal("", f"{place}: {problem}" if place else problem, Reason.INVALID)


def over_limit(what: str, limit: int) -> Refusal:
    return Refusal("", f"Too many {what}: the limit is {limit:,}.", Reason.OVER_LIMIT)
