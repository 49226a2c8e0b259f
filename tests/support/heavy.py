"""Scenario files that ask the most of searches, all within the documented limits.

In each, the figure `hero` of the side `red` is the first to move, and its enemies are `blue`.
"""

import json
from itertools import islice, product
from random import Random

from fraylog_server.engine.limits import FIGURES
from fraylog_server.kit.hexes import MOST_RADIUS, distance
from fraylog_server.rules.tft.catalog import STANDARD_SPELLS

_TFT_OPTIONS = {"initiative": "fixed", "ties": "listed"}
_PERSON = {"st": 12, "dx": 12}
_HUGE_BODY = [[q, r] for q in range(-2, 3) for r in range(6) if (q, r) != (0, 0)]
_HUGE_SHAPE = {"30": {"body": _HUGE_BODY, "front": [[-1, -1], [0, -1], [1, -1]], "rear": [[0, 6]]}}
_HUGE = {"size": 30, "st": 200, "dx": 12, "ma": 60}
_BOWS = {f"bow {n}": {"damage": "1d", "kind": "missile", "thrown": True} for n in range(11)}


def _inline(value):
    """TOML on one line, since a list of 40,000 cells must stay within a file's size."""
    if isinstance(value, dict):
        return "{" + ",".join(f'"{key}"={_inline(each)}' for key, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(_inline, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def _file(title, rules, hero, foes, friends=(), **keys):
    figures = [
        {"id": "hero", "side": "red", **hero},
        *[{"id": f"friend-{n}", "side": "red", **each} for n, each in enumerate(friends, 1)],
        *[{"id": f"foe-{n}", "side": "blue", **each} for n, each in enumerate(foes, 1)],
    ]
    options = _TFT_OPTIONS if rules == "tft" else {"initiative": "fixed"}
    keys = {"title": title, "rules": rules, "options": options, "figure": figures, **keys}
    return "".join(f"{key} = {_inline(value)}\n" for key, value in keys.items())


def _hexes(radius):
    """From the middle outward."""
    cells = product(range(-radius, radius + 1), repeat=2)
    inside = [cell for cell in cells if distance(cell, (0, 0)) <= radius]
    return sorted(inside, key=lambda cell: distance(cell, (0, 0)))


def _many(cells, **keys):
    return [{"at": cell, **keys} for cell in islice(cells, FIGURES - 1)]


def dragon(radius=25, foes=((0, -12),), **keys):
    """The stock dragon, flying."""
    hero = {"creature": "dragon", "at": [0, 0], "flying": True, **keys}
    return _file("Dragon", "tft", hero, _many(foes, facing="s", **_PERSON), map={"radius": radius})


def huge_dragon():
    return dragon(110, [(0, -45)], ma=60, flying_ma=60, size=7)


def sprinter():
    """One hex, with the most MA."""
    foes = _many([(0, -55)], **_PERSON)
    return _file("Sprinter", "tft", {"at": [0, 0], "ma": 60, **_PERSON}, foes, map={"radius": 110})


def walled_giants(radius=40, gap=0):
    """Five giants on each side of a wall, which stops `gap` hexes short of the southern edge."""
    walls = [[0, r] for r in range(-radius, radius + 1 - gap)]
    west, east = (
        [{"creature": "giant", "at": [q, 4 * n - 8 - q // 2], "facing": facing} for n in range(5)]
        for q, facing in ((-8, "se"), (8, "nw"))
    )
    ground = {"radius": radius, "walls": walls}
    return _file("Walled giants", "tft", west[0], east, west[1:], map=ground)


def hex_maze():
    """Rings of wall over the largest map, each with one door, and a foe outside the last."""
    walls = [
        cell
        for cell in _hexes(MOST_RADIUS - 1)
        if (ring := distance(cell, (0, 0))) % 2 and cell != (0, ring if ring % 4 == 1 else -ring)
    ]
    hero, foes = {"at": [0, 0], "ma": 60, **_PERSON}, _many([(0, MOST_RADIUS)], **_PERSON)
    return _file("Maze", "tft", hero, foes, map={"radius": MOST_RADIUS, "walls": walls})


def _spaced(step, beyond):
    cells = _hexes(MOST_RADIUS - 8)
    return [(q, r) for q, r in cells if q % step == r % step == 0 and abs(q) + abs(r) > beyond]


def huge_crowd(**keys):
    """The most figures, all of the largest size."""
    foes, ground = _many(_spaced(12, 0), **_HUGE, **keys), {"radius": MOST_RADIUS}
    return _file("Huge crowd", "tft", {"at": [0, 0], **_HUGE}, foes, map=ground, shapes=_HUGE_SHAPE)


def huge_fallen():
    """The same, lying down, so that none of them ends a move."""
    return huge_crowd(posture="prone")


def huge_archer():
    """Eleven bows, and the most foes of the largest size, all far away behind a wall."""
    hero = {"at": [0, 110], **_PERSON, "grips": 12, "ready": list(_BOWS)}
    foes = _many([(q, r) for q, r in _spaced(7, 0) if r < -20], **_HUGE)
    walls = [cell for cell in _hexes(MOST_RADIUS) if cell[1] == -10]
    ground = {"radius": MOST_RADIUS, "walls": walls}
    return _file("Archer", "tft", hero, foes, map=ground, shapes=_HUGE_SHAPE, weapons=_BOWS)


def archmage():
    """Every spell, and the most foes of the largest size, all far away behind a wall."""
    hero = {"at": [0, 110], **_PERSON, "iq": 20, "mana": 1_000, "spells": list(STANDARD_SPELLS)}
    foes = _many([(q, r) for q, r in _spaced(7, 0) if r < -20], **_HUGE)
    ground = {"radius": MOST_RADIUS, "walls": [c for c in _hexes(MOST_RADIUS) if c[1] == -10]}
    return _file("Archmage", "tft", hero, foes, map=ground, shapes=_HUGE_SHAPE)


def mobbed_archmage():
    """Every spell, with a foe in every hex that a creation could reach."""
    hero = {"at": [0, 0], **_PERSON, "iq": 20, "mana": 1_000, "spells": list(STANDARD_SPELLS)}
    foes = _many(_hexes(9)[1:], **_PERSON)
    return _file("Mobbed", "tft", hero, foes, map={"radius": 60}, hide=["figures"])


def line_of_fire():
    """An archer at one end of the longest line, with a foe in every other hex of it."""
    hero = {"at": [0, MOST_RADIUS], **_PERSON, "grips": 12, "ready": list(_BOWS)}
    foes = _many([(0, r) for r in range(-MOST_RADIUS, MOST_RADIUS - 2)], **_PERSON)
    return _file("Line of fire", "tft", hero, foes, map={"radius": MOST_RADIUS}, weapons=_BOWS)


def kraken():
    """Twelve arms and the longest reach, with every foe inside it."""
    hero = {"at": [0, 0], **_PERSON, "ma": 60, "grips": 12, "reach": 10, "carried": list(_BOWS)}
    foes = _many(_hexes(10)[19:], **_PERSON)
    lying = [{"item": name, "at": [0, 0]} for name in _BOWS] * 90
    return _file("Kraken", "tft", hero, foes, map={"radius": 60}, weapons=_BOWS, ground=lying)


def heap():
    """Every foe in one hex, for a tackler who has eleven things to drop."""
    hero = {"at": [0, 0], **_PERSON, "ma": 60, "grips": 12, "ready": list(_BOWS)}
    foes = _many([(0, -25)] * FIGURES, creature="rat", posture="kneeling")
    return _file("Heap", "tft", hero, foes, map={"radius": 60}, weapons=_BOWS)


def swarmed():
    """The most holds, by foes too small to stop the one that carries them along."""
    foes = _many([(0, 0)] * FIGURES, size="1/100", grips=4, **_PERSON)
    holds = [{"by": f"foe-{n}", "on": "hero"} for n in range(1, FIGURES)] * 4
    hero, ground = {"at": [0, 0], **_HUGE}, {"radius": MOST_RADIUS}
    return _file("Swarmed", "tft", hero, foes, map=ground, shapes=_HUGE_SHAPE, hold=holds)


def fast_runner(foes=((190, 190),), **ground):
    """The highest speed, in the middle of the largest square map."""
    hero, ground = {"at": [100, 100], "speed": 150}, {"width": 200, "height": 200, **ground}
    return _file("Runner", "llcf", hero, _many(foes, ready=["sword"]), map=ground)


def rough_ground():
    """The same, with about 40,000 cells and edges of every kind of terrain."""
    rng = Random(1)
    cells = [cell for cell in product(range(199), repeat=2) if cell != (100, 100)]
    rng.shuffle(cells)
    walls = [cell for cell in cells[:1_000] if cell != (190, 190)]
    solid = set(walls)
    clear = [(x, y) for x, y in cells if solid.isdisjoint([(x, y), (x + 1, y), (x, y + 1)])]
    return fast_runner(
        walls=walls,
        difficult=clear[:15_000],
        obscured=clear[10_000:25_000],
        half_cover=[[(x, y), (x + 1, y)] for x, y in clear[25_000:33_000]],
        full_cover=[[(x, y), (x, y + 1)] for x, y in clear[33_000:35_000]],
    )


def gauntlet():
    """The most foes, with the longest names, packed so that every way out provokes many."""
    cells = [(x, y) for x in range(79, 123, 3) for y in range(79, 123, 2)]
    cells.sort(key=lambda cell: max(abs(cell[0] - 100), abs(cell[1] - 100)))
    foes = [
        each | {"name": f"{n:03}" + "\N{CROSSED SWORDS}" * 77}
        for n, each in enumerate(_many(cells, ready=["sword"]))
    ]
    hero = {"at": [100, 100], "speed": 150}
    return _file("Gauntlet", "llcf", hero, foes, map={"width": 200, "height": 200})


def walled_squares(side=200, gap=0):
    """A wall down the middle, which stops `gap` squares short of the southern edge."""
    middle = side // 2
    ground = {"width": side, "height": side, "walls": [[middle, y] for y in range(side - gap)]}
    foes = _many([(middle + 8, middle)])
    return _file(
        "Walled", "llcf", {"at": [middle - 8, middle], "ready": ["sword"]}, foes, map=ground
    )


def long_hall(width=10_000, height=4):
    """An archer, and the most foes at the far end of a very long map, behind a wall."""
    beyond = product(range(width - FIGURES, width), range(height))
    walls = [[width - FIGURES - 1, y] for y in range(height)]
    hero = {"at": [0, 0], "speed": 150, "ready": ["great bow"]}
    bow = {"great bow": {"itm": 0, "hands": 2, "range": 100_000}}
    ground = {"width": width, "height": height, "walls": walls}
    return _file("Long hall", "llcf", hero, _many(beyond), map=ground, weapons=bow)


def wide_hall():
    return long_hall(400, 100)


def foggy_archer():
    """An archer with cover in every square that it can get to, and a foe far away."""
    fog = [cell for cell in product(range(70, 131), range(31)) if cell != (100, 0)]
    hero = {"at": [100, 0], "speed": 150, "ready": ["great bow"]}
    bow = {"great bow": {"itm": 0, "hands": 2, "range": 100_000}}
    ground = {"width": 200, "height": 200, "obscured": fog, "walls": [[0, 199]]}
    return _file("Fog", "llcf", hero, _many([(199, 199)]), map=ground, weapons=bow)


SCENARIOS = {
    make.__name__: make
    for make in (
        *(dragon, huge_dragon, sprinter, walled_giants, hex_maze, huge_crowd, huge_fallen),
        *(huge_archer, line_of_fire, kraken, heap, swarmed, archmage, mobbed_archmage),
        *(fast_runner, rough_ground, gauntlet, walled_squares, long_hall, wide_hall, foggy_archer),
    )
}
