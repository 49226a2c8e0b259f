"""Lengths of time, as people type them and read them."""

import re

_UNITS = {"day": 86_400, "hour": 3_600, "minute": 60, "second": 1}
_SPELLINGS = {"": 1, "hr": 3_600, "hrs": 3_600, "min": 60, "mins": 60, "sec": 1, "secs": 1} | {
    spelling: seconds
    for unit, seconds in _UNITS.items()
    for spelling in (unit[0], unit, f"{unit}s")
}
_PART = re.compile(r"([0-9]{1,20}) ?([a-z]*) ?")
EXAMPLES = "90, 10m, 12h or 3d"


def seconds_in(typed: str) -> int | None:
    """From "90", "10m", "3 days" or "1d12h". Only a number on its own may leave out its unit."""
    typed = " ".join(typed.lower().split())
    parts = _PART.findall(typed)
    if not parts or _PART.sub("", typed) or any(unit not in _SPELLINGS for _, unit in parts):
        return None
    if parts[1:] and not all(unit for _, unit in parts):
        return None
    return sum(int(count) * _SPELLINGS[unit] for count, unit in parts)


def duration_words(seconds: int, units: int = len(_UNITS)) -> str:
    """Such as "2 days 3 hours", in no more than that many neighboring units."""
    counts: list[tuple[int, str]] = []
    for unit, length in _UNITS.items():
        count, seconds = divmod(seconds, length)
        if count or counts:
            counts.append((count, unit))
    words = [f"{count} {unit}{'s' * (count > 1)}" for count, unit in counts[:units] if count]
    return " ".join(words) or "0 seconds"
