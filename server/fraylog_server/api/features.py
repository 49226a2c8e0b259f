"""What a client says that it understands, against what a table needs of it."""

from collections.abc import Collection, Iterable, Iterator

from fraylog_eventlog.records import Record

from ..engine.fight import Tweaked
from ..engine.log.records import Body, codec
from ..engine.log.table_events import EditionSet, HistoryLost, Rewound
from ..engine.refusal import Reason, Refusal
from ..engine.rolls import Tweak
from ..engine.ruleset import AnyRules
from ..engine.table import Table
from . import first_release

HEADER = "fraylog-features"
ARCHIVE_EDITIONS = "archive-editions"
"""An archive may hold a change of edition, or the strike of one modifier. The first release's
`fraylog verify` would call such a log wrong."""
ARCHIVE_CHANGES = "archive-changes"
"""An archive may hold a loss of history, or a rewind with only what changed. The first release
cannot read either."""
ARCHIVE_RECORDS = "archive-records-2"
"""An archive may hold any other rule set, command, event, field or value that the first release
lacks."""
ARCHIVE_IMAGES = "archive-images"
"""An archive may be of version 2, which carries images."""
MAPS = "maps"
HIDDEN = "hidden"
"""A log may be in format 2."""
CHAPTERS = "chapters"
"""A table may have decisions that nothing waits for, and go on to other scenarios."""
ARCHIVE_FEATURES = frozenset(
    {ARCHIVE_EDITIONS, ARCHIVE_CHANGES, ARCHIVE_RECORDS, ARCHIVE_IMAGES, HIDDEN}
)


def features_in(header: str) -> frozenset[str]:
    return frozenset(name.strip().lower() for name in header.split(","))


def table_features(rules: AnyRules, table: Table) -> list[str]:
    """What a client must understand to be sent the record that led to `table`."""
    fight = table.fight
    needed = list(rules.features_needed(fight.board))
    if table.chapters > 1:
        needed += [CHAPTERS, MAPS, HIDDEN] if table.secrecy else [CHAPTERS, MAPS]
    elif fight.explores or rules.is_exploring(fight.board):
        needed.append(CHAPTERS)
    return needed


def check_features(understood: Collection[str], needed: Iterable[str]) -> None:
    for name in needed:
        if name not in understood:
            message = f'This table needs the feature "{name}", which this client lacks: upgrade it.'
            raise Refusal("", message, Reason.TOO_NEW)


def archive_features(rules: AnyRules, records: Iterable[Record]) -> Iterator[str]:
    """What a client must understand to be given these records as an archive."""
    for record in records:
        body = codec(rules).body(record.seq, record.body)
        if named := list(_features_of_events(body)):
            yield from named
        elif not first_release.could_read(rules, record.body, body.command):
            yield ARCHIVE_RECORDS


def _features_of_events(body: Body) -> Iterator[str]:
    if body.secret_anchor:
        yield HIDDEN
    for event in body.events:
        tweak = event.tweak if isinstance(event, Tweaked) else None
        is_newer = tweak and tweak != Tweak(tweak.figure, tweak.value, tweak.rule, tweak.drop)
        if is_newer or isinstance(event, EditionSet):
            yield ARCHIVE_EDITIONS
        if isinstance(event, HistoryLost) or (isinstance(event, Rewound) and event.changes):
            yield ARCHIVE_CHANGES
