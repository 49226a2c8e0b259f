"""Plans, and the standing orders that spare a player a visit."""

import pytest

from fraylog.v1.command_pb2 import Plan
from fraylog_client.commands import command
from tests.live.scenes import STANDOFF, answer
from tests.support import by_post
from tests.support.wire import eventually, open_seats, refused, seat_all

# Blue moves first, and acts first.
TWO_ORCS = """
rules = "tft"
options = { initiative = "fixed", ties = "listed" }
figure = [
    { id = "orc", side = "blue", at = [0, -4], facing = "s", st = 40, dx = 14 },
    { id = "imp", side = "blue", at = [9, -4], facing = "s", st = 5, dx = 13 },
    { id = "ada", side = "red", at = [0, 0], facing = "n", st = 12, dx = 12, ready = ["rapier"] },
]
"""
CLOSE_AND_ATTACK = Plan(
    figure="Ada ",
    move=[command("Close with", target="ORC"), command("stay")],
    action=[command("attack", target="orc"), command("defend"), command("pass")],
)


def planned(gm):
    updates = [gm.call("GetState", seq=n).update for n in range(gm.latest().seq + 1)]
    return [each for each in updates if each.origin == "plan"]


def plans(seat):
    return list(seat.call("GetPlans").plans)


def let_pass(seat, decisions):
    for _ in range(decisions):
        eventually(lambda: seat.decision().owner != "ada")
        seat.submit(seat.decision().default_command)


def test_a_plan_survives_a_restart_and_is_carried_out_once(start, db):
    server = start(db)
    seats = open_seats(server, TWO_ORCS, seed=1)
    red, gm = seats["red"], seats["gm"]
    text = red.call("SetPlan", plan=CLOSE_AND_ATTACK, plan_id="one").plan.text
    assert text == (
        "Close with Orc, or else stay put. Then attack Orc, or else defend, or else do nothing."
    )
    assert gm.latest().seq == 0
    assert [plans(seats[each]) for each in ("gm", "blue", "spectator")] == [[], [], []]

    server.restart()
    assert [each.text for each in plans(red)] == [text]
    let_pass(seats["blue"], 2)
    eventually(lambda: planned(gm))
    assert [(len(each.move), len(each.action)) for each in plans(red)] == [(0, 3)]
    red.call("SetPlan", plan=CLOSE_AND_ATTACK, plan_id="one")

    server.restart()
    let_pass(seats["blue"], 2)
    eventually(lambda: not plans(red))
    given = planned(gm)
    assert [(each.seat, each.kind) for each in given] == [("red", "move"), ("red", "attack")]
    assert given[1].lines[0].text == "Ada follows a plan."
    gm.transport.features = "archive-records-2"
    assert gm.call("Verify").ok


def test_a_plan_left_through_one_server_is_carried_out_by_another(start, postgres):
    one, other = start(db := postgres.new_database()), start(db)
    links = one.open_table(TWO_ORCS)
    here, there = seat_all(one, links), seat_all(other, links)
    let_pass(here["blue"], 1)
    there["red"].call("SetPlan", plan=CLOSE_AND_ATTACK)
    other.kill()
    let_pass(here["blue"], 3)
    eventually(lambda: [each.kind for each in planned(here["gm"])] == ["move", "attack"])


def test_the_fallbacks_are_given_when_the_target_is_down(server):
    seats = open_seats(server, TWO_ORCS)
    seats["red"].call("SetPlan", plan=CLOSE_AND_ATTACK)
    seats["gm"].give("damage", figure="orc", hits=40, why="A falling rock")
    seats["gm"].give("place", figure="imp", at=(0, -1), why="It leaps")
    let_pass(seats["blue"], 2)
    eventually(lambda: [each.kind for each in planned(seats["gm"])] == ["stay", "defend"])


def test_with_no_legal_choice_the_seat_is_asked_and_told_why(server):
    seats = open_seats(server, TWO_ORCS)
    red = seats["red"]
    red.call("SetPlan", plan=Plan(figure="ada", move=[command("close-with", target="imp")]))
    seats["gm"].give("damage", figure="imp", hits=5, why="A falling rock")
    let_pass(seats["blue"], 1)
    eventually(lambda: [each.failure for each in plans(red)] == ["Imp is out of the fight."])
    assert (red.decision().owner, planned(seats["gm"])) == ("ada", [])
    answer(red, "stay")


