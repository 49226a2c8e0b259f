"""The answer to a GetOffersAgainst."""

from fraylog.v1 import table_service_pb2 as pb

from ...engine.names import match_name
from ...engine.referee.decisions import as_its_owner_knows, find_decision
from ...engine.referee.preview import without_sheets
from ...engine.referee.targeting import offers_against
from ...engine.ruleset import AnyRules
from ...engine.sight import Audience
from ...engine.table import Table
from . import commands, records


def offers_against_response(
    rules: AnyRules,
    table: Table,
    request: pb.GetOffersAgainstRequest,
    audience: Audience | None = None,
) -> pb.GetOffersAgainstResponse:
    decision = find_decision(rules, table, request.decision_id, audience)
    known = as_its_owner_knows(rules, table, decision.source)
    target = match_name(request.target, known.fight.board.figures, "figure")
    # Its odds are worked out on disguised figures, so even the GM gets none that rest on a sheet.
    owner = known.fight.board.figures.get(decision.owner)
    side = Audience((owner.side,) if owner else ())
    response = pb.GetOffersAgainstResponse(seq=table.seq)
    for each in offers_against(rules, known, decision, target):
        now, *later = commands.offers(
            filter(None, [each.offer, each.follow_up]), rules.action_index
        )
        now.command.decision_id = decision.id
        odds = without_sheets(rules, known, side, each.outcome or each.forecast)
        response.offers.add(
            offer=now,
            follow_up=later[0] if later else None,
            chance=records.chance(odds),
            cautions=commands.cautions(each.forecast.cautions),
            area=map(commands.cell, odds.area),
        )
    return response
