"""An action as it was once played, to be played again on the same dice and answers."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

from ..fight import DICE, Answered, Question
from ..log.timeline import Moment
from ..play import SERVER_ROLLS
from ..referee.decisions import Decision, find_decision, match_answer, name_of, open_decisions
from ..refusal import Refusal
from ..rolls import Dice, Die, Roll, Rolled
from ..ruleset import AnyRules
from ..table import Table
from ..values import GM, Command, Frozen, Id, RuleId


class PlayedAction(Frozen):
    """The record that began an action, and those that answered its questions."""

    moments: list[Moment]

    @property
    def seq(self) -> int:
        return self.moments[0].seq

    @property
    def start(self) -> Table:
        before = self.moments[0].before
        assert before
        return before

    @property
    def command(self) -> Command:
        return self.moments[0].body.command.command

    @property
    def decision_id(self) -> str:
        """Empty for a ruling."""
        return self.moments[0].body.command.decision

    @property
    def finished(self) -> bool:
        return self.moments[-1].finishes_an_action

    def actor(self, rules: AnyRules) -> Id:
        return find_decision(rules, self.start, self.decision_id).owner if self.decision_id else GM

    def same_decision(self, rules: AnyRules, table: Table) -> str:
        """The id in another table of the decision that this answered; empty for a ruling."""
        if not self.decision_id:
            return ""
        old = find_decision(rules, self.start, self.decision_id)
        same_turn = table.fight.board.turn == self.start.fight.board.turn
        for decision in open_decisions(rules, table) if same_turn else ():
            if (decision.owner, decision.source.kind) == (old.owner, old.source.kind):
                return decision.id
        if table.fight.ended:
            raise Refusal(table.fight.ended.rule, "The fight would be over by then.")
        message = f"It would not be for {name_of(self.start, old.owner)} to decide then."
        raise Refusal(rules.turn_rule, message)


def played_actions(line: Iterable[Moment]) -> Iterator[PlayedAction]:
    """The actions on a line of records that starts with one."""
    moments: list[Moment] = []
    for moment in line:
        if moment.begins_an_action and moments:
            yield PlayedAction(moments)
            moments = []
        if moment.begins_an_action or moment.answers_a_question:
            moments.append(moment)
    if moments:
        yield PlayedAction(moments)


class Repeat:
    """Old faces go by figure, rule and occurrence, and old answers by owner and question."""

    def __init__(self, action: PlayedAction) -> None:
        self._rolls: dict[tuple[Id, RuleId], deque[list[Die]]] = defaultdict(deque)
        self._answers: dict[tuple[Id, str], deque[Command]] = defaultdict(deque)
        for moment in action.moments:
            drawn = 0
            for event in moment.body.events:
                if isinstance(event, Rolled):
                    roll, faces = event.roll, enumerate(event.faces, drawn)
                    dice = [Die(roll.sides, face, "reused", (moment.seq, n)) for n, face in faces]
                    self._rolls[roll.figure, roll.rule].append(dice)
                    drawn += len(dice)
                elif isinstance(event, Answered):
                    self._answers[event.owner, event.kind].append(event.answer)

    def dice(self, extra: Dice) -> Dice:
        """Dice that repeat the old faces, drop any to spare, and take any more from `extra`."""
        return _RepeatedDice(self._rolls, extra)

    def answer(self, decision: Decision) -> Command | None:
        """The old answer to a question, if it was asked before and that answer is still open."""
        question = decision.source
        assert isinstance(question, Question)
        if question.kind == DICE:
            return (
                SERVER_ROLLS if self._rolls[question.owner, str(question.about["rule"])] else None
            )
        answers = self._answers[question.owner, question.kind]
        return match_answer(question, answers.popleft()) if answers else None


class _RepeatedDice:
    def __init__(self, rolls: dict[tuple[Id, RuleId], deque[list[Die]]], extra: Dice) -> None:
        self._rolls = rolls
        self._extra = extra

    def draw(self, roll: Roll) -> tuple[Die, ...]:
        earlier = self._rolls[roll.figure, roll.rule]
        old = [die for die in (earlier.popleft() if earlier else ()) if die.sides == roll.sides]
        more = roll.count - len(old)
        new = self._extra.draw(roll.but(dice=more, modifiers=())) if more > 0 else ()
        return (*old[: roll.count], *new)
