"""Rewinds and take-backs."""

import pytest

from fraylog_server.engine.refusal import Reason, Refusal
from fraylog_server.kit.fights import act, answer, decisions, give, play_smart
from tests.support.fights import open_fight
from tests.support.scenes import BREAKING_OFF, FACE_TO_FACE, provoked


def test_a_take_back_restores_all_of_the_state():
    """Not just the token's place: the movement is unspent too."""
    fight = open_fight(BREAKING_OFF)
    before = fight.table.fight
    act(fight, "cato", "move", path=((1, 2), (1, 3)))
    give(fight, "blue", "note", on=1, text="A note is no act.")
    assert give(fight, "red", "take-back").table.fight == before
    act(fight, "cato", "move", path=((2, 1),))


def test_no_take_back_across_a_roll():
    """Undo must not let a player draw again."""
    fight = open_fight(FACE_TO_FACE)
    act(fight, "ada", "tackle", target="bram")
    with pytest.raises(Refusal, match="rolled no dice"):
        give(fight, "red", "take-back")


def test_no_take_back_of_anothers_command_or_once_another_has_acted():
    fight = provoked()
    with pytest.raises(Refusal, match="your own"):
        give(fight, "blue", "take-back")
    act(fight, "bram", "decline")
    with pytest.raises(Refusal, match="nobody has acted"):
        give(fight, "red", "take-back")


def test_only_the_gm_rewinds_and_only_with_a_reason():
    fight = provoked()
    for seat, args, reason in [
        ("red", {"to": 0, "why": "Please"}, Reason.NOT_YOURS),
        ("gm", {"to": 0, "why": "  "}, Reason.INVALID),
        ("gm", {"to": 9, "why": "Ahead"}, Reason.INVALID),
    ]:
        with pytest.raises(Refusal) as caught:
            give(fight, seat, "rewind", **args)
        assert caught.value.reason is reason


def test_a_rewind_renews_decision_ids_and_leaves_seats_and_dice_where_they_are():
    fight = open_fight("duel")
    (old,) = decisions(fight)
    give(fight, "gm", "assign", figure=old.owner, seat="gm")
    ended = play_smart(fight).table
    rewound = give(fight, "gm", "rewind", to=0, why="Again").table
    assert rewound.fight == fight.fight_at(0)
    assert (rewound.chain, rewound.seating) == (ended.chain, ended.seating)
    with pytest.raises(Refusal, match="no longer open"):
        answer(fight, old, old.default)
    assert give(fight, "gm", "rewind", to=ended.seq, why="Redo").table.fight == ended.fight


def test_a_rewind_into_a_question_asks_it_again():
    fight = provoked()
    asked = fight.table.seq
    act(fight, "bram", "decline")
    give(fight, "gm", "rewind", to=asked, why="Bram misclicked")
    act(fight, "bram", "strike")
    assert [decision.owner for decision in decisions(fight)] == ["ada"]


def test_a_used_up_chain_anchors_the_next_on_the_record():
    fight = play_smart(open_fight("brawl", links=4))
    anchoring = [body for body in fight.bodies[1:] if body.anchor]
    assert anchoring
    assert all(body.links_left == 0 for body in anchoring)
    assert len({body.anchor.hash for body in anchoring}) == len(anchoring)
