"""Two fights that differ only in a secret spell give an enemy the same replies."""

import pytest

from fraylog.v1.table_service_pb2 import DESCRIPTOR, EXPORT_FORMAT_MARKDOWN
from tests.live import twins, wizards
from tests.live.wizards import fighter, scenario, settled, tokens, told, wizard
from tests.support.inbox import Inbox
from tests.support.servers import Server
from tests.support.wire import LONG, host_of

RED_SPELLS = ("destroy creation", "remove thrown spell", "control animal", "sleep", "fireball")
TARGETS = ("wolf", "zed")
PROTECTIONS = [("stone flesh", "spell shield"), ("reverse missiles", "slippery floor")]
if LONG:
    PROTECTIONS += [("iron flesh", "shock shield"), ("stone flesh", "reverse missiles")]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    flags = ("--commands-per-second", "100000", "--notify-seconds", "0")
    with Server(tmp_path_factory.mktemp("leaks"), None, *flags) as each:
        yield each


class Twins(twins.TwinTables):
    """Ada and Mira, of red, face Zed, of blue, who knows other spells at each table."""

    guesses = (*TARGETS, "wulf")
    tries = (
        *[("cast", {"spell": spell, "target": who}) for spell in RED_SPELLS for who in TARGETS],
        ("cast", {"spell": "remove thrown spell", "target": "zed", "ends": "stone flesh"}),
        ("cast", {"spell": "fireball", "at": (2, 3)}),
        ("cast", {"spell": "fireball", "on_hex": True}),
        ("cast", {"spell": "hex of sloth"}),
        ("dismiss", {"target": "wolf"}),
        ("disbelieve", {"target": "wolf"}),
        ("disbelieve", {"target": "zed"}),
    )

    def __init__(self, server, hide, spells, seed=2, **zed):
        ada = fighter("ada", "red", (0, 0), st=40, iq=10, ready=["broadsword"])
        mira = wizard("mira", "red", (1, -2), *RED_SPELLS)
        own_spells = ("hex of sloths", "pox" if "sheets" in hide else "hex of sloths")
        scenarios = [
            scenario(
                ada,
                mira,
                wizard("zed", "blue", (0, 4), *known, own, **zed),
                hide=hide,
                spells={own: {"iq": 8, "kind": "thrown", "turns": 2}},
            )
            for known, own in zip(spells, own_spells, strict=True)
        ]
        super().__init__(server, scenarios, seed)

    def act(self, who, kind, *each, **args):
        """`each` has further arguments for each table. The records must keep in step."""
        one, other = [
            wizards.act(table, who, kind, **args, **more)
            for table, more in zip(self.tables, each or ({}, {}), strict=True)
        ]
        assert one == other
        return one

    def check_at(self, who, kind, *seats):
        """Check just when the figure may do that."""
        for table in self.tables:
            wizards.turn_of(table, who, kind)
        self.check("red", *seats)

    def rolls_in(self, seq):
        updates = [gm.call("GetState", seq=seq).update for gm in self.gms]
        return [next(e.roll.success for e in each.lines if e.HasField("roll")) for each in updates]

    def revealed_stories(self):
        for gm in self.gms:
            settled(gm)
            gm.give("reveal")
        for table in self.tables:
            verdict = table["red"].call("Verify")
            assert verdict.ok, verdict
            assert not (verdict.unchecked or verdict.differences)
            yield table["red"].export(format=EXPORT_FORMAT_MARKDOWN).decode()


