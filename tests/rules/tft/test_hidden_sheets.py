"""Nothing that a side is offered or told depends on what an enemy's sheet hides."""

from random import Random

from fraylog_server.engine.log.audiences import Viewer
from fraylog_server.engine.log.telling import Telling
from fraylog_server.engine.referee.decisions import open_decisions
from fraylog_server.engine.referee.preview import preview
from fraylog_server.engine.sight import Audience
from fraylog_server.engine.values import Command
from fraylog_server.kit.fights import act, give, moments_of, play_smart
from fraylog_server.kit.traits import Effect
from fraylog_server.rules.tft import RULES
from fraylog_server.rules.tft.catalog import Nature
from fraylog_server.rules.tft.trait import Trait
from tests.rules.tft.random_scenarios import random_dungeon
from tests.rules.tft.scenes import action_of, person, scene
from tests.support.fights import open_fight

RED = Audience(("red",))


def with_another_sheet(figure):
    """The same to look at. Its ST and its harm are both tripled, and wounds become fatigue."""
    body = figure.body.but(ma=3, flying_ma=33, stops=4, attack="horn", damage="5d", reach=4)
    turn = figure.turn.but(hits=4, pace="run", tiebreak=(6,), second_shot="sling")
    return figure.but(
        st=3 * figure.st,
        wounds=3 * figure.fatigue,
        fatigue=3 * figure.wounds,
        dx=figure.dx + 5,
        body=body,
        turn=turn,
        status=figure.status if figure.conscious else "dead",
        talents=("acrobatics", "unarmed combat 3", "sword mastery", "two weapons"),
        carried=("tower shield", "charm"),
        nature=Nature(iq=19, breath="4d", tail=True, attacks_on_it=-3),
        people="elf",
        notes="A spy",
        effects=(Effect("blessed", Trait(dx=2, stops=2)),),
        shocked_until=99,
        reloading={"light crossbow": 2},
    )


def test_the_board_that_a_side_knows_is_the_same_whatever_the_sheets_of_its_enemies():
    """Offers, previews, refusals, questions, tokens and advice are all made from that board."""
    for seed in range(6):
        keys = random_dungeon(Random(seed)) | {"rules": "tft", "hide": ["sheets"]}
        keys["options"]["unarmed_engage"] = True
        fight = play_smart(open_fight(keys, seed), lambda each: each.table.seq >= 40)
        for board in [step.table.fight.board for step in fight.steps]:
            other = {w: with_another_sheet(f) for w, f in board.figures.items() if f.side != "red"}
            changed = board.but(figures=board.figures | other)
            assert RULES.observe(changed, "red") == RULES.observe(board, "red"), seed


def test_an_enemy_looks_the_same_whatever_it_has_paid_for_spells():
    bram = person("bram", (0, 1), st=10, wounds=2)
    board = scene(person("ada", (0, 0)), bram, hide=["sheets"]).table.fight.board
    for spent in ({"fatigue": 7, "spell_fatigue": 7}, {"aid": 3}, {"mana": 5}):
        changed = board.changing("bram", **spent)
        assert RULES.observe(changed, "red") == RULES.observe(board, "red"), spent


def test_a_side_does_not_learn_whom_its_spell_has_caught_unseen():
    ada = person("ada", (0, 0), dx=30, iq=16, spells=["dazzle"])
    fight = scene(ada, person("bram", (0, 3)), person("cato", (5, 0), hidden=True))
    act(fight, "ada", "cast", spell="dazzle")
    board = fight.table.fight.board
    assert [each.subject for each in board.magic] == ["bram", "cato"]
    assert [each.subject for each in RULES.observe(board, "red").magic] == ["bram"]


def test_an_enemys_token_has_its_gear_and_its_condition_but_no_number_of_its_sheet():
    for wounds, condition in ((0, "unhurt"), (8, "hurt"), (9, "badly hurt"), (17, "out")):
        bram = person("bram", (0, 1), st=17, wounds=wounds, ready=["club"], armor="cloth", stops=3)
        fight = scene(person("ada", (0, 0)), bram, person("cato", (5, 0)), hide=["sheets"])
        board = RULES.observe(fight.table.fight.board, "red")
        token = RULES.sight.outward_token(board, RULES.token(board, "bram"))
        assert (token.condition, token.health) == (condition, None)
        assert [each.value for each in token.stats] == ["club", "cloth, stops 1"]


def test_a_blow_has_odds_but_a_contest_has_none():
    ada, bram = person("ada", (0, 0), ready=["small shield"]), person("bram", (0, 1), dx=5)
    fight = scene(ada, bram, hide=["sheets"])
    decision = action_of(fight, "ada")

    def chance(kind, **args):
        command = Command(kind, {"target": "bram", **args})
        return preview(RULES, fight.table, "red", decision.id, command, RED).forecast.chance()

    assert chance("attack")
    assert (chance("tackle", drop="nothing"), chance("shield-rush")) == (None, None)


def test_a_side_is_told_what_an_onlooker_would_see():
    fight = scene(
        person("ada", (0, -9)),
        person("bram", (0, 0), ma=6),
        person("cato", (5, 0)),
        hide=["sheets"],
    )
    act(fight, "bram", "move", path=((0, -1), (0, -2), (0, -3), (0, -4)))
    give(fight, "gm", "effect", figure="bram", name="cursed", dx=-2, why="x")
    give(fight, "gm", "edit-figure", figure="bram", st=14, why="x")
    give(fight, "gm", "damage", figure="bram", hits=6, why="x")
    give(fight, "gm", "damage", figure="bram", hits=30, why="x")
    told = [Telling(RULES, each).to(Viewer("red", RED)).lines for each in moments_of(fight)]
    assert [line.text for lines in told for line in lines if "Bram" in line.text] == [
        "Bram moves 4 hexes to (0, -4), facing north.",
        "Bram is dealt harm.",
        "Bram is wounded.",
        "Bram is dealt harm.",
        "Bram is wounded.",
        "Bram is out of the fight.",
    ]
    (cato,) = open_decisions(RULES, fight.table)
    known = RULES.observe(fight.table.fight.board, "red")
    assert RULES.question_text(known, cato.source) == "It is Cato's move."
