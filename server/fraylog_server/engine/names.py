"""Matching names as people type them."""

import difflib
import re
import unicodedata
from collections.abc import Collection

from . import limits
from .refusal import invalid

_GAPS = re.compile(r"[\s_-]+")


def fold_name(name: str) -> str:
    """A name without its letter case, outer spaces, or choice of space, hyphen or underscore."""
    return _GAPS.sub(" ", unicodedata.normalize("NFKC", name).strip().casefold())


def match_name(name: str, known: Collection[str], what: str, place: str = "") -> str:
    """The known name that `name` means, or a refusal that suggests the nearest."""
    if name in known:
        return name
    name = name[: limits.NAME_CHARACTERS + 1]
    by_fold = {fold_name(each): each for each in known}
    if (found := by_fold.get(fold_name(name))) is not None:
        return found
    nearest = difflib.get_close_matches(fold_name(name), by_fold, n=1, cutoff=0)
    hint = f' The nearest known name is "{by_fold[nearest[0]]}".' if nearest else ""
    raise invalid(place, f'unknown {what} "{name}".{hint}')
