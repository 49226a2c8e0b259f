"""What-ifs and audits."""

from collections.abc import Iterable

from fraylog.v1 import table_service_pb2 as pb

from ...engine.review.findings import Finding
from ...engine.review.whatif import WhatIf
from ...engine.ruleset import AnyRules
from ...history.verifying import Verdict
from . import commands
from .meanings import forms_for
from .records import lines
from .views import view


def what_if(rules: AnyRules, outcome: WhatIf) -> pb.WhatIfResponse:
    stopped, adoption = outcome.stopped, outcome.adoption
    return pb.WhatIfResponse(
        changes=lines(rules, outcome.changes),
        steps=[
            pb.WhatIfStep(
                seq=step.seq,
                was=lines(rules, step.was),
                would=lines(rules, step.would),
                differs=step.differs,
            )
            for step in outcome.steps
        ],
        was=view(rules, outcome.was, with_decisions=False),
        would=view(rules, outcome.would, with_decisions=False),
        stopped=commands.refusal(stopped[1]) if stopped else None,
        stopped_at=stopped[0] if stopped else None,
        strikes=commands.offers(outcome.strikes, forms_for(rules, "nothing")),
        adoption=pb.Adoption(
            refusal=commands.refusal(adoption.refusal) if adoption.refusal else None,
            undoes=adoption.undoes,
            fresh_rolls=adoption.fresh_rolls,
            asks=adoption.asks,
        ),
    )


def verdict(plain: Verdict) -> pb.VerifyResponse:
    report = plain.report
    return pb.VerifyResponse(
        ok=not (report.problems or report.unchecked),
        records=plain.records,
        head=plain.head,
        state=report.state,
        problems=_findings(report.problems),
        unchecked=_findings(report.unchecked),
        marks=_findings(report.marks),
    )


def _findings(plain: Iterable[Finding]) -> list[pb.Finding]:
    return [pb.Finding(seq=each.seq, kind=each.kind, text=each.text) for each in plain]
