"""Building a message from parts that are already serialized.

Protobuf reads serialized messages of one type, joined, as one message with all their fields. So a
part that recurs is serialized once, and only copied from then on.
"""

from collections.abc import Callable
from functools import lru_cache

_LENGTH_DELIMITED = 2


def field(number: int) -> Callable[[bytes], bytes]:
    """What wraps a serialized message, or an encoded string, as that field of its parent."""
    tag = _varint(number << 3 | _LENGTH_DELIMITED)
    return lambda message: tag + _varint(len(message)) + message


@lru_cache(maxsize=8192)
def _varint(number: int) -> bytes:
    if number < 0x80:
        return number.to_bytes()
    return (number & 0x7F | 0x80).to_bytes() + _varint(number >> 7)
