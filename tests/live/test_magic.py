"""Spells and created beings at a live table: orders, seats, dice, plans, disputes and chapters."""

import tomllib

import pytest

from fraylog.v1 import table_service_pb2 as pb
from fraylog.v1.command_pb2 import Plan
from fraylog_client.commands import command
from tests.live.wizards import (
    FEATURES,
    act,
    fighter,
    scenario,
    settled,
    tokens,
    told,
    turn_of,
    wizard,
)
from tests.support.servers import Server
from tests.support.wire import eventually, open_seats, refused, sit

SPELLS = ("summon wolf", "illusion", "blur", "fireball", "control person", "dazzle", "teleport")
WOLF = {"spell": "summon wolf", "at": (0, 1)}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("magic"), None, "--commands-per-second", "100000") as each:
        yield each


def opened(server, *more, **keys):
    """Mira, of red, faces Bram and Cato, of blue."""
    mira = wizard("mira", "red", (0, 0), *SPELLS, st=40)
    bram, cato = fighter("bram", "blue", (0, 4), iq=3), fighter("cato", "blue", (4, 4), dx=9)
    seats = open_seats(server, scenario(mira, bram, cato, *more, **keys), seed=1)
    for seat in seats.values():
        seat.transport.features = FEATURES
    return seats


def seat_for(server, seats, figure, name):
    seats["gm"].give("add-seat", name=name)
    seats["gm"].give("assign", figure=figure, seat=name)
    seats[name] = sit(server, seats["gm"].call("CreateInvite", seat=name).invite.link)
    seats[name].transport.features = FEATURES


def summon(seats, name="wolf"):
    """Try until it works, and return that record's number."""
    while True:
        seq = act(seats, "mira", "cast", **WOLF, **({} if name == "wolf" else {"as": name}))
        if name in tokens(seats["gm"]):
            return seq


def keeper_of(gm, who):
    return next((each.name for each in gm.latest().view.seats if who in each.figures), None)


def updates(gm, since=0):
    return [gm.call("GetState", seq=n).update for n in range(since, gm.latest().seq + 1)]


def check_log(gm):
    verdict = gm.call("Verify")
    assert verdict.ok and not (verdict.differences or verdict.unchecked), verdict


def test_renewal_asks_nothing_until_the_order_is_to_ask_whatever_the_restarts(start):
    server = start()
    seats = opened(server)
    red, gm = seats["red"], seats["gm"]
    act(seats, "mira", "cast", **WOLF)
    turn_of(seats, "mira", "cast")
    # A snapshot is then made, which holds a wolf and the spell that made it.
    gm.notes(100)
    before = gm.call("GetState")
    server.restart()
    assert gm.call("GetState") == before
    act(seats, "mira", "pass")
    turn_of(seats, "mira", "cast")
    red.give("order", figure="mira", topic="renew", order="ask")
    asked = turn_of(seats, "mira", "renew")

    server.restart()
    assert red.decision() == asked
    act(seats, "mira", "renew")
    renewals = [(each.seat, each.origin) for each in updates(gm) if each.kind == "renew"]
    assert renewals == [("", "order"), ("", "order"), ("red", "person")]
    assert tokens(red)["mira"].health == 40 - 2 - 3
    check_log(gm)


