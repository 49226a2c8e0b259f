"""The answer to a Preview."""

from fraylog.v1 import command_pb2, table_service_pb2

from ...engine.names import fold_name
from ...engine.referee.preview import preview
from ...engine.ruleset import AnyRules
from ...engine.table import Table
from . import commands, records
from .meanings import answering, forms_for


def preview_response(
    rules: AnyRules, table: Table, seat: str, command: command_pb2.Command
) -> table_service_pb2.PreviewResponse:
    """Safe on a worker thread, since it changes nothing."""
    plain, decision = commands.read_command(command), command.decision_id
    seen = preview(rules, table, seat, decision, plain)
    forms = forms_for(rules, answering(table, decision))
    form = next((forms[k] for k in forms if fold_name(k) == fold_name(plain.kind)), None)
    return table_service_pb2.PreviewResponse(
        blank=commands.blank(seen.blank, form) if seen.blank else None,
        ready=seen.ready,
        rolls=[records.roll(rules, roll) for roll in seen.forecast.rolls],
        chance=records.chance(seen.forecast),
        cautions=commands.cautions(seen.forecast.cautions),
    )
