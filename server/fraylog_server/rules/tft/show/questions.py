"""The wording of prompts and questions, and the odds that go with an answer."""

from typing import cast

from ....engine.fight import Question
from ....engine.odds import Forecast
from ....engine.offers import Prompt
from ....engine.sight import UNSEEN
from ....engine.values import Cell, Command
from ....kit.hexes import COMPASS, cell_name, toward
from ..actions import ACTION, INITIATIVE, MOVEMENT, RENEWAL
from ..board import Board, Figure
from ..combat.defense import DECLINE, guard_dice
from ..combat.melee import melee_forecast
from ..counting import counted, dice_in_words
from ..grappling.tackle import STRIKE
from ..movement.averting import retreat_owed
from ..movement.engagement import engagers
from ..movement.placing import held_fast
from ..movement.push import Step
from ..movement.walker import Walker
from ..sight import Disguised
from ..stats import half_ma, ma
from ..this_turn import Guard

ORDER_TOPICS = {
    "defend": "Defend when attacked",
    "dodge": "Dodge when shot at",
    "strike": "Strike a tackler with a pole weapon",
    "own-hex": "A failed tackler falls in its own hex",
    "far-side": "A failed tackler falls beyond its target",
    "move-first": "Move first, on winning the initiative",
    "force-retreat": "Force a retreat, without following",
    "stay": "Stay put while engaged",
    "renew": "Keep up spells, without being asked",
}
_ATTACKS = {
    "attack": "attacks",
    "grapple": "grabs at",
    "throw": "throws at",
    "shot": "shoots at",
    "rush": "rushes",
    "breath": "breathes at",
    "spell": "casts a spell at",
}
_ANSWERS = {
    "strike": "Strike first",
    "own-hex": "In the hex it came from",
    "far-side": "On the far side",
}


def question_text(board: Board, decision: Prompt | Question) -> str:
    if isinstance(decision, Prompt):
        return _prompt_text(board, decision)
    names = {key: board.figures.get(str(value)) for key, value in decision.about.items()}
    named = {key: figure.name if figure else UNSEEN for key, figure in names.items()}
    if decision.kind == "failed-tackle":
        return f"{named['tackler']} failed to tackle {named['target']}. Where is the fall?"
    owner = board.figures[decision.owner].name
    if decision.kind == Step.kind:
        return f"{named['attacker']} pushes {owner} aside. Where does {owner} step?"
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
    if prompt.kind == RENEWAL:
        return f"Does {name} keep up the spells, or dismiss any first?"
    if isinstance(figure, Disguised):
        return f"It is {name}'s move." if prompt.kind == MOVEMENT else f"What does {name} do?"
    if prompt.kind == ACTION:
        return f"{name} may shoot again." if figure.turn.acted else f"What does {name} do?"
    if prompt.kind != MOVEMENT:
        enemy = board.figures.get(figure.turn.wounded)
        return f"Does {name} force {enemy.name if enemy else 'an enemy'} back a hex?"
    if (owed := retreat_owed(board, figure)) and owed.path:
        return f"{name} must move away from {owed.caster.name}."
    if held_fast(board, figure):
        return f"It is {name}'s move, in a hold."
    if figure.turn.hexes:
        return f"{name} has stopped short, and {_what_is_left(board, figure)}."
    if engagers(board, figure):
        return f"{name} is engaged, and may shift one hex."
    if not figure.standing:
        hexes = counted(board.number("move.crawl.hexes"), "hex", "hexes")
        return f"{name} may crawl {hexes}, or stay put and act."
    allowance = ma(board, figure)
    return f"{name} may move {allowance} hexes, or {half_ma(board, allowance)} and still act."


def _what_is_left(board: Board, figure: Figure) -> str:
    walker = Walker(board, figure)
    if engagers(board, figure):
        return "is engaged, but may still turn"
    if not figure.standing:
        return f"may crawl {counted(walker.crawl_hexes, 'hex', 'hexes')} more"
    text = f"may go {counted(walker.allowance, 'hex', 'hexes')} more"
    return f"{text}, or {walker.half} and still act" if walker.half >= 0 else text


def prompt_setting(board: Board) -> object:
    """While a side moves, each of its figures is asked by how its enemies and its holds stand."""
    if board.phase != "movement" or board.magic:
        return board
    enemies = [each for each in board.figures.values() if each.side != board.side]
    holders = [board.figures[hold.by].body for hold in board.holds]
    rules = board.catalog, board.numbers, board.options
    return board.turn, rules, board.map, enemies, board.holds, holders


def answer_label(board: Board, question: Question, answer: Command) -> str:
    if answer.kind == Step.kind:
        figure, to = board.figures[question.owner], cast(Cell, answer.args["to"])
        return f"Step {COMPASS[toward(figure.at, to, figure.facing)]}, to {cell_name(to)}"
    if answer.kind in ("defend", "dodge"):
        dice = dice_in_words(guard_dice(board, cast(Guard, answer.kind)))
        return f"{answer.kind.capitalize()}: the attack rolls {dice}"
    return "No, keep the action" if answer == DECLINE else _ANSWERS[answer.kind]


def answer_forecast(board: Board, question: Question, answer: Command) -> Forecast:
    if answer != STRIKE or question.about["attacker"] not in board.figures:
        return Forecast()
    defender, tackler = (
        board.figures[question.owner],
        board.figures[str(question.about["attacker"])],
    )
    return melee_forecast(board, defender, tackler, str(question.about["weapon"]))
