"""Checking a replay page: the log inside it, what it shows of that log, and its own program."""

from collections.abc import Iterator

from fraylog.v1 import table_service_pb2 as pb
from fraylog_client.bodies import read_body
from fraylog_client.stories import lie_in_story
from fraylog_eventlog.records import Record

from .. import page
from .differences import Difference, differences
from .wording import Wording, released

_MOST_FINDINGS = 200
_UNKNOWN_PROGRAM = (
    "Its program is not that of a release known here, so it may show anything. It is from a newer "
    "Fraylog, or has been edited or saved again by a browser."
)


def records_in(replay: pb.Replay) -> list[Record]:
    return [Record(n, each.update.body, each.update.hash) for n, each in enumerate(replay.records)]


def has_known_program(saved: page.SavedPage) -> bool:
    return saved.program == page.program_digest() or saved.program in released().programs


def program_findings(saved: page.SavedPage) -> list[pb.Finding]:
    return [] if has_known_program(saved) else [pb.Finding(kind="page", text=_UNKNOWN_PROGRAM)]


def check_story(saved: page.SavedPage, todays: pb.Replay, verdict: pb.VerifyResponse) -> None:
    """Add to `verdict` each way in which the page differs from today's telling of its log."""
    shown = saved.replay
    same_code, known = shown.told_by == todays.told_by, has_known_program(saved)
    for seq, difference in _differences(shown, todays):
        if not same_code and difference.kind == "opinion" and not difference.shown:
            continue  # A rule or a chance that is new since then.
        if not same_code and _could_be_honest(difference, todays, seq):
            kind, findings = "wording", verdict.reworded
        elif same_code or known or difference.kind == "fact":
            kind, findings = "story", verdict.problems
        else:
            # A newer release may have changed words that all those known here have used alike.
            kind, findings = "story", verdict.unchecked
        if len(findings) < _MOST_FINDINGS:
            findings.add(seq=seq, kind=kind, text=str(difference))


def _differences(shown: pb.Replay, todays: pb.Replay) -> Iterator[tuple[int, Difference]]:
    for difference in differences(shown, todays, but="records"):
        yield 0, difference
    for seq, (theirs, ours) in enumerate(zip(shown.records, todays.records, strict=True)):
        if theirs == ours:
            continue
        # What a client would refuse is no matter of wording.
        refused = lie_in_story(read_body(ours.update.body), theirs.update)
        for difference in differences(theirs.update, ours.update):
            yield seq, difference._replace(kind="fact") if refused else difference
        for difference in differences(theirs, ours, but="update"):
            yield seq, difference


def wording_at(replay: pb.Replay, seq: int) -> Wording:
    return Wording(*(each.update.view for each in replay.records[max(0, seq - 1) : seq + 1]))


def _could_be_honest(difference: Difference, todays: pb.Replay, seq: int) -> bool:
    if difference.kind == "words":
        return wording_at(todays, seq).could_be_reworded(difference.shown, difference.todays)
    return difference.kind == "opinion"
