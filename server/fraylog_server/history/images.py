"""Which images a log names, and reading and checking those kept beside it."""

import asyncio
import re
from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator, Mapping
from hashlib import sha256
from typing import Any, Protocol, TypeAlias

import msgspec

from fraylog_eventlog.records import Record

from ..engine.refusal import Reason, Refusal
from ..engine.review.findings import Finding

Images: TypeAlias = Mapping[str, bytes]
"""Files by their SHA-256, in hex."""

NAME = re.compile("[0-9a-f]{64}")
_KEYS = ("image", "portrait")
# Few records hold these bytes, and the rest need not be decoded.
_MAY_NAME_ONE = re.compile(rb"\xd9\x40[0-9a-f]{64}")


class ImageSource(Protocol):
    async def image_sizes(self, table_id: str) -> dict[str, int]: ...
    def image_pieces(self, table_id: str, image: str) -> AsyncIterator[bytes]: ...


class TableImages:
    def __init__(self, source: ImageSource, table_id: str) -> None:
        self._source = source
        self._table_id = table_id

    async def named_in(self, pages: AsyncIterable[list[Record]]) -> dict[str, int]:
        """The size of each stored image that those records name, in the order of their names."""
        stored = await self._source.image_sizes(self._table_id)
        unnamed = set(stored)
        if unnamed:
            async for page in pages:
                unnamed -= (await asyncio.to_thread(images_named, page)).keys()
                if not unnamed:
                    break
        return {name: stored[name] for name in sorted(stored.keys() - unnamed)}

    def pieces(self, image: str) -> AsyncIterator[bytes]:
        return self._source.image_pieces(self._table_id, image)

    async def start_of(self, image: str) -> bytes:
        return await anext(self.pieces(image), b"")

    async def read(self, images: Iterable[str]) -> dict[str, bytes]:
        return {
            name: await asyncio.to_thread(b"".join, [each async for each in self.pieces(name)])
            for name in images
        }


def images_named(records: Iterable[Record]) -> dict[str, int]:
    """Each image, with the first record that names it. It takes no rule set to tell."""
    named: dict[str, int] = {}
    for record in records:
        if _MAY_NAME_ONE.search(record.body):
            for name in _names_in(record.body):
                named.setdefault(name, record.seq)
    return named


def image_findings(records: Iterable[Record], images: Images) -> Iterator[Finding]:
    named = images_named(records)
    for name, seq in named.items():
        if name not in images:
            yield Finding(seq, "image", f"The image {name} that it names is missing.")
        elif sha256(images[name]).hexdigest() != name:
            yield Finding(seq, "image", f"The image {name} that it names does not match its hash.")
    for name in sorted(images.keys() - named.keys()):
        yield Finding(0, "image", f"No record names the image {name} that comes with the log.")


def no_such_image() -> Refusal:
    return Refusal("", "This table has no such image.", Reason.NOT_FOUND)


def _names_in(body: bytes) -> Iterator[str]:
    try:
        waiting: list[Any] = [msgspec.msgpack.decode(body)["events"]]
    except (msgspec.DecodeError, ValueError, RecursionError, TypeError, KeyError):
        return  # The audit reports a record that cannot be read.
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += value
        elif isinstance(value, dict):
            for name in map(value.get, _KEYS):
                if isinstance(name, str) and NAME.fullmatch(name):
                    yield name
            # Seats go by figure, and a figure's id may be "image".
            waiting += [each for key, each in value.items() if key not in ("seating", "seats")]
