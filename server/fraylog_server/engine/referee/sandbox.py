"""A table with no log, where case files and what-ifs try commands on any dice."""

from typing import NoReturn

from ..fight import Fight
from ..log.editions import latest_edition, under_edition
from ..log.evolve import fold
from ..log.narration import Line, narrate
from ..log.records import Body, BodyOf, Request
from ..refusal import invalid
from ..rolls import Dice
from ..ruleset import AnyRules
from ..secrets import secrets_of
from ..table import (
    Activity,
    ChainPosition,
    Edition,
    Identity,
    Seat,
    Seating,
    Secrecy,
    Table,
    TableOf,
)
from ..values import GM, Command, Frozen
from .chapters import NextScenario
from .decide import begin, decide
from .running import Outcome

_NO_CHAIN = ChainPosition(b"", 0, 0)


class Played(Frozen):
    """What one command did."""

    body: Body
    lines: list[Line]


class Sandbox:
    """The GM gives every command, and no dice are rolled by hand."""

    def __init__(self, rules: AnyRules, fight: Fight, edition: Edition | None = None) -> None:
        self.rules = rules
        edition = edition or latest_edition(rules)
        self.table: Table = TableOf(
            0,
            Identity("", rules.name, ""),
            under_edition(fight, edition),
            Seating({GM: Seat("gm")}),
            _NO_CHAIN,
            Activity(),
            edition,
            secrecy=Secrecy(_NO_CHAIN) if secrets_of(fight.board) else None,
        )

    def begin(self, dice: Dice, *, under_way: bool = False) -> Played:
        outcome = begin(self.rules, self.table, dice, under_way=under_way)
        return self._apply(Request("", GM, "open"), outcome)

    def give(
        self,
        command: Command,
        dice: Dice,
        decision_id: str = "",
        scenario: NextScenario | None = None,
    ) -> Played:
        request = Request("", GM, command.kind, command.args, decision_id)
        outcome = decide(self.rules, self.table, request, dice, _no_history, scenario)
        return self._apply(request, outcome)

    def _apply(self, request: Request, outcome: Outcome) -> Played:
        before = self.table
        body: Body = BodyOf(before.seq + 1, 0, "", request, outcome.events, outcome.dice)
        self.table = fold(before, body)
        return Played(body, narrate(self.rules, before, self.table, body))


def _no_history(seq: int) -> NoReturn:
    raise invalid("", "There are no earlier records to go back to here.")
