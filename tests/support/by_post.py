"""Four players against two bots, by post: how often does each have to come to the table?"""

from collections import Counter

import tomli_w

from tests.support.wire import eventually, open_seats

PLAYERS = ("ada", "bo", "cy", "di")
TURNS = 5
# Everyone is tough, so that the fight lasts.
_KEYS = {
    "tft": (
        {"st": 60, "dx": 12, "ready": ["broadsword"], "facing": "s"},
        {"st": 200, "dx": 10, "ready": ["shortsword"], "facing": "n"},
    ),
    "llcf": ({"ready": ["sword"], "pc": True, "luck": 1}, {"ready": ["sword"]}),
}
_HOUSE_RULES = {
    "tft": {"bare_hands": {"500": "1d-4"}},
    "llcf": {"core": {"harm_threshold": 0}, "weapons": {"sword": {"itm": -10}}},
}


def scenario(rules):
    player, foe = _KEYS[rules]
    figures = [
        {"id": who, "side": "party", "seat": who, "at": [n, 0], **player}
        for n, who in enumerate(PLAYERS)
    ]
    figures += [{"id": f"orc{n}", "side": "orcs", "at": [n, 5], **foe} for n in (1, 2)]
    return tomli_w.dumps({"rules": rules, "figure": figures, **_HOUSE_RULES[rules]})


def visits(server, rules, seed, *, planning):
    """A visit lasts until the table waits for someone else, or for a later turn.

    Players who plan give standing orders at first, and take the first ready-made plan at each
    visit. The others do as the bot advises.
    """
    seats = open_seats(server, scenario(rules), seed=seed, bots=["orcs", "gm"])
    gm, counts = seats["gm"], Counter()

    def at_rest():
        latest = gm.latest()
        # Its reply comes only once every plan that is due has been carried out.
        gm.call("SetPlan", plan={"figure": "orc1"})
        is_still = gm.latest().seq == latest.seq
        return is_still and not any(map(is_automatic, latest.view.decisions)) and latest.view

    def is_automatic(decision):
        kinds = {each.command.kind for each in decision.offers}
        is_ordered = decision.interrupts or kinds & {"move-first", "force-retreat"}
        return decision.seat not in PLAYERS or (planning and is_ordered)

    for who in PLAYERS if planning else ():
        for each in gm.call("GetTable").table.order_topics:
            if each.topic != "stay":
                order = "always" if each.topic in ("move-first", "strike") else "never"
                seats[who].give("order", figure=who, topic=each.topic, order=order)
    last = None
    while (view := eventually(at_rest)).decisions and view.turn <= TURNS:
        stays = [each for each in view.decisions if (each.seat, view.turn) == last]
        decision = (stays or view.decisions)[0]
        seat = seats[who := decision.seat]
        counts[who] += not stays
        last = who, view.turn
        if planning and not stays:
            seat.call("SetPlan", plan=seat.call("GetPlanOffers", figure=who).plans[0])
        else:
            seat.submit(seat.call("Suggest", decision_id=decision.id).command)
    assert view.turn > TURNS
    return counts, gm
