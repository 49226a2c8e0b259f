"""The `.fray` file: one log, whole, that proves its own integrity.

The file is a single msgpack value, `["fraylog", 1, [[body, hash], ...]]`, so any msgpack library
reads it in one call. Byte by byte, with lengths big-endian:

    93                          an array of three
    a7 66 72 61 79 6c 6f 67     "fraylog"
    01                          the archive's version
    9N | dc NN NN | dd NN*4     the number of records: up to 15, up to 65,535, or more

and then for each record, from record 0 on:

    92                          an array of two
    c4 NN | c5 NN NN | c6 NN*4  the body's length: up to 255, up to 65,535, or more
    ...                         the body, exactly as it was stored
    c4 20 ...                   32 bytes: SHA-256(previous hash || SHA-256(body))

The hash before record 0 is 32 zero bytes. There is at least one record, nothing follows the last,
and every length takes its shortest form. So a log has exactly one archive, and no byte of it can
change unnoticed.
"""

from collections.abc import Sequence
from io import BytesIO

import msgpack

from .records import GENESIS, Record, chain_hash

MAX_BYTES = 128 * 2**20
MAX_RECORDS = 1_000_000

_VERSION = 1
_MAGIC = b"\x93\xa7fraylog"
_HEADER = _MAGIC + bytes([_VERSION])
_LAST_VERSION = 0x7F
_LONGEST_LENGTH = 5
_AROUND_A_BODY = 1 + _LONGEST_LENGTH + 2 + len(GENESIS)


class ArchiveError(Exception):
    """The message is one line for the user."""


class NotAnArchive(ArchiveError):
    """Some other kind of file, or an archive from a newer release."""


class TooLarge(ArchiveError):
    def __init__(self) -> None:
        super().__init__(
            f"an archive holds at most {MAX_BYTES // 2**20} MiB and {MAX_RECORDS:,} records"
        )


class DamagedArchive(ArchiveError):
    """`seq` is the first bad record, and `records` are the good ones before it."""

    def __init__(self, records: list[Record], fault: str) -> None:
        self.seq = len(records)
        self.records = records
        super().__init__(f"the archive is damaged at record {self.seq}: {fault}")


def pack(records: Sequence[Record]) -> bytes:
    """Raises `TooLarge` rather than write a file that `unpack` would refuse for its size."""
    data = pack_start(len(records)) + pack_records(records)
    if len(data) > MAX_BYTES or len(records) > MAX_RECORDS:
        raise TooLarge
    return data


def pack_start(records: int) -> bytes:
    """What comes before that many records, for writing an archive a piece at a time."""
    return _HEADER + msgpack.Packer().pack_array_header(records)


def pack_records(records: Sequence[Record]) -> bytes:
    pack_one = msgpack.Packer().pack
    return b"".join([pack_one((record.body, record.hash)) for record in records])


def most_bytes(records: int, body_bytes: int) -> int:
    """The size that an archive of that many records and bytes cannot exceed."""
    return len(_HEADER) + _LONGEST_LENGTH + records * _AROUND_A_BODY + body_bytes


def unpack(data: bytes) -> list[Record]:
    """The records of an archive, with their chain checked. Raises an `ArchiveError`."""
    _check_header(data)
    if len(data) > MAX_BYTES:
        raise TooLarge
    records: list[Record] = []
    try:
        _read_into(records, data)
    except msgpack.OutOfData:
        raise DamagedArchive(records, "the file ends too soon") from None
    except (ValueError, msgpack.UnpackException):
        raise DamagedArchive(records, "it cannot be read") from None
    return records


def _check_header(data: bytes) -> None:
    if data.startswith(_HEADER):
        return
    version = data[len(_MAGIC)] if len(data) > len(_MAGIC) else 0
    if data.startswith(_MAGIC) and _VERSION < version <= _LAST_VERSION:
        raise NotAnArchive(
            f"this archive has version {version}, and this release reads version {_VERSION}: "
            "upgrade Fraylog to open it"
        )
    # A header that is one byte off belongs to a damaged archive, not to another kind of file.
    matching = sum(ours == theirs for ours, theirs in zip(_HEADER, data, strict=False))
    if matching >= len(_HEADER) - 1:
        raise DamagedArchive([], "the header before it is wrong")
    raise NotAnArchive("this is not a Fraylog archive (.fray)")


def _read_into(records: list[Record], data: bytes) -> None:
    stream = BytesIO(data)
    stream.seek(len(_HEADER))
    # With no containers allowed as values, a false length cannot make the reader allocate.
    reader = msgpack.Unpacker(stream, max_buffer_size=MAX_BYTES, max_array_len=0, max_map_len=0)
    writer = msgpack.Packer()

    count = reader.read_array_header()
    shortest = writer.pack_array_header(count)
    if count == 0 or not data.startswith(shortest, len(_HEADER)):
        raise DamagedArchive(records, "the number of records is wrong")
    offset = len(_HEADER) + len(shortest)

    previous = GENESIS
    for seq in range(count):
        if seq == MAX_RECORDS:
            raise TooLarge
        reader.read_array_header()
        body, stored = reader.unpack(), reader.unpack()
        shortest = writer.pack((body, stored)) if type(body) is type(stored) is bytes else b""
        if not shortest or not data.startswith(shortest, offset):
            raise DamagedArchive(records, "it cannot be read")
        if stored != chain_hash(previous, body):
            raise DamagedArchive(records, "it does not match its hash")
        records.append(Record(seq, body, stored))
        previous = stored
        offset += len(shortest)
    if offset != len(data):
        raise DamagedArchive(records, "the file goes on past the number of records it declares")
