"""Two fights that differ only in what a seat may not know give that seat the same replies."""

import tomllib
from random import Random

import pytest
import tomli_w

from fraylog.v1.command_pb2 import Command
from fraylog.v1.table_service_pb2 import DESCRIPTOR
from tests.live import twins
from tests.support.servers import Server
from tests.support.wire import LONG, Refused, open_seats

EVERYTHING = ["figures", "map", "sheets"]
COMMANDS, COMMANDS_BETWEEN_QUESTIONS = (120, 10) if LONG else (48, 16)
SHEETS = {
    "tft": [
        {"st": 14, "dx": 15, "ma": 8, "iq": 8, "carried": ["rapier"], "talents": ["Toughness"]},
        {"st": 19, "dx": 9, "ma": 12, "iq": 14, "notes": "A prince in disguise."},
    ],
    "llcf": [{"luck": 3, "speed": 20}, {"luck": 0, "speed": 40}],
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("leaks"), None, "--commands-per-second", "100000") as each:
        yield each


class Twins(twins.TwinTables):
    guesses = ("orc", "ghoul", "thief", "goul", "relik")

    def __init__(self, server, rules, hide, seed):
        self.rules, self.hide, self.rng = rules, hide, Random(seed)
        scenarios = [twins.scenario(rules, hide, n) for n in (0, 1)]
        super().__init__(server, scenarios, seed)
        # With all hidden, the fight is each table's second chapter.
        for gm, scenario in zip(self.gms, scenarios, strict=True) if hide == EVERYTHING else ():
            gm.call("NextFight", command_id="next", file=scenario.encode(), keep={"ids": ["ada"]})
        self.has_lurked = False

    def is_still_secret(self):
        """Whether the hidden figure, which stands somewhere else at each table, is yet unfound."""
        return all(gm.latest().view.tokens[-1].hidden for gm in self.gms)

    def play(self):
        """Give one command at each table. False once the fight is over or a lurker is found."""
        views = [gm.latest().view for gm in self.gms]
        if not (views[0].decisions and self.is_still_secret()):
            return False
        decisions = [view.decisions[0] for view in views]
        if decisions[0].seat == "gm":
            if not self.has_lurked:
                self.has_lurked = True
                self.check("red")
            for twin, decision in enumerate(decisions):
                self.gms[twin].submit(self._lurk(twin, decision, views[twin]))
            return True
        seats = [table[decisions[0].seat] for table in self.tables]
        given = self._choose(seats[0], decisions[0])
        receipts = [self._outcome(seat, given) for seat in seats]
        assert receipts[0] == receipts[1]
        return True

    def play_until_red_decides(self):
        """There is most to ask about then."""
        while [each.seat for each in self.gms[0].latest().view.decisions[:1]] != ["red"]:
            if not self.play():
                return False
        return self.is_still_secret()

    def _outcome(self, seat, given):
        try:
            return seat.submit(given).seq
        except Refused as refusal:
            return refusal.args

    def _lurk(self, twin, decision, view):
        """The one in the vault paces about, differently at each table."""
        keeper = view.tokens[-2]
        if decision.owner == keeper.id and view.turn % 2:
            for offer in [each for each in decision.offers if each.command.kind == "move"][:1]:
                options = self.gms[twin].call("Preview", command=offer.command).blank.options
                steps = [each for each in options if len(each.value.list.values) == 1]
                offer.command.args["path"].CopyFrom(steps[-twin].value)
                return offer.command
        return decision.default_command

    def _choose(self, seat, decision):
        if self.rng.random() < 0.7:
            return seat.call("Suggest", decision_id=decision.id).command
        given = Command()
        given.CopyFrom(self.rng.choice(decision.offers).command)
        while (blank := seat.call("Preview", command=given).blank).options:
            given.args[blank.name].CopyFrom(self.rng.choice(blank.options).value)
        return given

    def keep_secrets(self):
        """The GM does different things at each table, all of them out of sight."""
        for twin, gm in enumerate(self.gms):
            view, why = gm.latest().view, f"Reason {twin}"
            keeper = view.tokens[-2].id
            gm.give("note", on=1, text=f"Plan {twin}", to="gm")
            if view.result.winner or any(each.interrupts for each in view.decisions):
                continue
            gm.give("roll", formula=("1d20", "3d")[twin], label=why, secret=True, why=why)
            if twin:
                gm.give("place", figure=keeper, at=twins.cell(self.rules, 11, 3), why=why)
                gm.give("modifier", figure=keeper, value=2, why=why)
            else:
                gm.give("heal", figure=keeper, hits=0, why=why)
                gm.give("modifier", figure=keeper, value=-1, why=why)

    def change_sheets(self):
        for gm, sheet in zip(self.gms, SHEETS[self.rules], strict=True):
            # The same wounds would fell the weaker orc alone, and anyone could see that.
            unhurt = {"wounds": 0} if "st" in sheet else {}
            gm.give("edit-figure", figure="orc", why=str(sheet), **sheet, **unhurt)

    def check_with_other_sheets(self):
        """Sheets decide what happens next, so they are changed only for as long as it takes."""
        latest = self.gms[0].latest()
        decisions = latest.view.decisions
        if "sheets" in self.hide and decisions and not decisions[0].interrupts:
            self.change_sheets()
            self.check("red")
            for gm in self.gms:
                self.asked_up_to = gm.give("rewind", to=latest.seq, why="Back").seq + 1


