"""Small scenes that many tests start from."""

from fraylog_server.kit.fights import act, decisions, give
from tests.support.fights import open_fight

FACE_TO_FACE = """
title = "Face to face"
rules = "tft"
options = { initiative = "fixed", ties = "listed", failed_tackle = "own-hex" }

[[figure]]
id = "ada"
side = "red"
at = [0, -1]
facing = "s"
st = 12
dx = 12

[[figure]]
id = "bram"
side = "blue"
at = [0, 0]
facing = "n"
st = 12
dx = 12
"""

BREAKING_OFF = """
title = "Breaking off"
rules = "llcf"
options = { initiative = "fixed" }

[[figure]]
id = "ada"
side = "red"
at = [5, 5]

[[figure]]
id = "cato"
side = "red"
at = [1, 1]

[[figure]]
id = "bram"
side = "blue"
at = [6, 5]
ready = ["sword"]
"""


def provoked(seed=1):
    """Ada has stepped away, and Bram is asked whether to strike."""
    fight = open_fight(BREAKING_OFF, seed)
    act(fight, "ada", "move", path=((4, 5), (3, 5)))
    assert [decision.owner for decision in decisions(fight)] == ["bram"]
    return fight


def failed_tackle():
    """On hand-rolled dice, Ada rolls 10 against 12 and Bram 11 against 14. Gives its first record.

    From the side Bram would need 8, and she would win.
    """
    fight = open_fight(FACE_TO_FACE)
    for seat in ("red", "blue"):
        give(fight, "gm", "seat", seat=seat, hand_dice=True)
    first = act(fight, "ada", "tackle", target="bram").body.seq
    act(fight, "ada", "enter", faces=(3, 3, 4))
    act(fight, "bram", "enter", faces=(4, 4, 3))
    return fight, first


PAST_A_FRIEND = """
title = "Past a friend"
rules = "tft"
options = { initiative = "fixed", ties = "listed" }
figure = [
    { id = "ada", side = "red", at = [0, -3], facing = "s", st = 12, dx = 15, ready = ["longbow"] },
    { id = "cato", side = "red", at = [0, -2], facing = "s", st = 12, dx = 8 },
    { id = "bram", side = "blue", at = [0, 0], facing = "n", st = 12, dx = 16 },
]
"""

# By rule set: Ada can attack Bram, on a roll with two modifiers under one rule.
IN_ARMOR = {
    "tft": FACE_TO_FACE.replace(
        "dx = 12", 'dx = 16\narmor = "chainmail"\nready = ["broadsword", "large shield"]', 1
    ).replace("dx = 12", "dx = 8"),
    "llcf": BREAKING_OFF.replace(
        'ready = ["sword"]', 'ready = ["sword", "shield"]\narmor = "plate"'
    ),
}
