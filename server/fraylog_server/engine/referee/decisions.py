"""Whatever waits on a person, with its id and its offers."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, cast

from ..exploring import EXPLORE
from ..fight import DICE, STALLED, Question
from ..log.audiences import observed_table, owns
from ..log.decision_ids import decision_id, owner_of
from ..names import fold_name
from ..offers import Blank, Offer, Prompt
from ..play import ENTER_FACES, SERVER_ROLLS
from ..refusal import Reason, Refusal
from ..ruleset import AnyRules
from ..sight import Audience
from ..table import Table
from ..values import GM, Command, Frozen, Id


class Decision(Frozen):
    """Its id lasts until its owner acts, the turn ends or the fight is rewound."""

    id: str
    source: Prompt | Question

    @property
    def owner(self) -> Id:
        return self.source.owner

    @property
    def is_optional(self) -> bool:
        """Whether nothing waits for it."""
        return self.source.kind == EXPLORE

    @property
    def default(self) -> Command:
        source = self.source
        return source.default if isinstance(source, Prompt) else source.options[0]


def open_decisions(rules: AnyRules, table: Table) -> list[Decision]:
    return [_decision(table, source) for source in _waiting(rules, table)]


def deciders(rules: AnyRules, table: Table) -> list[Id]:
    """The owners of the decisions that the table waits for, without the cost of their ids."""
    return [source.owner for source in _waiting(rules, table) if source.kind != EXPLORE]


def _waiting(rules: AnyRules, table: Table) -> Sequence[Prompt | Question]:
    fight = table.fight
    if fight.paused and fight.paused.question:
        return (fight.paused.question,)
    return () if fight.ended else rules.open_prompts(fight.board)


def find_decision(
    rules: AnyRules, table: Table, wanted: str, audience: Audience | None = None
) -> Decision:
    """The open decision with that id, or a refusal that says why it is not open.

    An `audience` is told nothing of any but its own, so that guessing at ids teaches it nothing.
    """
    if audience and not owns(table.fight.board, audience, owner_of(wanted)):
        raise Refusal("table.seat", "That is not a decision of your side.", Reason.NOT_YOURS)
    for source in _waiting(rules, table):
        if (decision := _decision(table, source)).id == wanted:
            return decision
    if table.fight.ended:
        raise Refusal("table.decision", "The fight is over.", Reason.STALE)
    paused = table.fight.paused
    if paused and paused.question:
        set_aside = [_decision(table, prompt).id for prompt in rules.open_prompts(paused.board)]
        if wanted in set_aside:
            asked = "Someone" if audience else name_of(table, paused.question.owner)
            message = f"{asked} must answer a question first."
            raise Refusal("table.decision", message, Reason.WAITING)
    message = "That decision is no longer open: the fight has moved on."
    raise Refusal("table.decision", message, Reason.STALE)


def _decision(table: Table, source: Prompt | Question) -> Decision:
    activity, owner = table.activity, source.owner
    asked = type(source) is Question
    since = activity.changed if asked else activity.acted.get(owner, activity.epoch)
    return Decision(decision_id(owner, source.kind, table.fight.board.turn, since), source)


def as_its_owner_knows(
    rules: AnyRules, table: Table, source: Prompt | Question, *, reads_sheets: bool = False
) -> Table:
    """The table that a decision's question, offers, previews, refusals and advice go by."""
    board, paused = table.fight.board, table.fight.paused
    if not table.secrecy or source.owner not in board.figures:
        return table
    audience = Audience((board.figures[source.owner].side,), reads_sheets=reads_sheets)
    unseen = []
    if paused and isinstance(source, Question):
        known = rules.sight.known_figures(board, audience)
        named = [paused.actor, *source.about.values()]
        named += [value for option in source.options for value in option.args.values()]
        unseen = [who for who in board.figures if who in named and who not in known]
    return observed_table(rules, table, audience, unseen)


def name_of(table: Table, owner: Id) -> str:
    figure = table.fight.board.figures.get(owner)
    return figure.name if figure else "The GM" if owner == GM else owner


def question_text(rules: AnyRules, table: Table, decision: Decision) -> str:
    source = decision.source
    if source.kind == STALLED:
        return "The rules changed while this action waited. Cancel the rest of it, or rewind."
    if decision.is_optional:
        return f"{name_of(table, source.owner)} may move freely."
    if source.kind == DICE and isinstance(source, Question):
        dice = f"{source.about['dice']}d{source.about['sides']}"
        purpose = rules.roll_purpose(str(source.about["rule"]))
        return f"{name_of(table, source.owner)} rolls {dice} {purpose}".strip() + "."
    return rules.question_text(as_its_owner_knows(rules, table, source).fight.board, source)


def offers(rules: AnyRules, table: Table, decision: Decision) -> Iterator[Offer]:
    source = decision.source
    board = as_its_owner_knows(rules, table, source).fight.board
    if isinstance(source, Prompt):
        for action in rules.actions_by_prompt[source.kind]:
            yield from action.offers(board, source.owner)
    elif source.kind == DICE:
        yield Offer("Enter my dice", ENTER_FACES, (faces_blank(source),))
        yield Offer("Roll for me", SERVER_ROLLS)
    elif source.kind == STALLED:
        yield Offer("Cancel the rest of the action", source.options[0])
    else:
        for answer in source.options:
            yield Offer(rules.answer_label(board, source, answer), answer)


def faces_blank(question: Question) -> Blank:
    about = cast(Mapping[str, int], question.about)
    return Blank("faces", "Faces", "faces", minimum=1, maximum=about["sides"], count=about["dice"])


def match_answer(question: Question, command: Command) -> Command | None:
    """The first option that agrees with `command` as far as it goes."""
    kind = fold_name(command.kind)
    if question.kind == DICE and kind == ENTER_FACES.kind:
        return _entered_faces(question, command)
    for option in question.options:
        if fold_name(option.kind) == kind and all(
            _alike(value, option.args.get(fold_name(key))) for key, value in command.args.items()
        ):
            return option
    return None


def _alike(given: Any, offered: Any) -> bool:
    if isinstance(given, str) and isinstance(offered, str):
        return fold_name(given) == fold_name(offered)
    return bool(given == offered)


def _entered_faces(question: Question, command: Command) -> Command:
    blank, faces = faces_blank(question), command.args.get("faces")
    legal = range(1, cast(int, blank.maximum) + 1)
    if (
        not isinstance(faces, tuple)
        or len(faces) != blank.count
        or not all(type(face) is int and face in legal for face in faces)
    ):
        message = f"Enter {blank.count} faces, each from 1 to {blank.maximum}."
        raise Refusal("table.hand-dice", message)
    return Command(ENTER_FACES.kind, {"faces": faces})
