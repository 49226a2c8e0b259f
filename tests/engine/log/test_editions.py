"""A table is played and audited under its own edition, whatever this release's latest is."""

import msgspec
import pytest

from fraylog_server.engine.log.records import encode
from fraylog_server.engine.referee.preview import seat_offers
from fraylog_server.engine.refusal import Refusal
from fraylog_server.engine.review.audit import audit
from fraylog_server.engine.rolls import Rolled
from fraylog_server.engine.table import Edition
from fraylog_server.kit.fights import act, give, story
from fraylog_server.rules.tft import RULES
from fraylog_server.rules.tft.board import Board
from fraylog_server.rules.tft.grappling import tackle
from tests.support.fights import first_edition, open_fight, scenario_of
from tests.support.scenes import FACE_TO_FACE, PAST_A_FRIEND

SAMPLES = {"duel": ("wolf", {"at": (0, 0)}), "ambush": ("thug", {"at": (0, 0)})}


def needs(step):
    return [event.needs for event in step.body.events if isinstance(event, Rolled)][:2]


def problems(fight):
    report = audit(fight.rules, map(encode, fight.bodies))
    return [*report.problems, *report.unchecked]


def move_to_the_latest(fight):
    (offer,) = [
        o for o in seat_offers(fight.rules, fight.table, "gm") if o.command.kind == "edition"
    ]
    return give(fight, "gm", "edition", **offer.command.args)


def shot_with_a_modifier(fight, **args):
    give(fight, "gm", "modifier", figure="ada", value=2, why="High ground", **args)
    return needs(act(fight, "ada", "attack", target="bram"))


@pytest.mark.parametrize(
    ("args", "expected"), [({}, [15, 17]), ({"roll": "attack.line"}, [17, 15])]
)
def test_a_modifier_goes_to_the_main_roll_unless_told_otherwise(args, expected):
    assert shot_with_a_modifier(open_fight(PAST_A_FRIEND), **args) == expected


def test_a_table_keeps_its_edition_until_the_gm_moves_it_and_a_rewind_does_not_undo_that():
    with first_edition():
        fight = open_fight(PAST_A_FRIEND)
    assert shot_with_a_modifier(fight) == [17, 15]
    with pytest.raises(Refusal, match="Only the GM"):
        give(fight, "red", "edition", edition=1, table_edition=2)
    with pytest.raises(Refusal, match="only to a later"):
        give(fight, "gm", "edition", edition=1, table_edition=99)

    move_to_the_latest(fight)
    give(fight, "gm", "rewind", to=0, why="Again")

    assert shot_with_a_modifier(fight) == [15, 17]
    assert problems(fight) == []
    assert "edition 2 of the table's rules" in " ".join(story(fight))
    assert "edition" not in [o.command.kind for o in seat_offers(RULES, fight.table, "gm")]


def test_a_log_cannot_claim_another_edition_than_it_was_played_under():
    fight = open_fight(PAST_A_FRIEND)
    shot_with_a_modifier(fight)
    first, *rest = fight.bodies
    forged = [first.but(command=first.command.but(args={})), *rest]
    assert [each.seq for each in audit(RULES, map(encode, forged)).problems] == [1]


@pytest.mark.parametrize("sample", SAMPLES)
@pytest.mark.parametrize("undo", ["rewind", "remove-figure"])
def test_a_new_figure_inherits_nothing_from_an_earlier_one_with_its_id(sample, undo):
    fight, (preset, place) = open_fight(sample), SAMPLES[sample]
    topic = next(iter(fight.rules.order_topics))

    def add():
        give(fight, "gm", "add-figure", preset=preset, name="Rex", side="red", why="So", **place)

    add()
    give(fight, "gm", "assign", figure="rex", seat="blue")
    give(fight, "blue", "order", figure="rex", topic=topic, order="never")
    give(fight, "gm", "modifier", figure="rex", value=5, why="So")
    give(fight, "gm", undo, why="So", **({"to": 0} if undo == "rewind" else {"figure": "rex"}))
    add()

    assert fight.table.seat_of("rex") == "red"
    assert (fight.table.seating.orders["rex"], fight.table.fight.tweaks) == ({topic: "ask"}, ())
    assert problems(fight) == []


class DatedBoard(Board):
    edition: int = 1


def tft_at(edition):
    """The rule set as a release whose latest edition is that one would have it."""

    class Dated(type(RULES)):
        board_type = DatedBoard
        book = RULES.book.but(edition=edition)

    return Dated()


def test_a_rule_set_keeps_an_old_ruling_behind_a_test_of_its_boards_edition(monkeypatch):
    contest = tackle.tackle_contest

    def mended(board, tackler, defender):
        attack, defense = contest(board, tackler, defender)
        return attack, defense.but(modifiers=()) if board.edition >= 2 else defense

    monkeypatch.setattr(tackle, "tackle_contest", mended)
    scenario = scenario_of(FACE_TO_FACE)
    board = DatedBoard(**msgspec.structs.asdict(scenario.board))
    old, new = (open_fight(scenario.but(rules=tft_at(n), board=board)) for n in (1, 2))
    assert needs(act(old, "ada", "tackle", target="bram")) == [12, 14]
    assert needs(act(new, "ada", "tackle", target="bram")) == [12, 12]
    (unchecked,) = audit(old.rules, map(encode, new.bodies)).unchecked
    assert 'edition 2 of the rule set "tft"' in unchecked.text

    old.rules = old.referee.rules = new.rules
    assert move_to_the_latest(old).table.edition == Edition(2, 2)
    give(old, "gm", "rewind", to=0, why="Again")
    assert needs(act(old, "ada", "tackle", target="bram")) == [12, 12]
    assert problems(old) == problems(new) == []