def test_an_enemy_cannot_tell_a_summoned_wolf_from_an_illusion(server):
    # Upkeep takes the summoner below half of its ST, and the illusionist not.
    fights = Twins(server, ["sheets"], [["summon wolf"], ["illusion"]], st=9, seed=4)
    real, unreal = {"spell": "summon wolf"}, {"spell": "illusion", "creature": "wolf"}
    with Inbox() as inbox:
        for twin, gm in enumerate(fights.gms):
            notify = {"table_id": gm.table_id, "url": inbox.url(twin), "seat": "red"}
            host_of(server).call("SetNotification", **notify)
            inbox.until("will come here", twin)
        fights.act("zed", "cast", real, unreal, at=(0, 1), facing="n")
        fights.check_at("mira", "cast", "spectator")
        fights.act("ada", "pass")

        # A secret roll at just one table makes the dice for disbelief differ.
        fights.gms[0].give("roll", formula="1d", secret=True, why="Shuffle")
        fights.gms[1].give("modifier", figure="zed", value=1, why="Shuffle")
        assert fights.rolls_in(fights.act("ada", "disbelieve", target="wolf")) == [True, False]
        fights.act("wolf", "attack", target="ada")
        fights.check_at("ada", "attack")
        while "wolf" in tokens(fights.gms[0]):
            fights.act("ada", "attack", target="wolf")
        fights.check_at("mira", "cast", "spectator")

        news = []
        for twin, gm in enumerate(fights.gms):
            gm.note("That is all.")
            inbox.until("That is all.", twin)
            # Where one message ends and the next begins is a matter of timing.
            stories = [each.rpartition("\n\n")[0] for each in inbox.messages(twin)[1:]]
            news.append("\n".join(filter(None, stories)))
    assert news[0] == news[1]
    assert "Wolf vanishes." in news[0]
    assert fights.calls == set(DESCRIPTOR.services_by_name["TableService"].methods_by_name)
    summoned, illusion = fights.revealed_stories()
    assert "Wolf is real." in summoned
    assert "Wolf is an illusion" in illusion


@pytest.mark.parametrize("spells", PROTECTIONS, ids=str)
def test_an_enemy_cannot_tell_one_protection_from_another_until_it_has_an_effect(server, spells):
    fights = Twins(server, ["sheets"], [[each] for each in spells], st=9)
    aims = [{"at": (0, 7)} if each == "slippery floor" else {"target": "zed"} for each in spells]
    casts = [{"spell": spell, **aim} for spell, aim in zip(spells, aims, strict=True)]
    fights.act("zed", "move", path=[], facing="s")
    seq = fights.act("zed", "cast", *casts)
    assert fights.rolls_in(seq) == [True, True]
    fights.act("mira", "pass")
    fights.check_at("mira", "cast", *["spectator"] * LONG)

    fights.act("mira", "cast", spell="fireball", target="zed", power=2)
    seq = fights.act("zed", "decline")
    assert f"{spells[0].title()} on Zed comes to light." in told(fights.tables[0]["red"], seq)
    for spell, story in zip(spells, fights.revealed_stories(), strict=True):
        assert f"Zed casts {spell.title()}" in story


@pytest.mark.parametrize("hide", [["figures"], ["figures", "map", "sheets"]][: 1 + LONG], ids=str)
def test_an_enemy_cannot_tell_where_an_invisible_wizard_is(server, hide):
    spells = ["invisibility", "summon wolf", "blur"]
    fights = Twins(server, hide, [spells, spells], seed=1, st=30)
    fights.act("zed", "cast", spell="invisibility", target="zed")
    assert "zed" not in tokens(fights.tables[0]["red"])
    fights.act("zed", "move", {"path": [(1, 3)]}, {"path": [(-1, 4)]}, facing="n")
    fights.act("zed", "cast", spell="summon wolf", at=(0, 1), facing="n")
    fights.act("zed", "move", {"path": [(2, 3)]}, {"path": [(-2, 4)]}, facing="n")
    fights.check_at("ada", "attack")
    fights.act("zed", "cast", spell="blur", target="wolf")
    assert "blur" in tokens(fights.tables[0]["red"])["wolf"].tags
    fights.check_at("ada", "move", "spectator")
    one, other = fights.revealed_stories()
    assert "to (2, 3)" in one
    assert "to (-2, 4)" in other
