"""Random play among wizards. Set FRAYLOG_FIGHTS for a longer run."""

import os
import random
from itertools import pairwise

import pytest

from fraylog_server.engine.referee.chooser import complete_at_random
from fraylog_server.engine.referee.decisions import offers
from fraylog_server.engine.rolls import Rolled
from fraylog_server.rules.tft.catalog import STANDARD_SPELLS
from fraylog_server.rules.tft.events.magic import CastBegan
from fraylog_server.rules.tft.space import in_hth
from tests.rules.tft.random_scenarios import random_spells, random_wizards
from tests.support.fights import open_fight
from tests.support.random_play import RandomPlay

BATCHES = 4
LEAST_FIGHTS = int(os.environ.get("FRAYLOG_FIGHTS", "0")) // BATCHES
MOST_FIGHTS = 40


class RandomWizards(RandomPlay):
    """They mostly stand still and cast."""

    def random_command(self, decision):
        rules, table, rng = self.rules, self.fight.table, self.rng
        offered = list(offers(rules, table, decision))
        knows_spells = decision.owner != "gm" and table.fight.board.figures[decision.owner].spells
        kinds = ("cast", "stay", "disbelieve", "wake", "untie") if knows_spells else ()
        favored = [each for each in offered if each.command.kind in kinds]
        if favored and rng.random() < 0.8:
            offered = favored
        return complete_at_random(rules, table, decision.id, rng.choice(offered), rng.randrange)


def successful_casts(fight):
    """Each spell, and whether anyone was then in a hold or in hand-to-hand."""
    spell = None
    for before, step in pairwise(fight.steps):
        board = before.table.fight.board
        for event in step.body.events:
            if isinstance(event, CastBegan):
                spell = event.spell
            elif isinstance(event, Rolled) and event.roll.rule == "magic.cast" and event.success:
                yield spell
                yield from ["among holds"] * bool(board.holds)
                yield from ["in hand-to-hand" for each in board.everyone() if in_hth(board, each)]


@pytest.mark.timeout(0)
@pytest.mark.parametrize("batch", range(BATCHES))
def test_every_spell_is_cast_in_random_play_among_holds_and_hand_to_hand(batch):
    spells = list(STANDARD_SPELLS)[batch::BATCHES]
    left = dict.fromkeys([*spells, "among holds", "in hand-to-hand"])
    for number in range(max(MOST_FIGHTS, LEAST_FIGHTS)):
        if not left and number >= LEAST_FIGHTS:
            break
        rng = random.Random(seed := number * BATCHES + batch)
        known = [each for each in spells if each in left][:8] or rng.sample(spells, 8)
        try:
            fight = open_fight({"rules": "tft", **random_wizards(rng, known)}, seed)
            assert RandomWizards(fight, rng, intervene=number % 3 == 2).to_the_end().fight.ended
        except Exception as error:
            error.add_note(f"in fight {seed}")
            raise
        for each in successful_casts(fight):
            left.pop(each, None)
    assert list(left) == []


@pytest.mark.parametrize("seed", range(max(3, LEAST_FIGHTS)))
def test_any_spell_that_a_scenario_can_add_survives_random_play(seed):
    own = random_spells(rng := random.Random(seed), 8)
    fight = open_fight({"rules": "tft", **random_wizards(rng, list(own), own)}, seed)
    assert RandomWizards(fight, rng, intervene=False).to_the_end().fight.ended
