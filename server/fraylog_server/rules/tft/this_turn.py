"""The part of a figure that each turn starts afresh. It is stored, as the board is."""

from typing import Literal, TypeAlias

from ...engine.values import Cell, Frozen, Id
from ...kit.hexes import Facing

Guard: TypeAlias = Literal["defend", "dodge"]
Pace: TypeAlias = Literal["walk", "run", "crawl"]
Rise: TypeAlias = Literal["after-actions", "end-of-turn"]


class Halt(Frozen):
    """A move that a surprise has stopped: from where and by which `path`, and the MA `spent`."""

    start: Cell
    facing: Facing
    path: tuple[Cell, ...] = ()
    spent: int = 0
    took_off: bool = False


class ThisTurn(Frozen):
    """What a figure has done and suffered since the turn began.

    `charged` lists the enemies that its move brought it next to, and `straight` says that the
    move ended with enough steps in one direction. `wounded` is the enemy that it may force back.
    It `shifted` if it moved while engaged. `was_engaged` is set only once it no longer is.
    """

    moved: bool = False
    hexes: int = 0
    pace: Pace = "walk"
    charged: tuple[Id, ...] = ()
    straight: bool = False
    tiebreak: tuple[int, ...] = ()
    acted: bool = False
    guard: Guard | None = None
    stooping: bool = False
    rising: Rise | None = None
    blindsided: bool = False
    second_shot: str = ""
    hits: int = 0
    shock_spent: bool = False
    wounded: Id = ""
    shifted: bool = False
    was_engaged: bool = False
    left_struck: bool = False
    halt: Halt | None = None
    renewed: bool = False
    scorched: bool = False


FRESH = ThisTurn()
