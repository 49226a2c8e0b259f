"""The random-play suite: what must hold after every record, under any rules.

A rule set's tests call `play_at_random` with many seeds. A fault raises an `AssertionError`.
"""

import tomllib
from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from itertools import pairwise
from random import Random
from typing import Any

from ..engine.log.audiences import Viewer
from ..engine.log.dice import Secret, practice_key
from ..engine.log.evolve import fold, opening
from ..engine.log.narration import narrate
from ..engine.log.records import codec, digest, encode
from ..engine.log.table_events import Forked
from ..engine.log.telling import Telling
from ..engine.log.timeline import Moment, jump_of
from ..engine.referee.automatic import automatic_request, request_for, suggest
from ..engine.referee.chooser import complete_at_random, random_command
from ..engine.referee.clock import is_timed
from ..engine.referee.decisions import Decision, offers, question_text
from ..engine.referee.memory import MemoryTable
from ..engine.referee.preview import preview, ruling_offers, seat_offers
from ..engine.referee.referee import Referee, Step
from ..engine.refusal import Refusal
from ..engine.review.audit import audit
from ..engine.ruleset import AnyRules
from ..engine.rulings import sides
from ..engine.sight import Audience
from ..engine.table import Table
from ..engine.values import Command
from .fights import actions_of, adopt_at, answer, decisions, give, next_fight, open_fight
from .scenario import Scenario, scenario_under
from .sight_events import Surprised

RANDOM_COMMANDS = 80
MOST_COMMANDS = 20_000


def play_at_random(rules: AnyRules, scenario: bytes | dict[str, Any], seed: int) -> Table:
    """Play a scenario, as a file or as its keys, to its end. With an odd seed the GM steps in.

    Commands are chosen through offers and previews alone, as a client would choose them.
    """
    keys = tomllib.loads(scenario.decode("utf-8-sig")) if isinstance(scenario, bytes) else scenario
    fight = open_fight(scenario_under(rules, keys), seed)
    return RandomPlay(fight, Random(seed), intervene=seed % 2 == 1).to_the_end()


def extreme_numbers(rules: AnyRules, seed: int) -> dict[str, int]:
    """A scenario's `numbers`: with seed 0 each at its least, with 1 at its most, or else a mix."""
    rng = Random(seed)
    return {
        name: (each.minimum, each.maximum, each.default)[seed if seed < 2 else rng.randrange(3)]
        for name, each in rules.book.numbers().items()
    }


