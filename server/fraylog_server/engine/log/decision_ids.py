"""The one place that knows what a decision's id is made of. To clients it is opaque.

Records store these ids, so their form never changes.
"""

from ..values import Id


def decision_id(owner: Id, kind: str, turn: int, since_seq: int) -> str:
    return f"{owner}/{kind}/{turn}/{since_seq}"


def owner_of(stored_id: str) -> Id:
    """Who gave a recorded answer. A fold has no rules with which to look the decision up."""
    return stored_id.rsplit("/", 3)[0]


def kind_in(stored_id: str) -> str:
    """The kind of prompt or question that a recorded command answered, if any."""
    return stored_id and stored_id.rsplit("/", 3)[1]
