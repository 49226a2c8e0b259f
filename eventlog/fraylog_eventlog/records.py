"""Records and their hash chain."""

from hashlib import sha256
from typing import NamedTuple

GENESIS = bytes(32)
"""The hash before record 0."""


class Record(NamedTuple):
    seq: int
    body: bytes
    hash: bytes


def chain_hash(previous: bytes, body: bytes) -> bytes:
    return sha256(previous + sha256(body).digest()).digest()
