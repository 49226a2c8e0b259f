"""The rule set as the engine sees it."""

from typing import Any

from ...engine.drawing import Map
from ...engine.offers import Planning
from ...engine.ruleset import RuleSet
from ...engine.values import Id
from . import bot, invariants, turn
from .board import Board
from .combat.attack import defense
from .combat.attack_commands import Attack, Hurl
from .combat.equipment import PickUp, Ready
from .combat.maneuvers import Disarm, Shove, Trip
from .events import EVENTS
from .exploring import EXPLORING
from .gm.editing import EditFigure
from .gm.hiding import HIDING
from .gm.maps import MAP_RULINGS
from .gm.rulings import AddFigure, CallCheck, EndHold, Place, RemoveFigure, SetHold, SetOption
from .gm.tools import TOOLS
from .grappling.grapple import Grapple, Release
from .movement.approaches import approaches
from .movement.doors import Open, Shut
from .movement.move import Move, Stand
from .setup import forms, scenario, writing
from .show import drawing, facts, narration, outward, questions
from .traits import speed_feet


class Llcf(RuleSet[Board]):
    name = "llcf"
    package = __package__
    board_type = Board
    events = EVENTS
    actions = (
        *(Attack, Move, Stand, Trip, Disarm, Shove, Grapple),
        *(Release, Hurl, PickUp, Ready, Open, Shut, turn.Pass),
    )
    rulings = (
        *(Place, AddFigure, RemoveFigure, EditFigure, SetHold, EndHold, CallCheck, SetOption),
        *TOOLS,
        *MAP_RULINGS,
        *HIDING,
    )
    order_topics = questions.ORDER_TOPICS
    turn_rule = "turn.sides"
    case_options = {"initiative": "fixed"}
    demo_sample = "ambush"
    token_facts_type = facts.FigureFacts
    sight: outward.OutwardSight = outward.OutwardSight()
    exploring = EXPLORING
    planning = Planning(others=("trip", "disarm", "shove", "grapple", "stand"))

    set_up = staticmethod(scenario.set_up)
    write_figures = staticmethod(writing.write_figures)
    names = staticmethod(scenario.names)
    data_tables = staticmethod(forms.data_tables)
    settle = staticmethod(turn.settle)
    prompts = staticmethod(turn.prompts)
    advise = staticmethod(bot.advise)
    approaches = staticmethod(approaches)
    draw = staticmethod(drawing.draw)
    token = staticmethod(drawing.token)
    kit = staticmethod(drawing.kit)
    narrate = staticmethod(narration.narrate)
    question_text = staticmethod(questions.question_text)
    answer_label = staticmethod(questions.answer_label)
    answer_forecast = staticmethod(questions.answer_forecast)
    broken_invariants = staticmethod(invariants.broken_invariants)

    def quiet_turns(self, board: Board) -> int:
        return max(0, board.turn - board.last_harm_turn - 1)

    def draw_map(self, board: Board) -> Map:
        return drawing.draw_map(board.map, self.sight.unlit(board))

    def token_setting(self, board: Board) -> object:
        return board.turn, board.catalog, board.core, board.house_numbers

    def prompt_setting(self, board: Board) -> object:
        return None

    def report(self, board: Board, figure: Id) -> dict[str, Any]:
        own = board.figures[figure]
        plain = ("at", "posture", "ready", "carried", "injuries", "fatigue", "luck", "talents")
        return {key: getattr(own, key) for key in (*plain, "aptitudes", "notes")} | {
            "speed": speed_feet(board, own),
            "status": "out" if own.out else "active",
            "holding": [own.holding] if own.holding else [],
            "owes": own.owed,
            "defense": defense(board, own).total,
        }
