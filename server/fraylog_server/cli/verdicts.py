"""An audit, in plain words."""

from collections.abc import Iterable

from fraylog.v1.table_service_pb2 import Finding, VerifyResponse
from fraylog_client.terminal.screen import Screen

_SOUND = {
    "chain": ("Chain", "every record matches its hash, and follows the one before."),
    "dice": ("Dice", "every face comes from the published chain, or is marked below."),
    "ruling": ("Rulings", "each one follows from its command and its dice."),
    "head": ("Kept hash", "it is in this log, which has only grown since."),
}
_LABEL_COLUMNS = 11


def show_verdict(screen: Screen, verdict: VerifyResponse, *, with_head: bool) -> None:
    broken = [each for each in verdict.problems if each.kind not in ("dice", "ruling", "head")]
    for kind, (label, sound) in _SOUND.items():
        found = broken if kind == "chain" else [p for p in verdict.problems if p.kind == kind]
        margin = f"{label + ':':<{_LABEL_COLUMNS}}"
        if found:
            screen.say((margin, "bold"), ("WRONG", "bold red"))
            _show_findings(screen, found)
        elif kind == "head" and not with_head:
            continue
        elif broken and kind != "head":
            screen.hang(margin, f"nothing is wrong before record {broken[0].seq}.")
        elif kind == "ruling" and verdict.differences:
            screen.hang(margin, ("sound", "green"), ", but the rules have changed since:")
        else:
            screen.hang(margin, ("sound", "green"), f": {sound}")
        if kind == "ruling":
            _show_findings(screen, verdict.differences)
    screen.say()
    screen.say("On the record:" if verdict.marks else "No rewinds, GM's rulings or entered dice.")
    _show_findings(screen, verdict.marks)
    screen.say()
    if verdict.ok:
        screen.say((f"All {verdict.records:,} records verify.", "bold green"))
        screen.say(("head   ", "dim"), verdict.head.hex())
        screen.say(("state  ", "dim"), verdict.state)
    elif bad := [each.seq for each in verdict.problems if each.kind != "head"]:
        screen.say((f"It does not verify. The first bad record is {min(bad)}.", "bold red"))
    else:
        screen.say(("It does not verify against the hash that you kept.", "bold red"))


def _show_findings(screen: Screen, findings: Iterable[Finding]) -> None:
    for finding in findings:
        screen.hang(f"  record {finding.seq} ({finding.kind}): ", finding.text)
