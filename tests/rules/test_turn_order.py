"""Nobody acts twice or is skipped when the GM adds, removes or moves a figure in mid-turn."""

from collections import Counter

import pytest

from fraylog_server.engine.referee.chooser import complete_at_random
from fraylog_server.engine.referee.preview import ruling_offers
from fraylog_server.engine.refusal import Refusal
from fraylog_server.kit.fights import answer, decisions, give
from tests.support.fights import open_fight


def one_turn(name, interrupt_at=None, ruling=None):
    """How often each figure decided what in the first turn, all taking the default."""
    fight, decided = open_fight(name), Counter()
    while fight.table.fight.board.turn == 1:
        if decided.total() == interrupt_at:
            interrupt_at = ruling(fight)
        decision = decisions(fight)[0]
        decided[decision.owner, decision.source.kind] += 1
        answer(fight, decision, decision.default)
    return decided


def add(fight):
    (offer,) = [each for each in ruling_offers(fight.rules) if each.command.kind == "add-figure"]
    figure = next(iter(fight.table.fight.board.figures.values()))
    offer = offer.but(command=offer.command.but(args={"side": figure.side}))
    for choice in range(100):
        try:
            command = complete_at_random(fight.rules, fight.table, "", offer, choice.__mod__)
            give(fight, "gm", command.kind, **command.args)
        except Refusal:
            continue
        return
    raise AssertionError("there is no room for another figure")


@pytest.mark.parametrize("name", ["brawl", "ambush"])
def test_the_others_each_decide_as_they_would_have(name):
    usual = one_turn(name)
    figures = list(open_fight(name).table.fight.board.figures)
    gone = figures[-1]

    def remove(fight):
        give(fight, "gm", "remove-figure", figure=gone, why="Called away")

    def others(decided):
        kept = [each for each in figures if each != gone]
        return {key: n for key, n in decided.items() if key[0] in kept and key[1] != "initiative"}

    for moment in range(usual.total() - 1):
        for ruling in (add, remove):
            decided = one_turn(name, moment, ruling)
            assert others(decided) == others(usual), (moment, ruling.__name__)
            assert max(decided.values()) == 1