def test_a_created_being_goes_by_its_casters_seat_and_leaves_nothing_to_the_next(server):
    seats = opened(server)
    gm = seats["gm"]
    seat_for(server, seats, "mira", "ann")
    ann = seats["ann"]
    act(seats, "mira", "cast", **WOLF)
    assert keeper_of(gm, "wolf") == "ann"
    with refused("illegal", "hand that figure over"):
        gm.give("assign", figure="wolf", seat="red")
    ann.give("order", figure="wolf", topic="defend", order="never")
    turn_of(seats, "mira", "dismiss")
    ann.call("SetPlan", plan=Plan(figure="wolf", action=[command("dodge")]))

    act(seats, "mira", "dismiss", target="wolf")
    assert keeper_of(gm, "wolf") is None
    eventually(lambda: not ann.call("GetPlans").plans)
    seq = summon(seats)
    assert [each.order for each in gm.latest().view.orders if each.figure == "wolf"] == ["ask"]

    gm.give("assign", figure="mira", seat="bot")
    assert keeper_of(gm, "wolf") is None

    def bot_has_played_the_wolf():
        for each in [each for each in gm.latest().view.decisions if each.seat == "blue"][:1]:
            seats["blue"].submit(each.default_command)
        played = [each for each in updates(gm, seq) if each.origin == "bot"]
        return any(line.text.startswith("Wolf") for each in played for line in each.lines)

    eventually(bot_has_played_the_wolf)
    check_log(gm)


def test_a_controlled_figure_changes_seats_and_its_player_learns_no_enemys_secret(server):
    seats = opened(server, hide=["sheets"])
    gm, red = seats["gm"], seats["red"]
    seat_for(server, seats, "bram", "bob")
    bob = seats["bob"]
    gm.give("assign", figure="cato", seat="gm")
    seq = act(seats, "mira", "cast", spell="control person", target="bram")
    assert keeper_of(gm, "bram") == "red"
    for seat in (bob, seats["spectator"]):
        assert not tokens(seat)["mira"].full_health
    assert tokens(bob)["cato"].full_health
    assert list(bob.call("GetParty").ids) == ["bram", "cato"]
    assert list(red.call("GetParty").ids) == ["mira"]
    gm.give("change-side", figure="mira", side="green", why="She turns her coat")
    assert keeper_of(gm, "bram") == "red"
    gm.give("rewind", to=seq, why="She does not")

    assert turn_of(seats, "bram", "move").seat == "red"
    act(seats, "mira", "dismiss")
    assert keeper_of(gm, "bram") == "bob"
    red.give("take-back")
    assert keeper_of(gm, "bram") == "red"
    gm.give("rewind", to=seq - 1, why="Again")
    assert keeper_of(gm, "bram") == "bob"
    gm.give("rewind", to=seq, why="As it was")
    assert keeper_of(gm, "bram") == "red"
    check_log(gm)


@pytest.mark.parametrize("hide", [[], ["sheets"]], ids=str)
def test_real_dice_cast_a_spell_but_make_no_hidden_roll_to_disbelieve(server, hide):
    seats = opened(server, hide=hide)
    gm, blue = seats["gm"], seats["blue"]
    for name in ("red", "blue"):
        gm.give("seat", seat=name, hand_dice=True)
    act(seats, "mira", "cast", spell="illusion", creature="wolf", at=(0, 1))
    assert "wolf" not in tokens(gm)
    act(seats, "mira", "enter", faces=[3, 3, 3])
    assert "wolf" in tokens(gm)

    seq = act(seats, "bram", "disbelieve", target="wolf")
    assert blue.decision().interrupts != bool(hide)
    if hide:
        assert told(blue, seq) == ["Bram tries to disbelieve Wolf.", "Wolf is still there."]
        assert "rolls" in told(gm, seq)[0]
        with refused("illegal", "no dice"):
            blue.give("take-back")
    else:
        act(seats, "bram", "enter", faces=[1, 1, 1])
        assert "wolf" not in tokens(gm)
    check_log(gm)


