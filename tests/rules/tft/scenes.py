"""Small fights, set up in a line or two."""

from fraylog_server.kit.fights import answer, decisions
from tests.support.fights import open_fight


def person(name, at, **keys):
    """Ada is red and faces south; anyone else is blue and faces north."""
    side, facing = ("red", "s") if name == "ada" else ("blue", "n")
    stats = {} if "creature" in keys else {"st": 12, "dx": 12}
    return {"id": name, "side": side, "at": list(at), "facing": facing, **stats, **keys}


def document(*figures, **keys):
    options = {"initiative": "fixed", "ties": "listed"}
    return {"rules": "tft", "options": options, "figure": list(figures), **keys}


def scene(*figures, **keys):
    return open_fight(document(*figures, **keys))


def action_of(fight, who):
    """Give default answers until it is that figure's turn to act."""
    while (decision := decisions(fight)[0]).owner != who or decision.source.kind != "action":
        answer(fight, decision, decision.default)
    return decision
