"""What can be told from its bytes alone of a log that is damaged, or from a newer release."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

import msgspec

from fraylog_eventlog.records import Record, chain_hash

from ..engine.log.records import format_of
from ..engine.log.table_events import FORMAT

# A sealed record's salt and secret anchor come last in it, and the names of its events first.
_SIGNS_OF_A_SECRET = (b"chapter-began", b"next-fight", b"secret_anchor", b"\xa4salt")


class _Seals(msgspec.Struct):
    salt: object = None
    secret_anchor: object = None


def before_any_secret(records: Sequence[Record]) -> list[Record]:
    """The records before the first that may be sealed, as record 0 or a later chapter's may be."""
    if not records or format_of(records[0].body) != FORMAT:
        return []
    return [records[0], *(record for _, record in takewhile(_is_open, pairwise(records)))]


def _is_open(pair: tuple[Record, Record]) -> bool:
    previous, record = pair
    if not any(sign in record.body for sign in _SIGNS_OF_A_SECRET):
        return True
    if chain_hash(previous.hash, record.body) != record.hash:
        return False
    try:
        return msgspec.msgpack.decode(record.body, type=_Seals) == _Seals()
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return False
