"""What a stat block says of a wizard: its spells, its mana, and armor of silver."""

import re

from ..board import Board, Figure
from ..spell import spell_title
from ..stats import iq
from .draft import Draft, known
from .entries import Entry, read_entry
from .plain_text import tidy

_MANA = re.compile(
    r"(?:staff )?mana(?: (?:points|pool))? ?[:=]? ?(?P<after>[0-9]{1,6})(?: points?)?\b"
    r"|(?:with )?\b(?P<before>[0-9]{1,6}) (?:points? (?:of )?)?mana(?: points?)?\b",
    re.IGNORECASE,
)
_SILVER = re.compile(r"\(silver(?:ed)?\)|\bsilver(?:ed)?\b", re.IGNORECASE)
_IQ_HEADING = re.compile(r"\Aiq ?[0-9]{1,2} ?[:-] ?", re.IGNORECASE)
_KIND = re.compile(r" ?\([mtcs]\)", re.IGNORECASE)
_SIZE_AFTER = re.compile(r"([^()]+)\(([0-9]{1,2})[- ]?hex(?:es)?\)", re.IGNORECASE)


def read_mana(draft: Draft, text: str) -> bool:
    """Returns whether that was all that it said. A second amount is not taken."""
    if not (found := _MANA.fullmatch(tidy(text))):
        return False
    amount = int(found["after"] or found["before"])
    return bool(draft.keys.setdefault("mana", amount) == amount)


def without_staff_mana(draft: Draft, entry: Entry) -> Entry:
    """Take the mana from "Staff (1d, 4 mana)". After any other name it may be a cost."""
    found = _MANA.search(entry.text) if "staff" in entry.name.lower() else None
    if not (found and read_mana(draft, found[0])):
        return entry
    return read_entry(entry.text.replace(found[0], "").replace("()", ""))


def silver_armor(entry: Entry) -> Entry | None:
    """The entry without the word, if it is "Silver chainmail" or "Plate (silver)"."""
    if not _SILVER.search(entry.text):
        return None
    plain = read_entry(_SILVER.sub("", entry.text))
    return plain if known(plain.name, "armor") else None


def read_spell(draft: Draft, entry: Entry, label: str) -> bool:
    """Returns whether it is one of ours. If more is said of it, that is set aside too."""
    whole = _KIND.sub("", _IQ_HEADING.sub("", entry.text))
    if sized := _SIZE_AFTER.fullmatch(whole):
        whole = f"{sized[2]}-hex {sized[1]}"
    exact = known(whole, "spell")
    if not (spell := exact or known(read_entry(whole).name, "spell")):
        return False
    if not exact:
        draft.set_aside(f"{entry.text} (read as {spell})", label)
    if spell not in draft.keys.setdefault("spells", []):
        draft.keys["spells"].append(spell)
    return True


def point_out_hard_spells(draft: Draft, board: Board, figure: Figure) -> None:
    most, spells = iq(board, figure), board.catalog.spells
    hard = [f"{spell_title(n)} (IQ {spells[n].iq})" for n in figure.spells if spells[n].iq > most]
    if hard:
        draft.remarks.append(f"With IQ {most} it cannot cast {', '.join(hard)}.")
