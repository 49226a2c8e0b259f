import pytest

from fraylog_server.engine.referee.automatic import suggest
from fraylog_server.kit.fights import act, answer, decisions, play_smart
from fraylog_server.kit.hexes import distance
from fraylog_server.rules.tft.catalog import STANDARD_SPELLS
from tests.rules.tft.scenes import action_of, person, scene

SWORD = {"ready": ["broadsword"]}
SURE = {"iq": 16, "dx": 30}
"""With these dice, a wizard of this DX fails none of the casts that set up a scene."""


def wizard(name, at, *spells, **keys):
    return person(name, at, **{**SURE, "spells": list(spells), **keys})


def advice(fight, decision=None):
    return suggest(fight.rules, fight.table, decision or decisions(fight)[0])


def decision_of(fight, who, kind):
    while not (found := [d for d in decisions(fight) if (d.owner, d.source.kind) == (who, kind)]):
        answer(fight, waiting := decisions(fight)[0], waiting.default)
    return found[0]


def board_of(fight):
    return fight.table.fight.board


def played(fight, turns):
    first = len(fight.steps)
    play_smart(fight, lambda fight: board_of(fight).turn > turns)
    return [step.body.command for step in fight.steps[first:]]


@pytest.mark.parametrize(
    ("spell", "on"),
    [
        ("fireball", "bram"),
        ("sleep", "bram"),
        ("stone flesh", "ada"),
        ("summon wolf", None),
        ("frost", "bram"),
        ("bark", "ada"),
    ],
)
def test_it_casts_a_spell_for_what_its_parts_do(spell, on):
    own = {
        "frost": {"iq": 8, "kind": "thrown", "cost": 2, "damage": "2d"},
        "bark": {"iq": 8, "kind": "thrown", "turns": 3, "trait": {"stops": 3}},
    }
    fight = scene(wizard("ada", (0, -3), spell), person("bram", (0, 0), **SWORD), spells=own)
    command = advice(fight, action_of(fight, "ada"))
    assert (command.kind, command.args["spell"], command.args.get("target")) == ("cast", spell, on)


@pytest.mark.parametrize("st", [1, 2, 4, 6])
def test_no_spell_or_upkeep_takes_its_last_st(st):
    for spell in STANDARD_SPELLS:
        ada = wizard("ada", (0, -2), spell, wounds=12 - st)
        fight = scene(ada, person("bram", (0, 0), ma=0, **SWORD), map={"radius": 3})
        played(fight, 3)
        assert board_of(fight).figures["ada"].fatigue < st, spell


@pytest.mark.parametrize(
    ("bram", "hide", "casts"),
    [({"st": 5}, [], True), ({"st": 11}, [], False), ({"st": 5}, ["sheets"], False)],
)
def test_it_casts_death_spell_only_when_it_knows_that_it_will_stay_up(bram, hide, casts):
    bram = person("bram", (0, 0), ready=["dagger"], **bram)
    fight = scene(wizard("ada", (0, -2), "death spell"), bram, hide=hide)
    assert (advice(fight, action_of(fight, "ada")).kind == "cast") == casts


def test_it_allows_for_a_hidden_sheet_making_a_spell_dearer():
    ada = wizard("ada", (0, -1), "trip", wounds=8, ready=["staff"])
    fight = scene(ada, person("bram", (0, 0), st=30, ready=["great sword"]), hide=["sheets"])
    assert advice(fight, action_of(fight, "ada")).kind != "cast"


@pytest.mark.parametrize("keys", [{"spells": ["fireball"], "iq": 16}, {"ready": ["longbow"]}])
def test_it_sends_no_missile_that_would_come_back(keys):
    fight = scene(person("ada", (0, -4), **keys), wizard("bram", (0, 0), "reverse missiles"))
    act(fight, "bram", "cast", spell="reverse missiles", target="bram")
    assert advice(fight, action_of(fight, "ada")).kind == "pass"


def test_it_does_not_blast_two_friends_to_hurt_one_enemy():
    foe = person("bram", (0, 0), **SWORD)
    friends = [person(n, at, side="red", **SWORD) for n, at in (("cy", (1, -2)), ("di", (0, -2)))]
    alone, among = (scene(wizard("ada", (0, -1), "blast"), foe, *each) for each in ([], friends))
    assert advice(alone, action_of(alone, "ada")).kind == "cast"
    assert advice(among, action_of(among, "ada")).kind != "cast"


@pytest.mark.parametrize("kind", ["renewal", "movement"])
def test_it_keeps_a_spell_without_recasting_it_until_it_is_of_no_use(kind):
    ada = wizard("ada", (0, -5), "reverse missiles")
    fight = scene(ada, person("bram", (0, 0), ready=["longbow"]))
    act(fight, "ada", "cast", spell="reverse missiles", target="ada")
    assert advice(fight, decision_of(fight, "ada", "renewal")).kind == "renew"
    assert advice(fight, action_of(fight, "ada")).kind == "pass"
    act(fight, "bram", "ready", item="bare hands")
    assert advice(fight, decision_of(fight, "ada", kind)).kind == "dismiss"