CASES = [("tft", EVERYTHING), ("llcf", EVERYTHING), ("tft", ["sheets"]), ("llcf", ["figures"])]
if LONG:
    CASES += [("tft", ["figures"]), ("tft", ["map"]), ("llcf", ["sheets"]), ("llcf", ["map"])]


@pytest.mark.parametrize("seed", range(3 if LONG else 1))
@pytest.mark.parametrize(("rules", "hide"), CASES, ids=str)
def test_no_call_tells_a_seat_what_it_may_not_know(server, rules, hide, seed):
    fights = Twins(server, rules, hide, seed)
    fights.check("red")
    for number in range(1, COMMANDS + 1):
        if not fights.play():
            break
        if number % COMMANDS_BETWEEN_QUESTIONS == 0 and fights.play_until_red_decides():
            fights.keep_secrets()
            # Blue may read its own sheets, which differ in the second half.
            is_early = number <= COMMANDS // 2
            fights.check("red", "blue" if is_early else "spectator")
            if not is_early:
                fights.check_with_other_sheets()

    assert LONG or number > COMMANDS // 2
    assert fights.calls == set(DESCRIPTOR.services_by_name["TableService"].methods_by_name)


def test_the_questions_find_the_differences_once_they_are_revealed(server):
    fights = Twins(server, "llcf", EVERYTHING, 0)
    fights.play()
    for gm in fights.gms:
        gm.give("reveal")

    pairs = zip(*fights.heard_by("red"), strict=False)
    differing = {one[0] for one, other in pairs if any(twins.differences(one[2], other[2]))}
    assert differing >= {"GetState", "GetRules", "Watch", "Play", "Explain", "Export", "Verify"}


@pytest.mark.parametrize("rules", ["tft", "llcf"])
def test_a_won_fight_does_not_tell_whether_other_foes_remain(server, rules):
    heard = []
    for lurks in (True, False):
        document = tomllib.loads(twins.scenario(rules, EVERYTHING, 0))
        ada, _, orc, _, ghoul, _ = document["figure"]
        document |= {"explore": True, "figure": [ada, orc, ghoul][: 2 + lurks]}
        seats = open_seats(server, tomli_w.dumps(document), seed=1)
        for seat in seats.values():
            seat.transport.features = "maps,hidden,chapters"
        seats["gm"].give("place", figure="orc", at=twins.cell(rules, 2, 2), why="It comes in")
        assert not seats["red"].latest().view.exploring
        seats["gm"].give("remove-figure", figure="orc", why="It flees")
        heard.append(seats["red"].latest())
    assert heard[0].view.exploring
    assert list(twins.differences(*heard)) == []
