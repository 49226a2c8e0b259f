"""A rule set's rules in words, read from its `rulebook.toml`."""

from collections.abc import Iterator
from importlib.resources import files

import msgspec

from .rolls import Modifier
from .values import Frozen, RuleId, Scalar


class Rule(Frozen):
    """`text` is what the source lays down, and `reading` what we chose. Either may be empty."""

    id: RuleId
    title: str
    text: str = ""
    reading: str = ""

    @property
    def ours(self) -> bool:
        return bool(self.reading)

    @property
    def full_text(self) -> str:
        return f"{self.text} Our reading: {self.reading}".strip() if self.ours else self.text


class Section(Frozen):
    title: str
    rule: tuple[Rule, ...]


class TableOption(Frozen):
    """A table option. Its first choice is the default."""

    name: str
    rule: RuleId
    text: str
    choices: tuple[Scalar, ...]


class RuleBook(Frozen):
    """`phrases` words each modifier, under "rule:why" or else "rule"; it may hold `{why}`.

    `rolls` says what each kind of roll is for, to follow "rolls 9": "for damage".
    `declines` says, by kind of question, what its "decline" is: "spends no Luck".
    `token_facts` says what each of a token's facts means. `lines` has a sentence for each kind of
    line, which names each of its facts between backticks.
    `notes` are closing paragraphs, such as what is not covered.
    `edition` rises with each change that would decide a recorded command differently.
    """

    title: str
    credit: str
    section: tuple[Section, ...]
    option: tuple[TableOption, ...] = ()
    phrases: dict[str, str] = {}
    rolls: dict[RuleId, str] = {}
    declines: dict[str, str] = {}
    notes: tuple[str, ...] = ()
    edition: int = 1
    token_facts: dict[str, str] = {}
    lines: dict[str, str] = {}

    def rules(self) -> Iterator[Rule]:
        for section in self.section:
            yield from section.rule

    def phrase(self, modifier: Modifier) -> str | None:
        phrase = self.phrases.get(f"{modifier.rule}:{modifier.why}") or self.phrases.get(
            modifier.rule
        )
        return phrase and phrase.replace("{why}", modifier.why)


def load_book(package: str) -> RuleBook:
    return msgspec.toml.decode((files(package) / "rulebook.toml").read_bytes(), type=RuleBook)


TABLE_BOOK = load_book("fraylog_server.engine")
"""The rules of the table itself, which hold under every rule set."""
