"""Who sees what: light, and the figures and boards that a side knows only from outside."""

from collections.abc import Callable, Collection, Iterable, Sequence

from ...engine.drawing import Condition, Token
from ...engine.play import Play
from ...engine.rolls import Roll
from ...engine.secrets import hides
from ...engine.sight import Audience
from ...engine.values import Cell, Id
from ...kit.cell_sets import CellSet
from ...kit.eyes import once
from ...kit.sight import GridSight
from .board import Board, Body, Figure
from .events.magic import Glimpsed
from .magic.in_force import ground, in_state, is_awake
from .magic.knowing import magic_known, past_shadow
from .space import touches
from .this_turn import ThisTurn
from .traits import TALENT, skills_of

_PLAIN_STAT = 10
_WEIGH_BOTH_SKILLS = ("grapple.develop", "grapple.break", "grapple.throw")
HARD_TO_HIT, EASY_TO_HIT, TARGETS = "hard to hit", "easy to hit", "target's "
"""How the `why` begins of each modifier that an attack takes from its target's sheet."""


class Disguised(Figure):
    """An enemy whose sheet is withheld. Its numbers are stand-ins, and it is never stored.

    Where the unarmed do not engage, anyone can tell whether it `engages_unarmed`.
    """

    engages_unarmed: bool = False


def hides_sheets(board: Board) -> bool:
    return hides(board, "sheets")


def engages_unarmed(board: Board, figure: Figure) -> bool:
    if isinstance(figure, Disguised):
        return figure.engages_unarmed
    skills = skills_of(board, figure)
    return bool(figure.body.attack) or any(
        each.startswith(("brawling", "unarmed")) for each in skills
    )


class TftSight(GridSight[Board]):
    side_rolls = ("turn.initiative",)
    untold_rolls = ("turn.order",)

    def is_conscious(self, figure: Figure) -> bool:
        return figure.conscious

    def cells_of(self, figure: Figure) -> Sequence[Cell]:
        return figure.cells

    def light_of(self, board: Board, figure: Figure) -> int:
        items, light = board.catalog.items, figure.light
        for name in figure.ready + figure.carried:
            if name in items:
                light = max(light, items[name].light)
        return light

    def known_to(self, board: Board, side: str) -> frozenset[Id]:
        """The two in a hold know of each other, however dark it is."""
        seen = super().known_to(board, side)
        if board.magic and hides(board, "figures"):
            seen -= once(board, ("invisible", side), lambda: _invisible_to(self, board, side))
        if not board.holds:
            return seen

        def with_those_felt() -> frozenset[Id]:
            pairs = [(hold.by, hold.on) for hold in board.holds]
            return seen.union(*[p for p in pairs if any(board.figures[e].side == side for e in p)])

        return once(board, ("felt", side), with_those_felt)

    def _seen_by_any(self, board: Board, figures: Iterable[Figure]) -> CellSet:
        if not board.magic:
            return super()._seen_by_any(board, figures)
        grid, shadow = board.map, ground(board, "shadow")
        views: list[CellSet] = []
        for each in [figure for figure in figures if is_awake(board, figure)]:
            if in_state(board, each, "seeing"):
                views += map(grid.field_of_view, each.cells)
            else:
                view = super()._seen_by_any(board, [each])
                views.append(view & past_shadow(grid, shadow, each.cells) if shadow else view)
        return CellSet(grid.layout).union(views)

    def _observed(self, board: Board, audience: Audience, unseen: Collection[Id]) -> Board:
        observed = super()._observed(board, audience, unseen)
        if not board.magic:
            return observed
        seen = self.in_sight(board, audience)
        return observed.but(magic=magic_known(board, audience, observed.figures, seen))

    def come_out(self, play: Play[Board], who: Id) -> None:
        """A hidden figure does something that ends its hiding, but is no attack."""
        super().give_away(play, who)

    def give_away(self, play: Play[Board], who: Id) -> None:
        self.come_out(play, who)
        self.glimpse(play, who)

    def glimpse(self, play: Play[Board], who: Id) -> None:
        """An invisible figure's place shows, until the next action begins."""
        board = play.board
        if board.magic and hides(board, "figures"):
            figure = board.figures[who]
            if not figure.glimpsed and in_state(board, figure, "invisible"):
                play.emit(Glimpsed(who, shown=True))

    def forget(self, play: Play[Board]) -> None:
        for figure in play.board.everyone():
            if figure.glimpsed:
                play.emit(Glimpsed(figure.id, shown=False))

    def rolls_openly(self, board: Board, roll: Roll) -> bool:
        roller = board.figures.get(roll.figure) if board.magic else None
        if roller and roll.rule not in self.side_rolls and in_state(board, roller, "invisible"):
            known = [board.figures[who].side for who in self.known_to(board, roller.side)]
            if not any(roller.id in self.known_to(board, s) for s in {*known} - {roller.side}):
                return False
        return super().rolls_openly(board, roll)

    def is_untold(self, board: Board, roll: Roll) -> bool:
        is_disbelief = roll.rule == "magic.disbelieve" and hides_sheets(board)
        return is_disbelief or super().is_untold(board, roll)

    def condition(self, board: Board, token: Token) -> Condition:
        figure = board.figures[token.id]
        return super().condition(board, token.but(health=(_apparent_st(figure), figure.st)))

    def disguised(self, board: Board, figure: Figure) -> Figure:
        body, turn = figure.body, figure.turn
        st = _PLAIN_STAT * max(1, body.hexes)
        return Disguised(
            figure.id,
            figure.name,
            figure.side,
            figure.at,
            figure.facing,
            st,
            _PLAIN_STAT,
            Body(
                body.size,
                body.shape,
                flying_ma=_PLAIN_STAT * figure.flying,
                grips_with=body.grips_with,
                grips=body.grips,
                legs=body.legs,
            ),
            armor=figure.armor,
            ready=figure.ready,
            posture=figure.posture,
            flying=figure.flying,
            status=figure.status if figure.conscious else "unconscious",
            wounds=st * _tenths_lost(figure) // 10,
            floored_until=figure.floored_until,
            swooped_on=figure.swooped_on,
            swooped_until=figure.swooped_until,
            turn=ThisTurn(
                moved=turn.moved,
                charged=turn.charged,
                acted=turn.acted,
                guard=turn.guard,
                stooping=turn.stooping,
                rising=turn.rising,
                blindsided=turn.blindsided,
                left_struck=turn.left_struck,
            ),
            engages_unarmed=not board.options.unarmed_engage and engages_unarmed(board, figure),
            created="summoned" if figure.created else None,
            glimpsed=figure.glimpsed,
            hidden=figure.hidden,
            light=self.light_of(board, figure),
            portrait=figure.portrait,
        )

    def without(self, board: Board, unknown: Collection[Id], seen: Callable[[Cell], bool]) -> Board:
        figures = board.figures
        return board.but(
            figures={who: _naming_only(each, figures) for who, each in figures.items()},
            holds=tuple([h for h in board.holds if h.by in figures and h.on in figures]),
            ground=tuple([each for each in board.ground if seen(each.at)]),
            broken=(),
            actor=board.actor if board.actor in figures else "",
            last_harm_turn=0,
        )

    def rests_on_sheet(self, roll: Roll) -> bool:
        return roll.rule in _WEIGH_BOTH_SKILLS or any(
            each.rule.startswith("tackle.")
            or each.why.startswith(TARGETS)
            or (each.rule == TALENT and each.why in (HARD_TO_HIT, EASY_TO_HIT))
            for each in roll.modifiers
        )


