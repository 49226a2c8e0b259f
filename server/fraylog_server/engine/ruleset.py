"""What a rule set gives the engine."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from hashlib import sha256
from importlib.resources import files
from importlib.resources.abc import Traversable
from itertools import chain
from pathlib import Path
from typing import Any, Generic, TypeAlias, cast

import msgspec

from .actions import Action, Form
from .drawing import Drawing, FiguresRead, Kit, Map, Token
from .exploring import EXPLORE, Exploring
from .fight import Question
from .house_rules import DataTable
from .odds import Forecast
from .offers import Approach, Planning, Prompt
from .play import Play
from .refusal import invalid
from .rulebook import TABLE_BOOK, Rule, RuleBook, load_book
from .sight import Audience, Sight
from .table import Order
from .values import B, Command, Event, Frozen, Id, RuleId, Scalar
from .values import NameOf as NameOf


class RuleSet(ABC, Generic[B]):
    """Every method is pure. `package` holds the rule set's code, `rulebook.toml` and `samples`.

    If the board has a field `edition: int = 1`, the engine keeps it at the table's edition.
    """

    name: str
    package: str
    board_type: type[B]
    events: tuple[type[Event[B]], ...]
    actions: tuple[type[Action[B]], ...]
    answers: tuple[type[Form[Any]], ...] = ()
    """Forms for the answers that `play.ask` offers, to say which arguments are figures or cells."""
    rulings: tuple[type[Action[B]], ...] = ()
    """The GM's edits. Their `who` is "gm"; the engine asks for and records the reason."""
    order_topics: Mapping[str, str] = {}
    """The kinds of answer that a standing order can give or rule out, with their labels."""
    turn_rule: RuleId
    """The rule to cite when a figure acts out of turn."""
    case_options: Mapping[str, Scalar] = {}
    """The options that a case file plays with unless it says otherwise."""
    side_rolls: Collection[RuleId] = ()
    """The checks made on the way to an action's main roll, which a GM's modifier passes over."""
    demo_sample: str = ""
    """The sample that `fraylog demo` plays. By default, the shortest."""
    sight: Sight[B] = Sight()
    """Who sees what. With the default, a scenario can hide nothing."""
    exploring: Exploring[B] | None = None
    """What figures do between fights. With none, a table is for one fight."""
    planning: Planning = Planning()

    @abstractmethod
    def set_up(self, scenario: Mapping[str, object]) -> B:
        """The board for a scenario, less its `title`, `about`, `rules` and steps.

        The board holds all the data that the fight will use. A fault raises `invalid`.
        """

    @abstractmethod
    def settle(self, play: Play[B]) -> None:
        """Carry the turn on until someone has a prompt, or call `play.end`.

        It runs on a new board and after every action, ruling and cancelled action, so it must work
        from any state, and do nothing where a prompt is already rightly open.
        """

    @abstractmethod
    def prompts(self, board: B) -> Sequence[Prompt]:
        """The open top-level decisions: at most one for each figure, and all of one side."""

    def is_exploring(self, board: B) -> bool:
        return self.exploring is not None and self.exploring.is_on(board)

    def open_prompts(self, board: B) -> Sequence[Prompt]:
        """`prompts`, which is never asked of a board that is being explored."""
        exploring = self.exploring
        if exploring and exploring.is_on(board):
            return exploring.prompts(board)
        return self.prompts(board)

    def answers_for_orders(self, board: B, prompt: Prompt) -> Sequence[Command]:
        """The legal answers that a standing order on their kind may give or rule out."""
        return ()

    def usual_orders(self, board: B) -> Mapping[Id, Mapping[str, Order]]:
        """The standing orders that figures have until they are given others."""
        return {}

    def observe(self, board: B, side: str) -> B:
        """The board as that side knows it. It is asked only of a board with `secrets`."""
        return self.sight.observe(board, Audience((side,)))

    def quiet_turns(self, board: B) -> int:
        """How many whole turns have passed since anyone was harmed.

        Bots alone draw after twenty. By default every turn counts, so their fights end by then.
        """
        return board.turn - 1

    def names(self, board: B, kind: str) -> Collection[str]:
        """The known names for a field marked `named(kind)`. The engine knows "figure" itself."""
        return ()

    @abstractmethod
    def advise(self, board: B, decision: Prompt | Question) -> Command:
        """The smart bot's legal answer."""

    def approaches(self, board: B, prompt: Prompt, target: Id) -> Iterable[Approach]:
        """The moves to try for a player who points at a target, the shortest first.

        Staying put comes first, if it takes a command of its own. Only the first few are tried.
        """
        return ()

    @abstractmethod
    def draw_map(self, board: B) -> Map: ...

    def map_varies(self, board: B) -> bool:
        """Whether `draw_map` may differ from that of record 0, so that a view must hold its own."""
        return getattr(board, "map_varies", False)

    def draw(self, board: B) -> Drawing:
        caption = "Exploring" if self.is_exploring(board) else f"Turn {board.turn}"
        return Drawing(caption, tuple(board.figures))

    @abstractmethod
    def token(self, board: B, figure: Id) -> Token: ...

    def token_setting(self, board: B) -> object:
        """All that a token depends on besides its own figure. Until it changes, tokens are kept."""
        return board

    def token_ties(self, board: B) -> Mapping[Id, object]:
        """What just a few tokens depend on, such as their holds, and `token_setting` leaves out."""
        return {}

    def features_needed(self, board: B) -> Collection[str]:
        """The protocol's features that a client must understand to follow this fight."""
        return getattr(board, "features", ())

    def data_tables(self, board: B) -> Iterable[DataTable]:
        """The data that a scenario may add to or change, so that players see how it differs."""
        return ()

    @abstractmethod
    def kit(self) -> Kit: ...

    def read_figures(self, text: str) -> FiguresRead:
        """The figures in stat blocks, as a GM would paste them."""
        raise invalid("", f'The rule set "{self.name}" has no form of stat block to read.')

    def write_figures(self, board: B, figures: Sequence[Id]) -> dict[str, Any]:
        """A scenario's keys for those figures as they stand, and for any own gear that they need.

        Each table of "figure" lacks the keys that all rule sets share, such as `id` and `at`. By
        default it has the figure's fields that the kit's presets or `figure_fields` name.
        """
        return {"figure": [self.kit().keys_of(board.figures[each]) for each in figures]}

    @abstractmethod
    def narrate(self, event: Event, name: NameOf) -> str | None:
        """One of this rule set's events as a sentence, or None for bookkeeping.

        A sentence that ends in a colon is joined to its figure's roll: "Ada tackles Bram:". The
        line cites the event's `rule` field, if it has one.
        """

    def question_text(self, board: B, decision: Prompt | Question) -> str:
        owner = board.figures.get(decision.owner)
        return f"What does {owner.name if owner else 'the GM'} do?"

    def prompt_setting(self, board: B) -> object:
        """All that an open prompt's text depends on besides its owner. A replay then keeps it."""
        return board

    def answer_label(self, board: B, question: Question, answer: Command) -> str:
        return self.order_topics.get(answer.kind) or answer.kind.capitalize()

    def answer_forecast(self, board: B, question: Question, answer: Command) -> Forecast:
        """The odds that go with one answer, such as the chance that a dodge works."""
        return Forecast()

    def report(self, board: B, figure: Id) -> dict[str, Any]:
        """A figure's facts for a case file's results and expectations. By default, its fields."""
        return msgspec.structs.asdict(cast(msgspec.Struct, board.figures[figure]))

    def broken_invariants(self, before: B, after: B) -> Iterable[str]:
        """What is impossible about `after`, one command on from `before`, with no GM ruling."""
        return ()

    def roll_purpose(self, rule: RuleId) -> str:
        """What a roll under that rule is for, to follow "rolls": "to hit"."""
        cited = self.rule_index.get(rule)
        purpose = self.book.purpose(rule) or TABLE_BOOK.purpose(rule)
        return purpose or (f'under the rule "{cited.title}"' if cited else "")

    @cached_property
    def token_facts_type(self) -> Any:
        """The type of `Token.facts`, for the rule book. By default, that of the figures."""
        board: Any = msgspec.inspect.type_info(self.board_type)
        figures = next((each.type for each in board.fields if each.name == "figures"), None)
        return getattr(getattr(figures, "value_type", None), "cls", Frozen)

    @cached_property
    def book(self) -> RuleBook:
        return load_book(self.package)

    @cached_property
    def samples(self) -> Mapping[str, bytes]:
        """Each file in `samples`, the shortest first, which is where a newcomer should start."""
        folder = files(self.package) / "samples"
        found = [each for each in (folder.iterdir() if folder.is_dir() else ()) if _is_toml(each)]
        named = [(each.name.removesuffix(".toml"), each.read_bytes()) for each in found]
        return dict(sorted(named, key=lambda each: (len(each[1]), each[0])))

    @cached_property
    def rule_index(self) -> Mapping[RuleId, Rule]:
        return {rule.id: rule for book in (self.book, TABLE_BOOK) for rule in book.rules()}

    @cached_property
    def action_index(self) -> Mapping[str, type[Action[B]]]:
        return {action.kind: action for action in self.actions}

    @cached_property
    def actions_by_prompt(self) -> Mapping[str, Sequence[type[Action[B]]]]:
        kinds = dict.fromkeys(kind for action in self.actions for kind in action.decisions)
        found = {kind: [each for each in self.actions if kind in each.decisions] for kind in kinds}
        if self.exploring:
            found[EXPLORE] = [each for each in self.actions if each.kind in self.exploring.actions]
        return found

    def sources(self) -> list[Traversable]:
        """The code and data of this rule set, and of any that it is a subclass of."""
        classes = [each for each in type(self).__mro__ if issubclass(each, RuleSet)][:-1]
        modules = [sys.modules[each.__module__] for each in classes]
        packages = dict.fromkeys([self.package, *(each.__package__ for each in modules)])
        lone = [Path(each.__file__) for each in modules if each.__file__ and not each.__package__]
        return [*lone, *(file for each in packages if each for file in _sources(files(each)))]

    @cached_property
    def version(self) -> str:
        """A fingerprint of the code and data that make and word rulings."""
        shared = [_sources(files(f"fraylog_server.{each}")) for each in ("engine", "kit")]
        digest = sha256(type(self).__qualname__.encode())
        for source in chain(*shared, self.sources()):
            digest.update(source.read_bytes().replace(b"\r\n", b"\n"))
        return digest.hexdigest()[:12]


def _sources(folder: Traversable) -> Iterable[Traversable]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            yield from _sources(entry)
        elif entry.name.endswith(".py") or _is_toml(entry):
            yield entry


def _is_toml(entry: Traversable) -> bool:
    return entry.name.endswith(".toml")


AnyRules: TypeAlias = RuleSet[Any]