def test_a_wizard_is_offered_its_spells_to_plan_and_casts_as_planned(server):
    seats = opened(server)
    red, gm = seats["red"], seats["gm"]
    act(seats, "mira", "pass")
    offered = red.call("GetPlanOffers", figure="mira", target="bram").actions
    casts = {each.label: each.command for each in offered if each.command.kind == "cast"}
    assert list(casts) == [
        "Cast Control Person on Bram",
        "Cast Fireball on Bram",
        "Cast Fireball on Bram with power 2",
        "Cast Fireball on Bram with power 3",
        "Cast Blur on Mira",
        "Cast Dazzle",
        "Cast Summon Wolf at (0, 1)",
    ]
    too_far = command("cast", spell="Illusion", creature="wolf", at=(0, 9))
    plan = Plan(
        figure="mira", move=[command("stay")], action=[too_far, casts["Cast Summon Wolf at (0, 1)"]]
    )
    assert red.call("SetPlan", plan=plan).plan.text == (
        "Stay put. Then cast Illusion of a wolf at (0, 9), or else cast Summon Wolf at (0, 1)."
    )
    while gm.latest().view.turn == 1 or "wolf" not in tokens(gm):
        for each in [each for each in gm.latest().view.decisions if each.seat == "blue"][:1]:
            seats["blue"].submit(each.default_command)
    assert [each.kind for each in updates(gm) if each.origin == "plan"] == ["stay", "cast"]
    against_it = seats["blue"].call("GetPlanOffers", figure="bram", target="wolf").actions
    assert "Disbelieve Wolf" in [each.label for each in against_it]
    check_log(gm)


def test_spells_are_explained_tried_again_and_exported_even_once_their_being_is_gone(
    server, tmp_path
):
    seats = opened(server)
    gm = seats["gm"]
    cast = act(seats, "mira", "cast", **WOLF)
    moved = act(seats, "wolf", "move", path=[(0, 2)])
    dismissed = act(seats, "mira", "dismiss", target="wolf")
    renewed = next(each.seq for each in updates(gm) if each.kind == "renew")

    explanation = gm.call("Explain", seq=cast).explanation
    assert explanation.chance.exact == "103/108"
    assert "spell.summon-wolf" in [each.id for each in explanation.rules]
    assert "vanishes" in " ".join(told(gm, dismissed))
    files = []
    for seq in (cast, renewed, moved, dismissed, summon(seats)):
        files.append(tmp_path / f"{seq}.toml")
        files[-1].write_bytes(gm.export(format=pb.EXPORT_FORMAT_CASE, seq=seq))
    ruled = server.run("rule", *files)
    assert ruled.returncode == 0, ruled.stdout + ruled.stderr
    assert b"<html" in gm.export(format=pb.EXPORT_FORMAT_HTML)

    fumbling = [command("modifier", figure="mira", value=-14)] * 2
    tried = gm.call("WhatIf", seq=cast, changes=fumbling)
    assert tried.steps[0].differs
    assert "wolf" not in [each.id for each in tried.would.tokens]
    gm.call("Adopt", command_id="adopt", seq=cast, changes=fumbling, why="She was distracted")
    assert (list(tokens(gm)), tokens(gm)["mira"].health) == (["mira", "bram", "cato"], 39)
    gm.give("rewind", to=moved, why="She was not")
    assert "wolf" in tokens(gm)
    check_log(gm)


def test_no_spell_or_created_being_is_saved_with_a_party_or_goes_on_to_the_next_fight(server):
    seats = opened(server)
    red, gm = seats["red"], seats["gm"]
    summon(seats, "fang")
    act(seats, "mira", "dismiss", target="fang")
    summon(seats)
    act(seats, "mira", "cast", spell="blur", target="mira")
    settled(gm)

    (saved,) = tomllib.loads(red.call("GetParty").scenario)["figure"]
    assert (saved["id"], saved["spells"]) == ("mira", list(SPELLS))
    for who in ("wolf", "fang"):
        with refused("invalid", "cannot be saved"):
            red.call("GetParty", figures={"ids": [who]})
    cave = scenario(fighter("wolf", "green", (0, 4)), map={"radius": 6, "start": [(0, 0)]}).encode()
    for who in ("wolf", "fang"):
        with refused("illegal", "cannot go on"):
            gm.call("NextFight", command_id="no", file=cave, keep={"ids": ["mira", who]})
    assert list(gm.call("NextFight", command_id="next", file=cave).kept) == ["mira", "bram", "cato"]
    assert not tokens(gm)["mira"].tags
    assert keeper_of(gm, "wolf") == "gm"
    check_log(gm)