class RandomPlay:
    """Random commands, and then the smart bot's, so that the fight ends soon."""

    def __init__(self, fight: MemoryTable, rng: Random, *, intervene: bool) -> None:
        self.fight, self.rules, self.rng, self.intervene = fight, fight.rules, rng, intervene
        self.codec = codec(self.rules)
        first, *later = [self.codec.body(each.seq, encode(each)) for each in fight.bodies]
        self.reloaded = reduce(fold, later, fold(None, first))

    def to_the_end(self) -> Table:
        for count in range(MOST_COMMANDS):
            fight, at_random = self.fight.table.fight, count < RANDOM_COMMANDS
            is_over, may_intervene = fight.ended and not fight.paused, at_random and self.intervene
            if may_intervene and self.rng.random() < (0.3 if fight.paused or is_over else 0.12):
                self._intervene()
            elif is_over:
                return self._check_whole_log()
            elif not (at_random or fight.paused) and self.rules.is_exploring(fight.board):
                self._stop_exploring()
            elif request := automatic_request(self.rules, self.fight.table):
                self.check_step(self.fight.table, self.fight.submit(request), closely=at_random)
            else:
                self._act(at_random)
        raise AssertionError("the fight does not end")

    def _stop_exploring(self) -> None:
        before, exploring = self.fight.table, self.rules.exploring
        can_fight = exploring and exploring.has_two_sides(before.fight.board)
        step = give(self.fight, "gm", "begin-fight" if can_fight else "end", why="enough")
        self.check_step(before, step, closely=True)

    def _act(self, at_random: bool) -> None:
        rules, table = self.rules, self.fight.table
        waiting = decisions(self.fight)
        assert waiting, "an unfinished fight has nobody who can act"
        decision = self.rng.choice(waiting)
        if at_random:
            self._check_offers(decision)
        if at_random and self.rng.random() < 0.6:
            command = self.random_command(decision)
        else:
            command = suggest(rules, table, decision)
        step = answer(self.fight, decision, command, "person" if at_random else "bot")
        ruled = table.fight.paused and table.fight.paused.actor == "gm"
        # Exploring, and its start or end, give each figure its move and action again.
        if not (ruled or decision.is_optional or self.rules.is_exploring(step.table.fight.board)):
            assert list(rules.broken_invariants(table.fight.board, step.table.fight.board)) == []
        stumbled = any(isinstance(event, Surprised) for event in step.body.events)
        assert stumbled or decision.id not in [each.id for each in decisions(self.fight)]
        self.check_step(table, step, closely=at_random)

    def random_command(self, decision: Decision) -> Command:
        """A subclass may favor the commands that it is there to test."""
        return random_command(self.rules, self.fight.table, decision, self.rng.randrange)

    def _check_offers(self, decision: Decision) -> None:
        rules, table = self.rules, self.fight.table
        assert question_text(rules, table, decision)
        offered = list(offers(rules, table, decision))
        assert offered
        for command in [decision.default, *(each.command for each in offered if not each.blanks)]:
            seen = preview(rules, table, "gm", decision.id, command)
            assert seen.ready, command
        chance = seen.forecast.chance()
        assert chance is None or 0 <= chance <= 1

    def check_step(self, before: Table, step: Step, *, closely: bool) -> None:
        """`reloaded` is folded from stored bytes alone, and is saved and loaded each time."""
        stored = self.codec.body(step.body.seq, encode(step.body))
        # A rewind's changes are read back as plain data, and get their types in the fold.
        assert stored == step.body or jump_of(stored)
        if closely and stored.command.origin != "server":
            loaded = self.codec.snapshot(encode(self.reloaded))
            assert loaded, "the board cannot be read back"
            self.reloaded = loaded
            again = self.fight.referee.submit(self.reloaded, stored.command, 0, self.fight.fight_at)
            assert again.body == step.body
        self.reloaded = fold(self.reloaded, stored)
        assert self.reloaded.fight == step.table.fight
        assert all(line.text for line in narrate(self.rules, before, step.table, step.body))
        board = step.table.fight.board
        for figure in self.rules.draw(board).figures if closely else ():
            assert self.rules.token(board, figure).id == figure
            assert self.rules.report(board, figure)
        if closely and step.table.secrecy:
            self._check_each_sides_view(before, step)

    def _check_each_sides_view(self, before: Table, step: Step) -> None:
        """Each side can be told the record, and is drawn just the figures that it knows of."""
        rules, board = self.rules, step.table.fight.board
        telling = Telling(rules, Moment(step.body, before, step.table))
        for side in sides(board):
            audience = Audience((side,))
            assert all(line.text for line in telling.to(Viewer(side, audience)).lines)
            observed = rules.observe(board, side)
            assert set(observed.figures) == set(rules.sight.known_figures(board, audience))
            assert not any(door.secret for door in rules.draw_map(observed).doors)
            for figure in rules.draw(observed).figures:
                assert rules.token(observed, figure).id == figure

    def _intervene(self) -> None:
        """One thing that the GM, a player or the clock does beside playing. It may be refused."""
        weights: dict[Callable[[], None], int] = {
            self._rule: 12,
            self._rewind: 3,
            self._take_back: 3,
            self._adopt: 3,
            self._change_a_seat: 3,
            self._fork: 1,
            self._next_fight: 1,
            self._note: 1,
            self._order: 1,
            self._assign: 1,
            self._time_out: 1,
        }
        steps = self.fight.steps
        count = len(steps)
        with suppress(Refusal):
            self.rng.choices(list(weights), list(weights.values()))[0]()
        for before, step in pairwise(steps[count - 1 :]):
            reuses = any(die.source == "reused" for die in step.body.dice)
            is_new = Moment(step.body, before.table, step.table).begins_a_chapter
            self.check_step(before.table, step, closely=not (reuses or is_new))

    def _rewind(self) -> None:
        to = self.rng.randrange(self.fight.table.seq + 1)
        step = give(self.fight, "gm", "rewind", to=to, why="again")
        assert step.table.fight == self.fight.fight_at(to)

    def _take_back(self) -> None:
        activity = self.fight.table.activity
        step = give(self.fight, activity.undo_seat or "gm", "take-back")
        assert step.table.fight == self.fight.fight_at(activity.changed - 1)

    def _adopt(self) -> None:
        if actions := actions_of(self.fight)[-4:]:
            action = self.rng.choice(actions)
            adopt_at(self.fight, action.seq, self._random_ruling(action.start))

    def _change_a_seat(self) -> None:
        seat = self.rng.choice([n for n in self.fight.table.seating.seats if n != "spectator"])
        by_hand, bot = self.rng.random() < 0.6, self.rng.random() < 0.15
        give(self.fight, "gm", "seat", seat=seat, hand_dice=by_hand, bot=bot)

    def _fork(self) -> None:
        fight = self.fight
        fight.referee = Referee(self.rules, Secret(practice_key(self.rng.getrandbits(32)), 64))
        forked = Forked(f"fork{fight.table.seq}", fight.table.identity.table_id, b"", True)
        fight.steps.append(fight.referee.fork(fight.table, forked, 0))

    def _next_fight(self) -> None:
        """The first scenario again, with some of its figures as they now are."""
        first, figures = opening(self.fight.steps[0].body), self.fight.table.fight.board.figures
        explore = self.rng.random() < 0.5
        scenario = Scenario(self.rules, "Again", "", first.fight.board, {}, explore)
        next_fight(
            self.fight, scenario, keep=tuple([e for e in figures if self.rng.random() < 0.5])
        )

    def _note(self) -> None:
        self._give_at_random(self.rng.choice(list(self.fight.table.seating.seats)), "note")

    def _order(self) -> None:
        if self.rules.order_topics:
            self._give_at_random("gm", "order")

    def _assign(self) -> None:
        self._give_at_random("gm", "assign")

    def _time_out(self) -> None:
        give(self.fight, "gm", "time-limit", seconds=60)
        late = decisions(self.fight)[:1]
        if is_timed(self.fight.table) and late and not late[0].is_optional:
            self.fight.submit(request_for(late[0], late[0].default, "timeout"))

    def _rule(self) -> None:
        command = self._random_ruling(self.fight.table)
        give(self.fight, "gm", command.kind, **command.args)

    def _random_ruling(self, table: Table) -> Command:
        offer = self.rng.choice([o for o in ruling_offers(self.rules) if o.command.kind != "end"])
        return complete_at_random(self.rules, table, "", offer, self.rng.randrange)

    def _give_at_random(self, seat: str, kind: str) -> None:
        table = self.fight.table
        (offer,) = [
            each for each in seat_offers(self.rules, table, seat) if each.command.kind == kind
        ]
        command = complete_at_random(self.rules, table, "", offer, self.rng.randrange, seat)
        give(self.fight, seat, kind, **command.args)

    def _check_whole_log(self) -> Table:
        assert digest(self.reloaded.fight) == digest(self.fight.table.fight)
        report = audit(self.rules, map(encode, self.fight.bodies))
        assert (report.problems, report.unchecked) == ([], [])
        assert report.state == digest(self.fight.table.fight)
        return self.fight.table
