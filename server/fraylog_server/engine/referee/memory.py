"""A whole table held in memory, for playing with no server."""

from ..fight import Fight
from ..log.dice import Secret
from ..log.records import Body, Request
from ..ruleset import AnyRules
from ..table import Identity, Seating, Table
from ..values import Board
from .referee import Referee, Step


class MemoryTable:
    """Every record's time is 0, so the same secret and commands give the same bytes."""

    def __init__(
        self,
        rules: AnyRules,
        secret: Secret,
        identity: Identity,
        seating: Seating,
        board: Board,
        explore: bool = False,
    ) -> None:
        self.rules = rules
        self.referee = Referee(rules, secret)
        self.steps = [self.referee.open(identity, seating, board, 0, explore=explore)]

    @property
    def table(self) -> Table:
        return self.steps[-1].table

    @property
    def bodies(self) -> list[Body]:
        return [step.body for step in self.steps]

    def fight_at(self, seq: int) -> Fight:
        return self.steps[seq].table.fight

    def submit(self, request: Request) -> Step:
        step = self.referee.submit(self.table, request, 0, self.fight_at)
        if step.fault:
            raise step.fault
        self.steps.append(step)
        return step
