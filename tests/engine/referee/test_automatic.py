"""Standing orders, bots and stalemates."""

import pytest

from fraylog_server.engine.referee.automatic import automatic_request, deadline_ms
from fraylog_server.engine.refusal import Refusal
from fraylog_server.kit.fights import act, answer, decisions, give
from tests.support.fights import open_fight
from tests.support.scenes import FACE_TO_FACE, provoked


def automatic(fight):
    request = automatic_request(fight.rules, fight.table)
    return request and (request.kind, request.origin)


@pytest.mark.parametrize(
    ("order", "given"),
    [("ask", None), ("always", ("strike", "order")), ("never", ("decline", "order"))],
)
def test_a_standing_order_answers_for_its_figure(order, given):
    fight = provoked()
    give(fight, "blue", "order", figure="bram", topic="strike", order=order)
    assert automatic(fight) == given


def test_ruling_out_one_of_several_reactions_still_asks():
    fight = provoked()
    give(fight, "gm", "edit-figure", figure="ada", ready=("dagger",), why="Armed")
    act(fight, "bram", "attack", target="ada")
    give(fight, "red", "order", figure="ada", topic="dodge", order="never")
    assert automatic(fight) is None
    give(fight, "red", "order", figure="ada", topic="parry", order="never")
    assert automatic(fight) == ("decline", "order")


def test_orders_are_only_for_ones_own_figures():
    with pytest.raises(Refusal, match="not yours"):
        give(provoked(), "red", "order", figure="bram", topic="strike", order="never")


def test_an_automatic_answers_id_is_its_decisions():
    fight = provoked()
    assert automatic(fight) is None
    give(fight, "gm", "assign", figure="bram", seat="bot")
    request = automatic_request(fight.rules, fight.table)
    assert (request.id, request.origin) == (decisions(fight)[0].id, "bot")


def test_there_is_no_deadline_unless_one_is_set():
    fight = provoked()
    assert deadline_ms(fight.table) is None
    give(fight, "gm", "time-limit", seconds=30)
    assert deadline_ms(fight.table) == 30_000


@pytest.mark.parametrize(("origin", "ends"), [("bot", True), ("person", False)])
def test_twenty_quiet_turns_are_a_draw_only_where_no_person_plays(origin, ends):
    fight = open_fight(FACE_TO_FACE)
    while (waiting := decisions(fight)) and fight.table.fight.board.turn < 30:
        answer(fight, waiting[0], waiting[0].default, origin)
    assert bool(fight.table.fight.ended) == ends
    assert fight.table.fight.board.turn == (21 if ends else 30)
