"""The wording of prompts and questions, and the odds that go with an answer."""

from ....engine.fight import Question
from ....engine.odds import Forecast
from ....engine.offers import Prompt
from ....engine.values import Command
from ..actions import ACTION, INITIATIVE, MOVEMENT
from ..board import Board
from ..combat.defense import DECLINE
from ..combat.melee import melee_forecast
from ..grappling.tackle import STRIKE
from ..movement.engagement import engagers
from ..movement.placing import held_fast
from ..stats import ma

ORDER_TOPICS = {
    "defend": "Defend when attacked",
    "dodge": "Dodge when shot at",
    "strike": "Strike a tackler with a pole weapon",
    "own-hex": "A failed tackler falls in its own hex",
    "far-side": "A failed tackler falls beyond its target",
}
_ATTACKS = {"attack": "attacks", "grapple": "grabs at", "throw": "throws at", "shot": "shoots at"}
_ANSWERS = {
    "defend": "Defend: the attack rolls four dice",
    "dodge": "Dodge: the attack rolls four dice",
    "strike": "Strike first",
    "own-hex": "In the hex it came from",
    "far-side": "On the far side",
}


def question_text(board: Board, decision: Prompt | Question) -> str:
    if isinstance(decision, Prompt):
        return _prompt_text(board, decision)
    names = {key: board.figures.get(str(value)) for key, value in decision.about.items()}
    named = {key: figure.name for key, figure in names.items() if figure}
    if decision.kind == "failed-tackle":
        return f"{named['tackler']} failed to tackle {named['target']}. Where is the fall?"
    owner = board.figures[decision.owner].name
    if decision.kind == STRIKE.kind:
        threat = f"{named['attacker']} is about to tackle {owner}."
        return f"{threat} Use {owner}'s action to strike first with the {decision.about['weapon']}?"
    threat = f"{named['attacker']} {_ATTACKS[str(decision.about['attack'])]} {owner}."
    return f"{threat} Use {owner}'s action to {decision.kind}?"


def _prompt_text(board: Board, prompt: Prompt) -> str:
    figure = board.figures[prompt.owner]
    name = figure.name
    if prompt.kind == INITIATIVE:
        return f"The {figure.side} side has the initiative. Move first or last?"
    if prompt.kind == ACTION:
        return f"{name} may shoot again." if figure.turn.acted else f"What does {name} do?"
    if prompt.kind != MOVEMENT:
        return f"Does {name} force {board.figures[figure.turn.wounded].name} back a hex?"
    if held_fast(board, figure):
        return f"It is {name}'s move, in a hold."
    if engagers(board, figure):
        return f"{name} is engaged, and may shift one hex."
    if not figure.standing:
        return f"{name} may crawl 2 hexes, or stay put and act."
    allowance = ma(board, figure)
    return f"{name} may move {allowance} hexes, or {allowance // 2} and still act."


def prompt_setting(board: Board) -> object:
    """While a side moves, each of its figures is asked by how its enemies and its holds stand."""
    if board.phase != "movement":
        return board
    enemies = [each for each in board.figures.values() if each.side != board.side]
    holders = [board.figures[hold.by].body for hold in board.holds]
    return board.turn, board.catalog, enemies, board.holds, holders


def answer_label(answer: Command) -> str:
    return "No, keep the action" if answer == DECLINE else _ANSWERS[answer.kind]


def answer_forecast(board: Board, question: Question, answer: Command) -> Forecast:
    if answer != STRIKE:
        return Forecast()
    defender, tackler = (
        board.figures[question.owner],
        board.figures[str(question.about["attacker"])],
    )
    return melee_forecast(board, defender, tackler, str(question.about["weapon"]))