def test_one_plan_is_a_whole_turn_where_move_and_action_share_it(server):
    seats = open_seats(server, STANDOFF, seed=1)
    seats["blue"].give("order", figure="bram", topic="dodge", order="never")
    for topic in ("parry", "luck"):
        seats["blue"].give("order", figure="bram", topic=topic, order="never")
    red = seats["red"]
    red.give("order", figure="ada", topic="luck", order="never")
    seats["gm"].give("modifier", figure="ada", value=-20, why="So that the fight goes on")
    red.call("SetPlan", plan=red.call("GetPlanOffers", figure="ada", target="bram").plans[0])
    eventually(lambda: [each.kind for each in planned(seats["gm"])] == ["attack", "pass"])
    assert (plans(red), red.decision().owner) == ([], "bram")


@pytest.mark.parametrize(
    ("kind", "args"),
    [("rewind", {"to": 0}), ("end", {}), ("next-fight", {"scenario": TWO_ORCS})],
)
def test_a_plan_lapses_when_its_fight_is_gone(server, kind, args):
    seats = open_seats(server, TWO_ORCS)
    seats["red"].transport.features = "maps,chapters"
    seats["red"].call("SetPlan", plan=CLOSE_AND_ATTACK)
    let_pass(seats["blue"], 1)
    seats["blue"].give("take-back")
    assert plans(seats["red"])
    seats["gm"].give(kind, why="Because", **args)
    assert plans(seats["red"]) == []


def test_a_plan_is_changed_and_taken_back_and_a_faulty_one_changes_nothing(server):
    seats = open_seats(server, TWO_ORCS)
    red = seats["red"]
    red.call("SetPlan", plan=CLOSE_AND_ATTACK)
    red.call("SetPlan", plan=Plan(figure="ada", action=[command("dodge")]))
    for reason, saying, plan in [
        ("invalid", '"attack"', Plan(figure="ada", action=[command("atack")])),
        ("invalid", '"orc"', Plan(figure="ada", action=[command("attack", target="ork")])),
        ("invalid", "kind of move", Plan(figure="ada", move=[command("defend")])),
        ("over-limit", "3", Plan(figure="ada", move=[command("stay")] * 4)),
        ("not-yours", "Orc", Plan(figure="orc", move=[command("stay")])),
    ]:
        with refused(reason, saying):
            red.call("SetPlan", plan=plan)
    with refused("not-yours"):
        seats["spectator"].call("SetPlan", plan=CLOSE_AND_ATTACK)
    assert [each.text for each in plans(red)] == ["Dodge."]
    red.call("SetPlan", plan=Plan(figure="ada"))
    assert plans(red) == []


def test_orders_choose_the_initiative_stay_put_and_force_a_retreat(server):
    scene = """
        rules = "tft"
        figure = [
            { id = "ada", side = "red", at = [0, 0], st = 14, dx = 30, ready = ["broadsword"] },
            { id = "orc", side = "blue", at = [0, -1], facing = "s", st = 90, dx = 5 },
        ]
    """
    gm = open_seats(server, scene, seed=2)["gm"]
    for figure in ("ada", "orc"):
        gm.give("order", figure=figure, topic="defend", order="never")
        gm.give("order", figure=figure, topic="move-first", order="never")
        gm.give("order", figure=figure, topic="stay", order="always")
    gm.give("order", figure="ada", topic="force-retreat", order="always")
    eventually(lambda: gm.decision().default_command.kind == "pass")
    answer(gm, "attack", target="orc")
    eventually(lambda: gm.decision().question == "What does Orc do?")
    answer(gm, "pass")
    eventually(lambda: gm.latest().view.caption in ("Turn 2: red to move", "Turn 2: blue to move"))

    updates = [gm.call("GetState", seq=n).update for n in range(gm.latest().seq + 1)]
    ordered = [each.kind for each in updates if each.lines and each.lines[0].kind == "ordered"]
    assert ordered == ["move-last", "stay", "stay", "force-retreat", "move-last"]
    orc = gm.latest().view.tokens[1].cells[0]
    assert (orc.x, orc.y) == (0, -2)
    assert gm.call("Verify").ok


@pytest.mark.parametrize("rules", ["tft", "llcf"])
def test_five_turns_by_post_take_at_most_seven_visits_a_player(server, rules):
    counts, gm = by_post.visits(server, rules, 1, planning=True)
    assert counts.keys() == set(by_post.PLAYERS)
    assert max(counts.values()) <= 7
    assert "attack" in [each.kind for each in planned(gm)]
    assert gm.call("Verify").ok
