"""The rule set as the engine sees it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from ...engine.drawing import Drawing, FiguresRead, Kit, Map, Token
from ...engine.fight import Question
from ...engine.house_rules import DataTable
from ...engine.odds import Forecast
from ...engine.offers import Approach, Prompt
from ...engine.play import Play
from ...engine.ruleset import NameOf, RuleSet
from ...engine.table import Order
from ...engine.values import Command, Event, Id
from ...kit import hexes
from . import bot, invariants, turn
from .actions import Pass
from .board import Board
from .combat.attack_commands import ATTACKS
from .combat.defense import Defend, Dodge
from .combat.equipment import PickUp, Ready
from .events import EVENTS
from .exploring import EXPLORING
from .gm.rulings import RULINGS
from .grappling.grapple import Grapple
from .grappling.hold_contests import EFFECTS, Break, Develop, Finish, Release
from .grappling.hth import Disengage, StepIn
from .grappling.tackle import Tackle
from .initiative import MoveFirst, MoveLast
from .magic.cast import Cast
from .magic.countering import Disbelieve, Untie, Wake
from .magic.upkeep import Dismiss, Renew
from .movement.approaches import approaches
from .movement.doors import Open, Shut
from .movement.move import Move
from .movement.move_end import Stay
from .movement.posture import Kneel, LieDown, Stand
from .movement.push import Step
from .movement.retreat import Decline, ForceRetreat
from .planning import PLANNING
from .setup import forms, names, presets, writing
from .setup.scenario import set_up
from .show import drawing, facts, narration, questions
from .show.magic import spell_terrain
from .show.outward import OutwardSight
from .statblocks.reader import read_figures


class Tft(RuleSet[Board]):
    name = "tft"
    package = __package__
    board_type = Board
    events = EVENTS
    # Offers are listed in this order.
    actions = (
        MoveFirst,
        MoveLast,
        Renew,
        Move,
        Stay,
        Finish,
        *ATTACKS,
        Cast,
        Disbelieve,
        Wake,
        Untie,
        Tackle,
        Grapple,
        StepIn,
        Develop,
        *EFFECTS.values(),
        Break,
        Release,
        Dismiss,
        Stand,
        Defend,
        Dodge,
        Disengage,
        Ready,
        PickUp,
        Open,
        Shut,
        Kneel,
        LieDown,
        Pass,
        ForceRetreat,
        Decline,
    )
    answers = (Step,)
    rulings = RULINGS
    order_topics = questions.ORDER_TOPICS
    turn_rule = "turn.options"
    case_options = {"initiative": "fixed", "ties": "listed"}
    side_rolls = ("attack.line",)
    demo_sample = "duel"
    sight: OutwardSight = OutwardSight()
    exploring = EXPLORING
    planning = PLANNING
    token_facts_type = facts.FigureFacts
    write_figures = staticmethod(writing.write_figures)

    def set_up(self, scenario: Mapping[str, object]) -> Board:
        return set_up(scenario)

    def settle(self, play: Play[Board]) -> None:
        turn.settle(play)

    def prompts(self, board: Board) -> Sequence[Prompt]:
        return turn.prompts(board)

    def answers_for_orders(self, board: Board, prompt: Prompt) -> Sequence[Command]:
        return turn.answers_for_orders(board, prompt)

    def usual_orders(self, board: Board) -> Mapping[Id, Mapping[str, Order]]:
        return turn.usual_orders(board)

    def quiet_turns(self, board: Board) -> int:
        return max(0, board.turn - 1 - board.last_harm_turn)

    def names(self, board: Board, kind: str) -> Collection[str]:
        return names.names(board, kind)

    def advise(self, board: Board, decision: Prompt | Question) -> Command:
        return bot.advise(board, decision)

    def approaches(self, board: Board, prompt: Prompt, target: Id) -> Iterable[Approach]:
        return approaches(board, prompt, target)

    def draw_map(self, board: Board) -> Map:
        plain = hexes.draw_map(board.map, self.sight.unlit(board))
        return plain.but(terrain=plain.terrain + spell_terrain(board)) if board.magic else plain

    def draw(self, board: Board) -> Drawing:
        return drawing.draw(board)

    def token(self, board: Board, figure: Id) -> Token:
        return drawing.token(board, board.figures[figure])

    def token_setting(self, board: Board) -> object:
        return board.catalog, board.numbers, board.edition

    def token_ties(self, board: Board) -> Mapping[Id, object]:
        return drawing.ties(board)

    def data_tables(self, board: Board) -> Iterable[DataTable]:
        return forms.data_tables(board)

    def kit(self) -> Kit:
        return presets.kit()

    def read_figures(self, text: str) -> FiguresRead:
        return read_figures(text)

    def narrate(self, event: Event, name: NameOf) -> str | None:
        return narration.narrate(event, name)

    def question_text(self, board: Board, decision: Prompt | Question) -> str:
        return questions.question_text(board, decision)

    def prompt_setting(self, board: Board) -> object:
        return questions.prompt_setting(board)

    def answer_label(self, board: Board, question: Question, answer: Command) -> str:
        return questions.answer_label(board, question, answer)

    def answer_forecast(self, board: Board, question: Question, answer: Command) -> Forecast:
        return questions.answer_forecast(board, question, answer)

    def report(self, board: Board, figure: Id) -> dict[str, Any]:
        return drawing.report(board, board.figures[figure])

    def broken_invariants(self, before: Board, after: Board) -> Iterable[str]:
        return invariants.broken_invariants(before, after)
