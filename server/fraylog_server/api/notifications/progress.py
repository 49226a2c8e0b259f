"""What is stored with an address, besides how many records it has been told."""

import msgspec

from fraylog_eventlog.store import Address


class Progress(msgspec.Struct, frozen=True, omit_defaults=True):
    """`first_seq` is the first record after the address was set, and `awaited` the seats that the
    table was last seen to await. `claim` differs for each attempt to send."""

    service: str = ""
    first_seq: int = 0
    awaited: tuple[str, ...] = ()
    claim: bytes = b""
    sent_ms: int = 0
    failures: int = 0
    failing_since_ms: int = 0
    cause: str = ""


def progress_of(address: Address) -> Progress:
    return msgspec.msgpack.decode(address.progress, type=Progress)


def with_progress(address: Address, **changes: object) -> Address:
    progress = msgspec.structs.replace(progress_of(address), **changes)
    return address._replace(progress=msgspec.msgpack.encode(progress))


def new_address(table_id: str, seat: str, url: str, service: str, records: int) -> Address:
    """It starts out behind, so that a first message shows at once whether it works."""
    progress = msgspec.msgpack.encode(Progress(service, first_seq=records))
    return Address(table_id, seat, url, told=0, wait_until_ms=0, progress=progress)