def _invisible_to(sight: TftSight, board: Board, side: str) -> frozenset[Id]:
    """The invisible enemies that none of its figures is next to, or can see by magic."""
    watchers = [each for each in board.everyone() if each.side == side and is_awake(board, each)]

    def notices(watcher: Figure, other: Figure) -> bool:
        if in_state(board, watcher, "seeing"):
            return sight.is_among(other, sight.seen_by(board, watcher))
        return touches(board, watcher, other)

    return frozenset(
        each.id
        for each in board.everyone()
        if each.side != side and not each.glimpsed and in_state(board, each, "invisible")
        if not any(notices(watcher, each) for watcher in watchers)
    )


def _apparent_st(figure: Figure) -> int:
    """What its spells have cost does not show, for that would tell which they are.

    Nor does ST on loan, since they are paid from that first.
    """
    left = figure.current_st - figure.aid + min(figure.spell_fatigue, figure.fatigue)
    return max(1, left) if figure.aid else left


def _tenths_lost(figure: Figure) -> int:
    """One amount of harm for each condition that an onlooker can tell from the others."""
    left = _apparent_st(figure) if figure.conscious else 0
    if left >= figure.st:
        return 0
    return 3 if 2 * left > figure.st else 6 if left > 0 else 10


def _naming_only(figure: Figure, known: Collection[Id]) -> Figure:
    turn = figure.turn
    if figure.swooped_on and figure.swooped_on not in known:
        figure = figure.but(swooped_on="", swooped_until=0)
    if not (turn.charged or turn.wounded):
        return figure
    charged = tuple([each for each in turn.charged if each in known])
    wounded = turn.wounded if turn.wounded in known else ""
    return figure.but(turn=turn.but(charged=charged, wounded=wounded))


SIGHT = TftSight()
