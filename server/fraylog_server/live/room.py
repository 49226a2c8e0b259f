"""Keeps every log small enough for an archive, so that it can always be carried away."""

from collections.abc import Sequence

from fraylog_eventlog import archive

from ..engine.exploring import EXPLORE
from ..engine.log.decision_ids import kind_in
from ..engine.log.evolve import takes_back
from ..engine.refusal import Reason, Refusal
from ..engine.table import SERVER
from ..engine.values import GM
from ..history.log import LoggedRecord

# The rest is for the records that the server adds at a fork, an import or a loss of history.
_FULL = 0.99
# Notes, take-backs and exploring can go on for ever, and no player may fill the log with them.
_FULL_FOR_ASIDES = 0.5


def check_room(head: LoggedRecord, added: Sequence[LoggedRecord]) -> None:
    share, first = _share_of_an_archive(added[-1]), added[0].moment
    if share <= _FULL_FOR_ASIDES or first.body.command.origin == "server":
        return
    explores = kind_in(first.body.command.decision) == EXPLORE
    aside = first.outlasts_rewinds or takes_back(first.body) or explores
    if aside and first.body.command.seat not in (GM, SERVER):
        message = "This table's log is half full: only the GM can add to it anything but a fight."
        raise Refusal("", message, Reason.OVER_LIMIT)
    # The first release let a log outgrow an archive. Stopping such a fight would gain nothing.
    if share > _FULL and _share_of_an_archive(head) <= 1:
        message = "This table's log is full. It can be exported, or forked from an earlier record."
        raise Refusal("", message, Reason.OVER_LIMIT)


def _share_of_an_archive(last: LoggedRecord) -> float:
    size = archive.most_bytes(last.seq + 1, last.log_bytes)
    return max(size / archive.MAX_BYTES, (last.seq + 1) / archive.MAX_RECORDS)
