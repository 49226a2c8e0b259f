"""Running an action's procedure, and carrying the fight on from it to the next decision."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NoReturn

from ..actions import Action
from ..exploring import RULE as EXPLORING_RULE
from ..exploring import Exploring
from ..fight import STALLED, Asked, Began, Closed, Fight, Paused, Question, Resumed
from ..log.table_events import Assigned, OrderGiven
from ..names import fold_name
from ..play import Diverged, Pause, Play
from ..reading import read
from ..rolls import Dice, Die, Roll, Tweak
from ..ruleset import AnyRules
from ..rulings import Cancel, known_names, ruling_index
from ..secrets import secrets_of
from ..table import Table, master_of
from ..values import GM, Board, Command, Event, Frozen, Id

STALEMATE_TURNS = 20
_STALLED = Question(GM, STALLED, (Command(Cancel.kind),))


class Outcome(Frozen):
    events: tuple[Event, ...]
    dice: tuple[Die, ...] = ()

    def after(self, *events: Event) -> "Outcome":
        return self.but(events=(*events, *self.events))


def read_action(rules: AnyRules, board: Board, actor: Id, command: Command) -> Action[Any]:
    """The action or ruling that a paused fight has stored."""
    forms = ruling_index(rules) if actor == GM else rules.action_index
    return read(forms[command.kind], command.args, known_names(rules, board))


def start(
    rules: AnyRules,
    table: Table,
    action: Action[Any],
    actor: Id,
    dice: Dice,
    unattended: bool = False,
) -> Outcome:
    play = new_play(rules, table, table.fight, dice)
    try:
        _run(rules, table, play, action, actor)
    except Pause as pause:
        began = Began(actor, action.command())
        return _outcome(rules, table, play, (began, *play.events, Asked(pause.question)))
    if unattended and not play.over and _is_stalemate(rules, table, play.board):
        play.end(None, "table.stalemate")
    return _outcome(rules, table, play, tuple(play.events))


def resume(
    rules: AnyRules, table: Table, question: Question, answer: Command, dice: Dice
) -> Outcome:
    paused = table.fight.paused
    assert paused
    play = new_play(rules, table, paused, dice)
    play.resume(paused.events, question, answer)
    last: Event = Closed("finished")
    try:
        action = read_action(rules, paused.board, paused.actor, paused.command)
        _run(rules, table, play, action, paused.actor)
    except Pause as pause:
        last = Asked(pause.question)
    except Diverged:
        pass
    if not play.caught_up:
        return Outcome((Asked(_STALLED),))
    return _outcome(rules, table, play, (*play.events, last))


def new_play(
    rules: AnyRules, table: Table, state: Fight | Paused[Board, Event], dice: Dice
) -> Play[Any]:
    openly, edition = rules.sight.rolls_openly if table.secrecy else None, table.edition.table
    by_hand, side_rolls = table.rolls_by_hand, rules.side_rolls
    return Play(state.board, dice, state.tweaks, by_hand, side_rolls, edition, openly, state.ended)


def _outcome(rules: AnyRules, table: Table, play: Play[Any], events: tuple[Event, ...]) -> Outcome:
    if table.seating.assigned or table.seating.orders:
        events += tuple(_reseat(rules, table, play.board))
    return Outcome(events, tuple(play.drawn))


def _reseat(rules: AnyRules, table: Table, board: Board) -> Iterator[Event]:
    """Seats and orders outlast a figure. A new one with the same id must not inherit them, nor
    must one that changes sides bring along its old side's, unless it only serves a master."""
    seating, before = table.seating, table.fight.board.figures
    for figure in sorted({*seating.assigned, *seating.orders} & board.figures.keys()):
        side, was = board.figures[figure].side, before.get(figure)
        if was and (master_of(board.figures[figure]) or master_of(was)):
            # A being that has vanished keeps its entry, until another is made with its id.
            drawn_before, drawn = (rules.draw(each).figures for each in (table.fight.board, board))
            if figure in drawn_before or figure not in drawn:
                continue
        elif was:
            has_own_seat = fold_name(seating.assigned.get(figure, was.side)) != fold_name(was.side)
            if was.side == side or has_own_seat:
                continue
        elif table.edition.table < 2:
            continue
        if seating.assigned.get(figure, side) != side:
            yield Assigned(figure, side if side in seating.seats else GM)
        for topic, order in seating.orders.get(figure, {}).items():
            if order != "ask":
                yield OrderGiven(figure, topic, "ask")


def _run(rules: AnyRules, table: Table, play: Play[Any], action: Action[Any], actor: Id) -> None:
    if secrets_of(play.board):
        rules.sight.forget(play)
    action.resolve(play, actor)
    if not play.over:
        play.discard_tweaks(lambda tweak: _has_lapsed(tweak, play, actor))
        if not (rules.is_exploring(play.board) and _goes_on_exploring(rules, play)):
            _settle(rules, play, actor, table.fight.explores)
    if secrets_of(play.board):
        rules.sight.look(play)


def _goes_on_exploring(rules: AnyRules, play: Play[Any]) -> bool:
    """False if the fight begins."""
    exploring = rules.exploring
    assert exploring
    exploring.settle(play)
    if exploring.sees_an_enemy(play.board):
        exploring.begin_fight(play)
        return False
    if play.ended and exploring.has_two_sides(play.board):
        play.go_on(Resumed())
    elif not (play.ended or exploring.explorers(play.board)):
        play.end(None, EXPLORING_RULE)
    return True


def _settle(rules: AnyRules, play: Play[Any], actor: Id, explores: bool) -> None:
    if play.ended and not _ends_at_once(rules, play.board):
        play.go_on(Resumed())
    exploring = rules.exploring if explores and not play.ended else None
    play.goes_on_after_a_win = exploring is not None
    if exploring and (winner := _winner_here(exploring, play, actor)):
        play.end(winner, EXPLORING_RULE)
    else:
        rules.settle(play)
    if exploring and play.over and not play.ended:
        exploring.begin(play)


def _winner_here(exploring: Exploring[Any], play: Play[Any], actor: Id) -> str | None:
    """The side that has felled the last enemy in sight, if one has.

    Foes in other rooms do not keep the turns going, since that would tell of them.
    """
    standing = exploring.explorers(play.board)
    fell = set(exploring.explorers(play.start)).difference(standing)
    if not fell or exploring.sees_an_enemy(play.board):
        return None
    losers = {play.start.figures[who].side for who in fell}
    sides = [play.board.figures[who].side for who in sorted(standing, key=actor.__ne__)]
    return next((side for side in sides if side not in losers), None)


class _NeedsDice(Exception):
    pass


class _NoDice:
    def draw(self, roll: Roll) -> NoReturn:
        raise _NeedsDice


def _ends_at_once(rules: AnyRules, board: Board) -> bool:
    trial: Play[Any] = Play(board, _NoDice())
    with suppress(_NeedsDice, Pause):
        rules.settle(trial)
    return trial.over


def _has_lapsed(tweak: Tweak, play: Play[Any], actor: Id) -> bool:
    """The strike of one modifier is meant for the next action, and any tweak for its own figure."""
    gone = play.table_edition >= 2 and tweak.figure not in play.board.figures
    return gone or (tweak.which is not None and actor != GM)


def _is_stalemate(rules: AnyRules, table: Table, board: Board) -> bool:
    return (
        board.turn - (table.activity.person_turn or 0) > STALEMATE_TURNS
        and rules.quiet_turns(board) >= STALEMATE_TURNS
    )
