"""The rule sets, as a set-up form needs them."""

from functools import cache

from fraylog.v1 import host_service_pb2 as pb

from ...engine.offers import Option
from ...engine.ruleset import AnyRules
from ...rules import broken_rule_sets, working_rule_sets
from ...scenarios.scenario import samples
from . import commands, records, views


@cache
def rule_sets() -> pb.ListRuleSetsResponse:
    return pb.ListRuleSetsResponse(
        rule_sets=map(_rule_set, working_rule_sets()), broken=broken_rule_sets()
    )


def _rule_set(rules: AnyRules) -> pb.RuleSet:
    kit = rules.kit()
    return pb.RuleSet(
        name=rules.name,
        title=rules.book.title,
        credit=rules.book.credit,
        rules=records.rule_book(rules),
        options=[
            pb.TableOption(
                name=each.name,
                rule=each.rule,
                text=each.text,
                choices=map(commands.value, each.choices),
            )
            for each in rules.book.option
        ],
        samples=[
            pb.Sample(name=name, title=loaded.title, about=loaded.about, text=each.data.decode())
            for name, each in samples().items()
            if each.rules == rules.name and (loaded := each.load())
        ],
        presets=[
            pb.Preset(
                label=each.label,
                summary=each.summary,
                keys={key: commands.value(item) for key, item in each.keys.items()},
            )
            for each in kit.presets
        ],
        map=views.ground(kit.map),
        facings=[
            commands.option(Option(name, name, heading=heading))
            for name, heading in kit.facings.items()
        ],
    )