def test_a_wizard_backs_off_one_hex_and_faces_its_foe():
    fight = scene(wizard("ada", (0, -3), "fireball", facing="n"), person("bram", (0, 0), **SWORD))
    move = advice(fight).args
    assert (len(move["path"]), distance(move["path"][0], (0, 0)), move["facing"]) == (1, 4, "s")


def test_it_empties_its_hands_to_cast_and_takes_to_the_air_when_it_can():
    ada = wizard("ada", (0, -5), "lightning", "flight", ready=["dagger"])
    fight = scene(ada, person("bram", (0, 0), **SWORD))
    assert advice(fight, action_of(fight, "ada")).args["item"] == "bare hands"
    act(fight, "ada", "ready", item="bare hands")
    act(fight, "ada", "cast", spell="flight", target="ada")
    assert advice(fight, decision_of(fight, "ada", "movement")).args["fly"]


def test_with_no_st_to_spare_it_fights_with_its_staff():
    ada = wizard("ada", (0, -3), "fireball", ready=["staff"], wounds=11)
    commands = played(scene(ada, person("bram", (0, 0), ma=0)), 1)
    assert next(each.args["weapon"] for each in commands if each.kind == "attack") == "staff"


def facing_a_wolf(spell, **keys):
    ada = wizard("ada", (0, -4), spell, mana=20)
    fight = scene(ada, person("bram", (0, 1), iq=14, armor="plate", ready=["dagger"]), **keys)
    creature = {"creature": "wolf"} if spell == "illusion" else {}
    act(fight, "ada", "cast", spell=spell, at=(0, 0), facing="s", **creature)
    return fight


def actions_in_six_turns(fight):
    kinds = []
    for _ in range(6):
        kinds.append(advice(fight, decision := action_of(fight, "bram")).kind)
        answer(fight, decision, decision.default)
    return kinds


def test_it_always_disbelieves_a_known_illusion_and_never_a_known_summoning():
    assert set(actions_in_six_turns(facing_a_wolf("illusion"))) == {"disbelieve"}
    assert "disbelieve" not in actions_in_six_turns(facing_a_wolf("summon wolf"))


@pytest.mark.parametrize("spell", ["illusion", "summon wolf"])
def test_where_sheets_are_hidden_it_doubts_now_and_then(spell):
    assert actions_in_six_turns(facing_a_wolf(spell, hide=["sheets"])).count("disbelieve") == 2


def test_an_illusory_wolf_goes_round_fire_just_as_a_real_one_does():
    paths = []
    for spell in ("summon wolf", "illusion"):
        fight = scene(wizard("ada", (0, -4), spell), wizard("bram", (0, 2), "3-hex fire"))
        fire = [(-1, 0), (0, 0), (1, -1)]
        act(fight, "ada", "cast", spell=spell, at=(0, -1), creature="wolf", **{"as": "wolf"})
        act(fight, "bram", "cast", spell="3-hex fire", cells=fire)
        paths.append(advice(fight, decision_of(fight, "wolf", "movement")).args["path"])
        assert set(fire).isdisjoint(paths[-1])
    assert paths[0] == paths[1]


@pytest.mark.parametrize(
    ("spell", "aim", "hexes"),
    [("7-hex fire", {"at": (0, 0)}, 2), ("avert", {"target": "bram"}, 2)],
)
def test_an_archer_gives_up_its_place_to_fire_or_avert(spell, aim, hexes):
    fight = scene(wizard("ada", (0, -3), spell), person("bram", (0, 0), ready=["longbow"]))
    act(fight, "ada", "cast", spell=spell, **aim)
    answer(fight, decision := decision_of(fight, "bram", "movement"), advice(fight, decision))
    assert distance(board_of(fight).figures["bram"].at, (0, 0)) == hexes


@pytest.mark.parametrize(("spell", "kind"), [("sleep", "wake"), ("rope", "untie")])
def test_it_frees_a_friend(spell, kind):
    friend = person("cy", (1, 0), **SWORD)
    fight = scene(wizard("ada", (0, -4), spell), person("bram", (0, 0), **SWORD), friend)
    act(fight, "ada", "cast", spell=spell, target="bram")
    assert advice(fight, decision_of(fight, "cy", "movement")).kind == "stay"
    assert advice(fight, action_of(fight, "cy")).kind == kind


def test_it_walks_up_to_a_frozen_enemy_and_finishes_it():
    fight = scene(wizard("ada", (0, -3), "freeze"), person("bram", (0, 0), **SWORD))
    assert played(fight, 3)[-1].kind == "finish"


@pytest.mark.parametrize("spells", [[], ["staff"]])
def test_it_leaves_a_staff_that_would_explode(spells):
    ada = person("ada", (0, -4), st=8, spells=spells)
    fight = scene(ada, person("bram", (0, 5)), ground=[{"item": "staff", "at": [0, -4]}])
    assert (advice(fight, action_of(fight, "ada")).kind == "pick-up") == bool(spells)
