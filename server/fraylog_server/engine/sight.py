"""What a rule set tells the engine of who sees what. `kit.sight` does it for maps of cells."""

from collections.abc import Collection
from typing import Generic

from .drawing import Token
from .play import Play
from .rolls import Roll
from .secrets import Cells
from .values import B, Event, Frozen, Id, NameOf, RuleId

UNSEEN = "Someone unseen"
"""What a figure is called by those who know only what it does to them."""


class Audience(Frozen):
    """It knows what any of its `sides` knows, or else only what `every` one of them does."""

    sides: tuple[str, ...]
    every: bool = False
    reads_sheets: bool = False

    def owns(self, side: str) -> bool:
        return self.sides == (side,) if self.every else side in self.sides


class Sight(Generic[B]):
    """As it is, everyone sees everything. The engine asks it only about boards with `secrets`."""

    side_rolls: Collection[RuleId] = ()
    """The rolls that a figure makes for its whole side, which are told as the side's."""
    untold_rolls: Collection[RuleId] = ()
    """The rolls whose very making shows that an unseen figure is there, as for a tie in order."""

    def hiding(self, board: B, hide: Collection[str]) -> B | None:
        """A new board with its `secrets` set, if it has any. None if nothing can be hidden."""
        return None

    def observe(self, board: B, audience: Audience, unseen: Collection[Id] = ()) -> B:
        """The board as they know it. Those `unseen` are on it anyway, disguised and nameless."""
        return board

    def known_figures(self, board: B, audience: Audience) -> Collection[Id]:
        return board.figures

    def in_sight(self, board: B, audience: Audience) -> Cells | None:
        """The cells that they see now, or None if that makes no difference."""
        return None

    def known_cells(self, board: B, audience: Audience) -> Cells | None:
        """The cells that they have seen, or None if they know the whole map."""
        return None

    def outward_token(self, board: B, token: Token) -> Token:
        """A token as it looks to those who may not read its sheet."""
        return token

    def outward_sentence(self, event: Event, name: NameOf) -> str | None:
        """As `RuleSet.narrate`, for an event that names a figure whose sheet is withheld."""
        return None

    def rests_on_sheet(self, roll: Roll) -> bool:
        """Whether the number that this roll needs comes in part from its target's sheet."""
        return False

    def rolls_openly(self, board: B, roll: Roll) -> bool:
        """Whether it draws on the public dice. That must tell no side anything new."""
        return True

    def is_untold(self, board: B, roll: Roll) -> bool:
        """Whether no player is told of it, not even the roller's."""
        return roll.rule in self.untold_rolls

    def forget(self, play: Play[B]) -> None:
        """Emit the end of whatever showed for just one record. It runs before every action."""

    def look(self, play: Play[B]) -> None:
        """Emit what each side has come to see. It runs after every action."""

    def stumble(self, play: Play[B], who: Id) -> bool:
        """Emit what comes of trying what only seemed possible, and say if the figure learns why."""
        return False
