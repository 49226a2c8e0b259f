"""An action that asks is paused, and is run again from its start by the answer."""

import pytest

from fraylog_server.engine.fight import STALLED
from fraylog_server.engine.log.records import Request, encode
from fraylog_server.engine.log.table_events import Failed
from fraylog_server.engine.play import Play
from fraylog_server.engine.refusal import Reason, Refusal
from fraylog_server.engine.review.audit import audit
from fraylog_server.engine.rolls import Modifier
from fraylog_server.engine.values import Command
from fraylog_server.kit.fights import act, answer, decisions, give, story
from tests.support.fights import open_fight
from tests.support.scenes import BREAKING_OFF, FACE_TO_FACE, failed_tackle, provoked


def refusal_of(attempt, *args, **kwargs):
    with pytest.raises(Refusal) as caught:
        attempt(*args, **kwargs)
    return caught.value


def test_a_decision_outlives_unrelated_records_and_is_answered_once():
    """Simultaneous moves are not dropped, and a second click does not answer the next question."""
    fight = open_fight(
        FACE_TO_FACE + '[[figure]]\nid="cy"\nside="red"\nat=[5,0]\nfacing="n"\nst=9\ndx=9'
    )
    ada, cy = decisions(fight)
    answer(fight, ada, ada.default)
    give(fight, "spectator", "note", on=0, text="Go on!")
    assert decisions(fight) == [cy]
    assert refusal_of(answer, fight, ada, ada.default).reason is Reason.STALE
    answer(fight, cy, cy.default)


def test_someone_elses_decision_is_refused_but_the_gm_may_answer_it():
    fight = provoked()
    (decision,) = decisions(fight)
    for seat in ("red", "spectator"):
        request = Request("x", seat, "decline", {}, decision.id)
        assert refusal_of(fight.submit, request).reason is Reason.NOT_YOURS
    fight.submit(Request("x", "gm", "decline", {}, decision.id))
    assert fight.rules.report(fight.table.fight.board, "ada")["at"] in ([3, 5], (3, 5))


def test_other_decisions_wait_for_the_answer():
    fight = open_fight(BREAKING_OFF)
    cato = decisions(fight)[1]
    act(fight, "ada", "move", path=((4, 5),))
    refusal = refusal_of(answer, fight, cato, cato.default)
    assert (refusal.reason, refusal.message) == (
        Reason.WAITING,
        "Bram must answer a question first.",
    )


def test_hand_rolled_faces_are_used_and_marked():
    fight, _ = failed_tackle()
    dice = [(die.face, die.source) for body in fight.bodies for die in body.dice]
    assert dice == [(face, "entered") for face in (3, 3, 4, 4, 4, 3)]
    assert all(body.link is None for body in fight.bodies)
    assert any("rolls 11, needs 14" in line and "[entered dice]" in line for line in story(fight))


@pytest.mark.parametrize(
    "faces", [(3, 3), (3, 3, 7), (0, 3, 3), (True, 3, 3), "334", ((3, 3), 3, 3)]
)
def test_impossible_faces_are_refused(faces):
    fight = open_fight(FACE_TO_FACE)
    give(fight, "gm", "seat", seat="red", hand_dice=True)
    act(fight, "ada", "tackle", target="bram")
    assert refusal_of(act, fight, "ada", "enter", faces=faces).rule == "table.hand-dice"


def test_a_gm_edit_cancels_the_waiting_action_and_its_events_stand():
    fight = provoked()
    step = give(fight, "gm", "place", figure="cato", at=(2, 2), why="He was behind the cart")
    assert step.table.fight.paused is None
    assert "The rest of the waiting action is cancelled." in story(fight)
    assert [decision.owner for decision in decisions(fight)] == ["ada"]
    move = Command("move", {"path": ((5, 6),)})
    assert refusal_of(answer, fight, decisions(fight)[0], move).reason is Reason.ILLEGAL


def test_when_the_rules_change_under_a_paused_action_the_gm_is_asked(monkeypatch):
    fight = open_fight(FACE_TO_FACE)
    give(fight, "gm", "seat", seat="blue", hand_dice=True)
    act(fight, "ada", "tackle", target="bram")
    roll = Play.roll
    harder = (Modifier("tackle.contest", -1),)
    monkeypatch.setattr(Play, "roll", lambda play, r: roll(play, r.but(modifiers=harder)))
    step = act(fight, "bram", "enter", faces=(1, 2, 3))
    assert step.body.dice == ()
    (decision,) = decisions(fight)
    assert (decision.owner, decision.source.kind) == ("gm", STALLED)
    answer(fight, decision, decision.default)
    assert fight.table.fight.paused is None
    assert decisions(fight)


def test_a_fault_after_a_draw_shows_no_faces_and_uses_up_the_link(monkeypatch):
    fight = open_fight(FACE_TO_FACE)
    act(fight, "bram", "move", path=())
    before, roll = fight.table, Play.roll

    def roll_and_fail(play, what):
        roll(play, what)
        raise Refusal("tackle.attempt", "Too late to refuse.")

    monkeypatch.setattr(Play, "roll", roll_and_fail)
    request = Request("x", "red", "tackle", {"target": "bram"}, decisions(fight)[0].id)
    step = fight.referee.submit(before, request, 0, fight.fight_at)
    assert (step.body.events, step.body.dice) == ((Failed(),), ())
    assert step.table.fight == before.fight
    assert step.table.chain.left == before.chain.left - 1
    bodies = [*map(encode, fight.bodies), encode(step.body)]
    assert audit(fight.rules, bodies).problems == []
    monkeypatch.undo()
    assert [each.kind for each in audit(fight.rules, bodies).problems] == ["ruling"]
