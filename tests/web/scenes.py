"""Small fights, each set up one step before the thing under test."""

import io

import tomli_w
from PIL import Image

from fraylog_client.features import FEATURES
from tests.support.wire import sit

MARKUP = "<img src=x onerror=alert(1)>"


def scene(rules, *figures, **more):
    hexes = rules == "tft"
    return tomli_w.dumps(
        {
            "title": "A test of arms",
            "rules": rules,
            "options": {"initiative": "fixed"},
            "map": {"radius": 4} if hexes else {"width": 7, "height": 6},
            "figure": figures,
            **more,
        }
    )


def figure(name, side, at, **keys):
    return {"id": name, "name": name.title(), "side": side, "at": at} | keys


def hex_figure(name, side, at, facing, **keys):
    return figure(name, side, at, facing=facing) | {"st": 12, "dx": 12} | keys


def hex_duel(**bram):
    """Two swords, a short walk apart."""
    ada = hex_figure("ada", "red", [0, 1], "n", ready=["broadsword"], wounds=6)
    foe = hex_figure("bram", "blue", [0, -2], "s", ready=["broadsword"], wounds=6)
    return scene("tft", ada, foe | bram)


def square_duel(**bram):
    """Two swords, within reach of each other."""
    ada = figure("ada", "red", [2, 2], ready=["sword"], injuries=2)
    foe = figure("bram", "blue", [3, 2], ready=["sword"], injuries=2)
    return scene("llcf", ada, foe | bram)


FROM_THE_SIDE = scene(
    "tft",
    hex_figure("ada", "red", [1, 0], "nw", dx=13),
    hex_figure("bram", "blue", [0, 0], "n"),
)

A_HEAP = scene(
    "tft",
    hex_figure("ada", "red", [0, 0], "n", posture="prone"),
    hex_figure("bram", "blue", [0, 0], "s", posture="prone"),
    hex_figure("cato", "red", [0, 0], "se", posture="kneeling"),
    hold=[{"by": "ada", "on": "bram", "part": "head"}],
)

TWO_ON_ONE = scene(
    "llcf",
    figure("ada", "red", [1, 1]),
    figure("cato", "red", [1, 3]),
    figure("bram", "blue", [5, 2]),
)


def never_reacts(gm, who):
    """In `llcf`, so that an attack on that figure runs to its end."""
    for topic in ("dodge", "parry"):
        gm.give("order", figure=who, topic=topic, order="never")


def picture(color, size=(64, 64)):
    """A PNG file of one color."""
    file = io.BytesIO()
    Image.new("RGB", size, color).save(file, "PNG")
    return file.getvalue()


def two_rooms(rules, *figures, door=None, ground=None, **more):
    """Ten columns by five rows, walled between columns 4 and 5 but for a door in the middle row."""
    hexes = rules == "tft"
    west, east = ([cell_at(rules, column, row) for row in range(5)] for column in (4, 5))
    edges = [[a, b] for a in west for b in east if b[1] - a[1] in ((0, -1) if hexes else (0,))]
    doorway = [west[2], east[2]]
    walled = {
        "width": 10,
        "height": 5,
        "barriers": [each for each in edges if each != doorway],
        "doors": [{"between": doorway} | (door or {})],
    }
    return scene(rules, *figures, map=walled | (ground or {}), **more)


def cell_at(rules, column, row):
    return [column, row - column // 2 if rules == "tft" else row]


def armed(rules, name, side, column, row, **keys):
    at = cell_at(rules, column, row)
    if rules == "tft":
        return hex_figure(name, side, at, "se", ready=["broadsword"]) | keys
    return figure(name, side, at, ready=["sword"]) | keys


def seated(server, link):
    """A bare caller that understands maps and secrets."""
    caller = sit(server, link)
    caller.transport.features = ",".join(FEATURES)
    return caller


SPELLS = [
    *("magic fist", "fireball", "blur", "drop weapon", "aid", "sleep", "rope", "3-hex fire"),
    *("7-hex shadow", "3-hex wall", "slippery floor", "summon wolf", "illusion", "dazzle"),
    *("teleport", "stone flesh"),
]
A_WIZARD = scene(
    "tft",
    hex_figure("ada", "red", [0, 2], "n", st=40, dx=20, iq=16, spells=SPELLS),
    hex_figure("bram", "blue", [0, -2], "s", st=19, ready=["broadsword", "small shield"]),
)
