"""One numbered fight between bots, through the real engine and on chain dice."""

from collections.abc import Iterator
from hashlib import sha256
from random import Random
from typing import Literal, NoReturn, TypeAlias

from ..engine.log.dice import Secret, practice_key
from ..engine.referee.automatic import request_for, suggest
from ..engine.referee.chooser import random_command
from ..engine.referee.decisions import open_decisions
from ..engine.referee.referee import Referee, Step
from ..engine.refusal import invalid
from ..engine.rulings import sides
from ..engine.table import SPECTATOR, Table
from ..engine.values import GM, Frozen, Scalar
from ..kit.scenario import Scenario
from ..scenarios.files import faults_in, parse
from ..scenarios.image_files import without_images
from ..scenarios.scenario import read_scenario
from .settings import with_settings

Bot: TypeAlias = Literal["smart", "random"]

# Building a table's usual chain would cost a duel more than all its dice do.
_CHAIN_LINKS = 64
# No rule set needs this many commands from a figure in a turn, unless its bot goes in circles.
_COMMANDS_FOR_A_FIGURE = 50


class Setup(Frozen):
    """All that decides how each numbered fight goes. `options` are settings over the file's."""

    file: bytes
    file_name: str
    seed: int
    bot: Bot
    max_turns: int
    options: dict[str, Scalar] = {}

    def load(self) -> Scenario:
        with faults_in(self.file_name):
            scenario = read_scenario(with_settings(without_images(parse(self.file)), self.options))
            if len(sides(scenario.board)) < 2:
                raise invalid("figure", "a fight needs figures on at least two sides.")
            return scenario


class Result(Frozen):
    """A fight that is not `finished` was stopped at the limit, and is a draw."""

    winner: str | None
    turns: int
    finished: bool


class FightRunner:
    def __init__(self, setup: Setup) -> None:
        self.scenario = scenario = setup.load()
        self._setup = setup
        self._seating = scenario.seating(set(scenario.seating().seats) - {SPECTATOR})

    def fight(self, number: int) -> Iterator[Step]:
        """Each record of that fight, from its first. Bots do not explore: it begins at turn 1."""
        setup, scenario, rules = self._setup, self.scenario, self.scenario.rules
        key = sha256(practice_key(setup.seed) + str(number).encode()).digest()
        referee = Referee(rules, Secret(key, _CHAIN_LINKS), only_in_memory=True)
        choices = Random(key)
        identity = scenario.identity(f"simulated-{number}", practice=True)
        yield (step := referee.open(identity, self._seating, scenario.board, 0))
        for _ in range(setup.max_turns * len(scenario.board.figures) * _COMMANDS_FOR_A_FIGURE):
            table = step.table
            if table.fight.ended or table.fight.board.turn > setup.max_turns:
                return
            decision = open_decisions(rules, table)[0]
            if setup.bot == "random" and decision.owner != GM:
                command = random_command(rules, table, decision, choices.randrange)
            else:
                command = suggest(rules, table, decision)
            step = referee.submit(table, request_for(decision, command, "bot"), 0, _no_history)
            if step.fault:
                raise step.fault
            yield step

    def result(self, last: Table) -> Result:
        ended, turn = last.fight.ended, last.fight.board.turn
        winner = ended.winner if ended else None
        return Result(winner, min(turn, self._setup.max_turns), ended is not None)


def _no_history(seq: int) -> NoReturn:
    raise AssertionError("bots never rewind")
