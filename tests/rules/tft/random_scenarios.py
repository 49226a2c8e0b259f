"""Random figures, sizes and gear, packed close enough that every rule gets used."""

from contextlib import suppress

import msgspec

from fraylog_server.engine.refusal import Refusal
from fraylog_server.kit.hexes import FACINGS, distance, neighbors
from fraylog_server.rules.tft import RULES
from fraylog_server.rules.tft.board import PARTS
from fraylog_server.rules.tft.setup.catalog_files import extended, first_catalog, standard_catalog
from fraylog_server.rules.tft.trait import SKILLS


def random_dungeon(rng):
    """With barriers, doors, darkness and lights, and mostly with something hidden."""
    scenario = random_scenario(rng)
    grid = scenario["map"]
    span = range(-grid["radius"], grid["radius"] + 1)
    cells = [(q, r) for q in span for r in span if distance((q, r), (0, 0)) <= grid["radius"]]
    inner = [cell for cell in cells if distance(cell, (0, 0)) < 3]
    hides = rng.random() < 0.7
    grid |= {
        "barriers": [],
        "doors": [],
        "dark": rng.sample(cells, rng.choice([0, len(cells) // 2, len(cells)])),
    }
    for _ in range(rng.randint(4, 24)):
        at = rng.choice(inner)
        between = [at, rng.choice(neighbors(at))]
        flags = {"open": 0.4, "locked": 0.15, "secret": 0.15 * hides}
        door = {"between": between} | {key: rng.random() < odds for key, odds in flags.items()}
        key, entry = ("doors", door) if rng.random() < 0.3 else ("barriers", between)
        _add_if_possible(scenario, grid[key], entry)
    for figure in scenario["figure"]:
        figure |= {"light": rng.choice([0, 0, 0, 2]), "hidden": hides and rng.random() < 0.25}
    kinds = ["figures", "map", "sheets"]
    return scenario | {"hide": rng.sample(kinds, rng.randint(1, 3))} if hides else scenario


def random_scenario(rng):
    radius = rng.randint(3, 6)
    span = range(-radius, radius + 1)
    cells = [[q, r] for q in span for r in span if 1 < distance((q, r), (0, 0)) <= radius]
    near = [
        [q, r] for q in span for r in span if distance((q, r), (0, 0)) <= rng.randint(1, radius)
    ]
    scenario = {
        "options": {option.name: rng.choice(option.choices) for option in RULES.book.option},
        "map": {"radius": radius, "walls": rng.sample(cells, rng.randint(0, 4))},
        "figure": [
            _person(rng, 0, "red", [0, 0]),
            _person(rng, 1, "blue", rng.choice([[0, 0], [0, 1]])),
        ],
        "hold": [],
        "numbers": {
            name: rng.choice([each.minimum, each.maximum, rng.randint(each.minimum, each.maximum)])
            for name, each in rng.sample(list(RULES.book.numbers().items()), rng.choice([0, 0, 25]))
        },
        "items": {"charm": {"dx": 1, "stops": 1, "to_hit": 1, "ma": -1}},
    }
    sides = ["red", "blue", "green"][: rng.choice([2, 2, 3])]
    for number in range(2, rng.randint(2, 7)):
        make = rng.choice([_person, _creature])
        _add_if_possible(
            scenario, scenario["figure"], make(rng, number, rng.choice(sides), rng.choice(near))
        )
    for _ in range(rng.randint(0, 6)):
        by, on = (rng.choice(scenario["figure"])["id"] for _ in range(2))
        hold = {"by": by, "on": on, "part": rng.choice(PARTS), "developed": rng.random() < 0.4}
        _add_if_possible(scenario, scenario["hold"], hold)
    return scenario


def random_wizards(rng, spells, own=None):
    """A random fight, half of the time in a dungeon, in which most people know those spells."""
    scenario = rng.choice([random_scenario, random_dungeon])(rng) | {"spells": own or {}}
    others = list(standard_catalog().spells)
    for number, figure in enumerate(scenario["figure"]):
        if "creature" not in figure and (number < 2 or rng.random() < 0.6):
            figure |= {
                "iq": rng.choice([16, 20]),
                "st": rng.choice([figure["st"], 19, 35]),
                "dx": rng.randint(13, 22),
                "mana": rng.choice([0, 10, 40]),
                "silver": rng.random() < 0.7,
                "spells": [*spells, *rng.sample(others, rng.choice([0, 2]))],
                "ready": rng.choice([[], [], ["staff"]]) if number else [],
            }
    # A staff may have taken the hand that a hold needed.
    holds, scenario["hold"] = scenario["hold"], []
    for hold in holds:
        _add_if_possible(scenario, scenario["hold"], hold)
    return scenario


def random_spells(rng, count):
    """A scenario's own spells, each of a few parts of standard ones, in any mix that it accepts."""
    standard = list(map(msgspec.to_builtins, standard_catalog().spells.values()))
    spells = {}
    while len(spells) < count:
        keys = {key: value for each in rng.sample(standard, 3) for key, value in each.items()}
        keys = {k: v for k, v in keys.items() if k in ("iq", "kind") or rng.random() < 0.7}
        with suppress(Refusal):
            extended(first_catalog(), {"spells": {"own": keys}})
            spells[f"own {len(spells)}"] = keys
    return spells


def _add_if_possible(scenario, entries, entry):
    entries.append(entry)
    try:
        RULES.set_up({key: scenario[key] for key in scenario if key != "hide"})
    except Refusal:
        entries.pop()


def _placed(rng, number, side, at):
    posture = rng.choices(["standing", "kneeling", "prone"], [8, 1, 1])[0]
    facing = rng.choice(FACINGS)
    return {"id": f"f{number}", "side": side, "at": at, "facing": facing, "posture": posture}


def _person(rng, number, side, at):
    catalog = standard_catalog()
    items = [*catalog.weapons, *catalog.shields, "torch", "charm", "spear", "main-gauche"]
    ready = rng.sample(items, rng.choice([0, 0, 1, 1, 2, 2]))
    return _placed(rng, number, side, at) | {
        "st": rng.randint(8, 17),
        "dx": rng.randint(9, 18),
        "armor": rng.choice(["none", "none", "none", *catalog.armor]),
        "ready": ready if sum(map(catalog.fewest_hands_for, ready)) <= 2 else ready[:1],
        "carried": rng.sample(items, rng.randint(0, 2)),
        "talents": rng.sample(rng.choice([SKILLS, list(catalog.talents)]), rng.randint(0, 2)),
        "people": rng.choice(list(catalog.peoples)),
        "wounds": rng.choice([0, 0, 0, 5]),
    }


def _creature(rng, number, side, at):
    keys = {
        "creature": rng.choice(list(standard_catalog().creatures)),
        "flying": rng.random() < 0.1,
    }
    if rng.random() < 0.25:
        keys |= {"size": rng.choice(["1/6", "1/3", "1/2", "3/2", 2, 5]), "reach": rng.randint(1, 2)}
    return _placed(rng, number, side, at) | keys
