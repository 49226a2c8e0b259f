"""Turns commands into record bodies: decide, draw from the chain, and fold."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import takewhile

from ..log.dice import Anchor, ChainDice, Secret
from ..log.editions import as_stored, edition_args, latest_edition
from ..log.evolve import fold, hiding_from_now, opening, takes_back
from ..log.records import Body, BodyOf, Request, codec
from ..log.table_events import FORMAT, SECRET_FORMAT, Failed, Forked, HistoryLost, Opened
from ..refusal import Refusal
from ..rolls import Dice
from ..ruleset import AnyRules
from ..secrets import secrets_of
from ..table import SERVER, ChainPosition, Edition, Identity, Seating, Table
from ..values import Board, Frozen
from .chapters import NextScenario
from .clock import deadline_ms
from .decide import begin, decide
from .running import Outcome
from .table_forms import History

OPEN = "open"
FORK = "fork"


class Step(Frozen):
    """A record to append, and the table once it is. `fault` is the bug behind a failed action."""

    body: Body
    table: Table
    fault: Exception | None = None


def open_request(edition: Edition) -> Request:
    return Request(OPEN, SERVER, OPEN, edition_args(edition), origin="server")


def fork_request(event: Forked | HistoryLost) -> Request:
    """A loss of history is a fork too: every client lets that kind of command anchor new dice."""
    name = event.table_id if isinstance(event, Forked) else event.head.hex()
    return Request(f"{FORK}/{name}", SERVER, FORK, origin="server")


class Referee:
    """Holds one table's rules and dice secret, and no state: a step counts only once stored.

    Unless its records are `only_in_memory`, it makes none that could not be read back. `noise` goes
    into the salts of format 2, which a practice table's known secret would otherwise give away.
    """

    def __init__(
        self, rules: AnyRules, secret: Secret, *, only_in_memory: bool = False, noise: bytes = b""
    ) -> None:
        self._noise = noise
        self.rules = rules
        self._secret = secret
        self._codec = None if only_in_memory else codec(rules)

    def open(
        self,
        identity: Identity,
        seating: Seating,
        board: Board,
        time_ms: int,
        *,
        explore: bool = False,
    ) -> Step:
        hides, request = bool(secrets_of(board)), open_request(latest_edition(self.rules))
        number = SECRET_FORMAT if hides else FORMAT
        opened = Opened(number, identity, seating, as_stored(board), explore)
        anchors = {
            "anchor": self._secret.anchor(0),
            "secret_anchor": self._secret.for_secret_rolls.anchor(0) if hides else None,
        }
        bare: Body = BodyOf(0, time_ms, "", request, (opened,))
        unopened = opening(bare.but(**anchors))
        dice = self._dice(unopened)
        outcome = begin(self.rules, unopened, dice).after(opened)
        body = self._body(unopened, request, outcome, dice, time_ms).but(**anchors)
        return Step(body, fold(None, body))

    def fork(self, table: Table, event: Forked | HistoryLost, time_ms: int) -> Step:
        """The record that goes on from an earlier state with new dice, from this one's secret."""
        salt = event.salt if isinstance(event, HistoryLost) else table.chain.salt
        anchor = self._secret.anchor(table.chain.generation + 1, salt)
        seq, version = table.seq + 1, self.rules.version
        body: Body = BodyOf(seq, time_ms, version, fork_request(event), (event,), anchor=anchor)
        if table.secrecy:
            anchor = self._secret.for_secret_rolls.anchor(table.secrecy.chain.generation + 1, salt)
            body = body.but(secret_anchor=anchor, salt=self._salt(body))
        return Step(body, fold(table, body))

    def submit(
        self,
        table: Table,
        request: Request,
        time_ms: int,
        history: History,
        reuse: Callable[[Dice], Dice] | None = None,
    ) -> Step:
        """The step for a command, or a `Refusal`. `reuse` puts old faces before the chain's."""
        dice = self._dice(table)
        try:
            outcome = decide(self.rules, table, request, reuse(dice) if reuse else dice, history)
            body = self._body(table, request, outcome, dice, time_ms)
            return _in_time(self.rules, Step(body, fold(table, body)))
        except Exception as fault:
            if not dice.has_drawn:
                raise
            # Whether a command fails may depend on its faces, so that link must not be used again.
            body = self._body(table, request, Outcome((Failed(),)), dice, time_ms)
            return Step(body, fold(table, body), fault)

    def next_fight(
        self, table: Table, request: Request, scenario: NextScenario, time_ms: int
    ) -> Step:
        """The step for a `next-fight` that brings in that scenario, or a `Refusal`."""
        before, anchor = table, None
        if secrets_of(scenario.board) and not table.secrecy:
            salt = table.chain.salt
            anchor = self._secret.for_secret_rolls.anchor(0, salt)
            table = hiding_from_now(table, ChainPosition(anchor.hash, anchor.links, 0, salt))
        dice = self._dice(table)
        outcome = decide(self.rules, table, request, dice, lambda _: table.fight, scenario)
        body = self._body(table, request, outcome, dice, time_ms)
        body = body.but(secret_anchor=anchor or body.secret_anchor)
        return Step(body, fold(before, body))

    def submit_further(self, first: Step, requests: Sequence[Request]) -> list[Step]:
        """`first`, and then the steps of the commands given with it, up to one that is refused.

        Refusing them all would tell how a roll had fallen, and yet leave it to be rolled again.
        """
        steps = [first]
        with suppress(Exception):
            for request in takewhile(lambda _: not steps[-1].fault, requests):
                table, time_ms = steps[-1].table, first.body.time_ms
                steps.append(self.submit(table, request, time_ms, lambda _: first.table.fight))
        return steps

    def _dice(self, table: Table) -> ChainDice:
        secrecy = table.secrecy
        second = _next_dice(self._secret.for_secret_rolls, secrecy.chain) if secrecy else None
        return _next_dice(self._secret, table.chain, second)

    def _salt(self, body: Body) -> bytes:
        return self._secret.body_salt(f"{body.seq} {body.time_ms} ".encode() + self._noise)

    def _body(
        self, table: Table, request: Request, outcome: Outcome, dice: ChainDice, time_ms: int
    ) -> Body:
        left, anchor = _after_link(self._secret, table.chain, dice.link)
        body: Body = BodyOf(
            table.seq + 1,
            time_ms,
            self.rules.version,
            request,
            outcome.events,
            outcome.dice,
            dice.link,
            left,
            anchor,
        )
        if table.secrecy:
            link = dice.secret_link
            left, anchor = _after_link(self._secret.for_secret_rolls, table.secrecy.chain, link)
            salt = self._salt(body)
            body = body.but(
                secret_link=link, secret_links_left=left, secret_anchor=anchor, salt=salt
            )
        if self._codec:
            self._codec.check_storable(body)
        return body


def _next_dice(secret: Secret, chain: ChainPosition, second: ChainDice | None = None) -> ChainDice:
    return ChainDice(lambda: secret.link(chain.generation, chain.left - 1, chain.salt), second)


def _after_link(
    secret: Secret, chain: ChainPosition, link: bytes | None
) -> tuple[int | None, Anchor | None]:
    """The links left once that one is disclosed, and the next chain's anchor if none are."""
    left = None if link is None else chain.left - 1
    return left, secret.anchor(chain.generation + 1, chain.salt) if left == 0 else None


def _in_time(rules: AnyRules, step: Step) -> Step:
    """A take-back that came too late would only have its decision time out at once."""
    if not takes_back(step.body):
        return step
    deadline = deadline_ms(rules, step.table)
    if deadline is not None and deadline <= step.body.time_ms:
        message = "The time for that decision has run out, so it stands. The GM can rewind."
        raise Refusal("table.take-back", message)
    return step
