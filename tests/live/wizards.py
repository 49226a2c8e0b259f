"""Scenes with wizards, and playing them by script on a real server."""

import tomli_w

from fraylog_client.commands import command
from tests.support.wire import eventually

FEATURES = "maps,hidden,chapters,archive-records-2,archive-changes,archive-editions"


def wizard(name, side, at, *spells, **keys):
    """Red faces south and blue north. Only a 16 or more fails its rolls."""
    return fighter(name, side, at, **{"dx": 30, "iq": 16, "spells": spells, **keys})


def fighter(name, side, at, **keys):
    facing = "s" if side == "red" else "n"
    return {"id": name, "side": side, "at": at, "facing": facing, "st": 20, "dx": 15, **keys}


def scenario(*figures, **keys):
    options = {"initiative": "fixed", "ties": "listed"}
    return tomli_w.dumps({"rules": "tft", "options": options, "figure": figures, **keys})


def settled(gm):
    """The latest update, once the server has renewed what it will."""

    def waits_for_a_person():
        update = gm.latest()
        always = {each.figure for each in update.view.orders if each.order == "always"}
        renewing = [e.owner for e in update.view.decisions if e.default_command.kind == "renew"]
        return always.isdisjoint(renewing) and update

    return eventually(waits_for_a_person)


def turn_of(seats, who, kind):
    """Give defaults until the figure may give that kind of command, and return its decision."""
    for _ in range(60):
        decisions = settled(seats["gm"]).view.decisions
        for each in decisions:
            if each.owner == who and kind in [offer.command.kind for offer in each.offers]:
                return each
        seats[decisions[0].seat].submit(decisions[0].default_command)
    raise AssertionError(f"{who} is never offered {kind}")


def act(seats, who, kind, /, **args):
    """Returns the number of its record."""
    decision = turn_of(seats, who, kind)
    return seats[decision.seat].submit(command(kind, decision.id, **args)).seq


def tokens(seat):
    return {each.id: each for each in seat.latest().view.tokens}


def told(seat, seq):
    return [line.text for line in seat.call("GetState", seq=seq).update.lines]
