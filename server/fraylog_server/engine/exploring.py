"""What a rule set tells the engine of the time between fights. `kit.exploring` does it on grids."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any, ClassVar, Generic

from .actions import Action
from .fight import ExploringBegan, Fight, FightBegan
from .offers import Prompt
from .play import Play
from .refusal import Refusal
from .values import B, Cell, Command, Id

EXPLORE = "explore"
"""The kind of prompt that each figure has while there are no turns."""
RULE = "table.explore"


class Exploring(Generic[B]):
    """`actions` are the kinds that need no turn, and `default` is one of them that does nothing."""

    actions: Collection[str]
    default: Command

    def is_on(self, board: B) -> bool:
        raise NotImplementedError

    def explorers(self, board: B) -> Sequence[Id]:
        """The figures that are not out of the fight."""
        raise NotImplementedError

    def is_alive(self, board: B, who: Id) -> bool:
        return True

    def sees_an_enemy(self, board: B) -> bool:
        """Whether any side does, whatever the table hides."""
        raise NotImplementedError

    def stop_turns(self, play: Play[B]) -> None:
        raise NotImplementedError

    def start_turns(self, play: Play[B]) -> None:
        """Emit whatever makes the next `settle` begin turn 1, from initiative."""
        raise NotImplementedError

    def settle(self, play: Play[B]) -> None:
        """In place of the rule set's own, while exploring: every figure may then act again."""
        raise NotImplementedError

    def until_contact(self, board: B, known: B, who: Id, action: Action[B]) -> Action[B]:
        """As much of a move as is made before a side sees an enemy. It is legal on `known`."""
        return action

    def check_start(self, board: B, cells: Sequence[Cell]) -> None:
        """Raise `invalid` unless a scenario's `start` cells are fit to stand in."""

    def departing(self, board: B) -> B:
        """The board without whatever cannot be saved with a party, or go on with it."""
        return board

    def arrived(
        self, old: B, new: B, kept: Sequence[Id], start: Sequence[Cell], instead_of: str = ""
    ) -> B:
        """The next scenario's board with those figures of the old one, or a `Refusal`.

        The side that they come `instead_of` is left out, and its cells count as `start` cells.
        Given its own result as `new`, and no `start`, it must give that again: the audit does so.
        """
        raise NotImplementedError

    def prompts(self, board: B) -> list[Prompt]:
        return [Prompt(who, EXPLORE, self.default) for who in self.explorers(board)]

    def has_two_sides(self, board: B) -> bool:
        return len({board.figures[who].side for who in self.explorers(board)}) > 1

    def begin(self, play: Play[B]) -> None:
        play.go_on(ExploringBegan())
        if not self.is_on(play.board):
            self.stop_turns(play)

    def begin_fight(self, play: Play[B]) -> None:
        play.go_on(FightBegan())
        self.start_turns(play)

    @cached_property
    def rulings(self) -> tuple[type[Action[Any]], ...]:
        exploring: Exploring[Any] = self

        class BeginFight(Action[Any]):
            kind: ClassVar = "begin-fight"
            title: ClassVar = "Begin the fight"
            menu: ClassVar = "The fight"

            def check(self, state: Any, who: Id) -> None:
                if not exploring.is_on(state):
                    raise Refusal(RULE, "Nobody is exploring: the fight has begun already.")
                if not exploring.has_two_sides(state):
                    raise Refusal(RULE, "A fight needs two sides that can fight.")

            def resolve(self, play: Play[Any], who: Id) -> None:
                exploring.begin_fight(play)

        class Explore(Action[Any]):
            kind: ClassVar = "explore"
            title: ClassVar = "Explore, with no turns"
            menu: ClassVar = "The fight"

            def check(self, state: Any, who: Id) -> None:
                if not exploring.explorers(state):
                    raise Refusal(RULE, "Nobody is left who could explore.")
                if exploring.sees_an_enemy(state):
                    raise Refusal(RULE, "A side sees an enemy, so the fight would begin again.")

            def check_fight(self, fight: Fight) -> None:
                if exploring.is_on(fight.board) and not fight.ended:
                    raise Refusal(RULE, "The figures are exploring already.")

            def resolve(self, play: Play[Any], who: Id) -> None:
                exploring.begin(play)

        return BeginFight, Explore
