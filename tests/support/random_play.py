"""Plays one fight at random, checking after every record what must hold under any rules."""

from contextlib import suppress
from itertools import pairwise

from fraylog_server.api.wire.views import ViewWriter
from fraylog_server.engine.log.dice import Secret, practice_key
from fraylog_server.engine.log.evolve import fold
from fraylog_server.engine.log.narration import narrate
from fraylog_server.engine.log.records import codec, digest, encode
from fraylog_server.engine.log.table_events import Forked
from fraylog_server.engine.referee.automatic import automatic_request, request_for, suggest
from fraylog_server.engine.referee.chooser import complete_at_random, random_command
from fraylog_server.engine.referee.decisions import offers, question_text
from fraylog_server.engine.referee.preview import preview, ruling_offers, seat_offers
from fraylog_server.engine.referee.referee import Referee
from fraylog_server.engine.refusal import Refusal
from fraylog_server.engine.review.audit import audit
from tests.support.fights import actions_of, adopt_at, answer, decisions, give

RANDOM_COMMANDS = 80
MOST_COMMANDS = 20_000


class RandomPlay:
    """Random commands, and then the smart bot's, so that the fight ends soon."""

    def __init__(self, fight, rng, *, meddle):
        self.fight, self.rules, self.rng, self.meddle = fight, fight.rules, rng, meddle
        self.codec = codec(self.rules)
        self.view_writer = ViewWriter(self.rules)
        self.twin = fold(None, self.codec.body(0, encode(fight.steps[0].body)))

    def to_the_end(self):
        for count in range(MOST_COMMANDS):
            if self.fight.table.fight.ended:
                return self._check_whole_log()
            wild = count < RANDOM_COMMANDS
            paused = self.fight.table.fight.paused
            if wild and self.meddle and self.rng.random() < (0.3 if paused else 0.12):
                self._meddle()
            elif request := automatic_request(self.rules, self.fight.table):
                self._check_step(self.fight.table, self.fight.submit(request), closely=wild)
            else:
                self._act(wild)
        raise AssertionError("the fight does not end")

    def _act(self, wild):
        rules, table = self.rules, self.fight.table
        waiting = decisions(self.fight)
        assert waiting, "an unfinished fight has nobody who can act"
        decision = self.rng.choice(waiting)
        if wild:
            self._check_offers(decision)
        if wild and self.rng.random() < 0.6:
            command = random_command(rules, table, decision, self.rng.randrange)
        else:
            command = suggest(rules, table, decision)
        step = answer(self.fight, decision, command, "person" if wild else "bot")
        ruled = table.fight.paused and table.fight.paused.actor == "gm"
        if not ruled:
            assert list(rules.broken_invariants(table.fight.board, step.table.fight.board)) == []
        assert decision.id not in [each.id for each in decisions(self.fight)]
        self._check_step(table, step, closely=wild)

    def _check_offers(self, decision):
        rules, table = self.rules, self.fight.table
        assert question_text(rules, table, decision)
        offered = list(offers(rules, table, decision))
        assert offered
        for command in [decision.default, *(each.command for each in offered if not each.blanks)]:
            seen = preview(rules, table, "gm", decision.id, command)
            assert seen.ready, command
        chance = seen.forecast.chance()
        assert chance is None or 0 <= chance <= 1

    def _check_step(self, before, step, *, closely=True):
        """The twin has only ever seen stored bytes, and is itself saved and loaded each time."""
        stored = self.codec.body(step.body.seq, encode(step.body))
        assert stored == step.body
        if closely and stored.command.origin != "server":
            self.twin = self.codec.snapshot(encode(self.twin))
            again = self.fight.referee.submit(self.twin, stored.command, 0, self.fight.fight_at)
            assert again.body == step.body
        self.twin = fold(self.twin, stored)
        assert self.twin.fight == step.table.fight
        assert all(line.text for line in narrate(self.rules, before, step.table, step.body))
        kept, afresh = self.view_writer, ViewWriter(self.rules)
        assert kept.view(step.table, with_decisions=closely) == afresh.view(
            step.table, with_decisions=closely
        )

    def _meddle(self):
        """One thing that the GM, a player or the clock does beside playing. It may be refused."""
        weights = {
            self._rule: 12,
            self._rewind: 3,
            self._take_back: 3,
            self._adopt: 3,
            self._change_a_seat: 3,
            self._fork: 1,
            self._note: 1,
            self._order: 1,
            self._assign: 1,
            self._time_out: 1,
        }
        steps = self.fight.steps
        count = len(steps)
        with suppress(Refusal):
            self.rng.choices(list(weights), weights.values())[0]()
        for before, step in pairwise(steps[count - 1 :]):
            reuses = any(die.source == "reused" for die in step.body.dice)
            self._check_step(before.table, step, closely=not reuses)

    def _rewind(self):
        to = self.rng.randrange(self.fight.table.seq + 1)
        step = give(self.fight, "gm", "rewind", to=to, why="again")
        assert step.table.fight == self.fight.fight_at(to)

    def _take_back(self):
        activity = self.fight.table.activity
        step = give(self.fight, activity.undo_seat or "gm", "take-back")
        assert step.table.fight == self.fight.fight_at(activity.changed - 1)

    def _adopt(self):
        if actions := actions_of(self.fight)[-4:]:
            action = self.rng.choice(actions)
            adopt_at(self.fight, action.seq, self._random_ruling(action.start))

    def _change_a_seat(self):
        seat = self.rng.choice([n for n in self.fight.table.seating.seats if n != "spectator"])
        by_hand, bot = self.rng.random() < 0.6, self.rng.random() < 0.15
        give(self.fight, "gm", "seat", seat=seat, hand_dice=by_hand, bot=bot)

    def _fork(self):
        fight = self.fight
        fight.referee = Referee(self.rules, Secret(practice_key(self.rng.getrandbits(32)), 64))
        forked = Forked(f"fork{fight.table.seq}", fight.table.identity.table_id, b"", True)
        fight.steps.append(fight.referee.fork(fight.table, forked, 0))

    def _note(self):
        self._give_at_random(self.rng.choice(list(self.fight.table.seating.seats)), "note")

    def _order(self):
        self._give_at_random("gm", "order")

    def _assign(self):
        self._give_at_random("gm", "assign")

    def _time_out(self):
        give(self.fight, "gm", "time-limit", seconds=60)
        late = decisions(self.fight)[0]
        self.fight.submit(request_for(late, late.default, "timeout"))

    def _rule(self):
        command = self._random_ruling(self.fight.table)
        give(self.fight, "gm", command.kind, **command.args)

    def _random_ruling(self, table):
        offer = self.rng.choice([o for o in ruling_offers(self.rules) if o.command.kind != "end"])
        return complete_at_random(self.rules, table, "", offer, self.rng.randrange)

    def _give_at_random(self, seat, kind):
        table = self.fight.table
        (offer,) = [
            each for each in seat_offers(self.rules, table, seat) if each.command.kind == kind
        ]
        command = complete_at_random(self.rules, table, "", offer, self.rng.randrange, seat)
        give(self.fight, seat, kind, **command.args)

    def _check_whole_log(self):
        assert digest(self.twin.fight) == digest(self.fight.table.fight)
        report = audit(self.rules, map(encode, self.fight.bodies))
        assert (report.problems, report.unchecked) == ([], [])
        assert report.state == digest(self.fight.table.fight)
        return self.fight.table
