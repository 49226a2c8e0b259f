"""Sorting a stat block's lists into talents, spells, gear, armor and natural weapons."""

import re
from functools import partial

from ....engine import limits
from ....engine.names import fold_name
from ..catalog import BARE_HANDS, NO_ARMOR, is_damage
from ..setup.catalog_files import standard_catalog
from ..trait import MOST_LISTED, talent_and_level
from .draft import Draft, known
from .entries import Entry, entries
from .headings import read_description
from .magic import read_mana, read_spell, silver_armor, without_staff_mana
from .plain_text import tidy
from .sections import Section

_FISTS = ("punch", "punches", "fist", "unarmed", "bare hand", BARE_HANDS, "bare handed")
_LEVEL = re.compile(r"[1-5]|i{1,3}|iv|v", re.IGNORECASE)
_WITH_A_WEAPON = re.compile(
    r"(?:weapon )?(expertise|mastery) ?(?:\(|with |in |- )([^()]+)\)?", re.IGNORECASE
)


def read_section(draft: Draft, section: Section) -> None:
    if section.kind == "other":
        if not read_mana(draft, f"{section.label} {section.text}"):
            draft.set_aside(tidy(section.text), section.label)
    elif section.kind == "heading":
        is_plain = section.label.lower() in ("age", "size")
        read_description(draft, f"{section.label} {section.text}" if is_plain else section.text)
    else:
        _read_list(draft, section)


def _read_list(draft: Draft, section: Section) -> None:
    """Only a list that says it has spells is searched for them: "Staff" is a weapon elsewhere."""
    has_spells, previous = "spell" in section.label.lower(), ""
    kinds = ("item", "armor", "talent", *["spell"] * has_spells)
    for listed in entries(section.text, partial(_is_known, kinds)):
        if read_mana(draft, listed.text):
            continue
        entry = without_staff_mana(draft, listed)
        if has_spells and read_spell(draft, entry, section.label):
            continue
        if section.kind == "talents":
            previous = _read_talent(draft, entry, previous, section.label)
        elif section.kind == "spells" or not _read_thing(draft, entry, section):
            draft.set_aside(entry.text, section.label)


def _is_known(kinds: tuple[str, ...], name: str) -> bool:
    return any(known(name, kind) for kind in kinds)


def _read_talent(draft: Draft, entry: Entry, previous: str, label: str) -> str:
    """Returns its name without a level, for "Unarmed Combat I, II" to go on from."""
    whole = entry.text
    if _LEVEL.fullmatch(whole):
        whole = f"{previous} {whole}"
    elif found := _WITH_A_WEAPON.fullmatch(whole):
        whole = f"{found[2]} {found[1]}"
    elif entry.count > 1:
        whole = f"{entry.name} {entry.count}"
    exact = known(whole, "talent")
    talent = exact or (known(entry.name, "talent") if entry.count == 1 else None)
    if not exact:
        draft.set_aside(f"{entry.text} (read as {talent})" if talent else whole, label)
    if talent and talent not in draft.keys.setdefault("talents", []):
        draft.keys["talents"].append(talent)
    return talent_and_level(talent or whole)[0]


def _read_thing(draft: Draft, entry: Entry, section: Section) -> bool:
    """Returns whether all that the entry says has been put to use."""
    if plain := silver_armor(entry):
        is_used = _read_thing(draft, plain, section)
        if draft.keys.get("armor") == known(plain.name, "armor"):
            draft.keys["silver"] = True
        return is_used
    if item := known(entry.name, "item"):
        return _read_item(draft, entry, item, section) and not entry.rest
    if armor := known(entry.name, "armor"):
        return _read_armor(draft, entry, armor) and not entry.rest
    if fold_name(entry.name) in _FISTS and entry.damage:
        draft.printed_damage[BARE_HANDS] = entry.damage
        return not entry.rest
    if section.kind == "bare" and known(entry.text, "talent"):
        return bool(_read_talent(draft, entry, "", section.label))
    if entry.damage:
        return _read_natural_weapon(draft, entry, section) and not entry.rest
    amount = (
        entry.number
        if entry.stops is None and section.kind in ("armor", "attacks")
        else entry.stops
    )
    if amount is not None and section.kind == "attacks":
        return _read_natural_weapon(
            draft, Entry(entry.text, entry.name, damage=str(amount)), section
        )
    if amount is not None and section.kind in ("armor", "bare"):
        return _read_hide(draft, entry, amount) and not entry.rest
    if fold_name(entry.name) == "tail" and section.kind == "attacks":
        draft.keys["tail"] = True
        return not entry.rest
    return False


def _read_item(draft: Draft, entry: Entry, item: str, section: Section) -> bool:
    """A list of attacks or of protection may name again what a list of weapons has."""
    is_repeat = section.kind in ("attacks", "armor", "ready") or item in draft.printed_damage
    count = max(0, entry.count - draft.gear.count(item)) if is_repeat else entry.count
    if len(draft.gear) + count > MOST_LISTED:
        return False
    draft.gear += [item] * count
    if section.kind == "ready":
        draft.in_hand += [item] * entry.count
    if item in standard_catalog().weapons and entry.damage:
        draft.printed_damage[item] = entry.damage
        return entry.stops is None and entry.number is None
    if item in standard_catalog().shields and (stops := entry.stops or entry.number):
        draft.printed_stops[item] = stops
        return not entry.damage
    return not (entry.damage or entry.stops or entry.number)


def _read_armor(draft: Draft, entry: Entry, armor: str) -> bool:
    if armor == NO_ARMOR:
        return True
    if draft.keys.setdefault("armor", armor) != armor:
        return False
    if stops := entry.stops or entry.number:
        draft.printed_stops[armor] = stops
    return True


def _read_hide(draft: Draft, entry: Entry, stops: int) -> bool:
    """A number with no name, after worn armor or a shield, only repeats what those stop."""
    name = fold_name(entry.name)
    if (
        "shield" in name
        or "stops" in draft.keys
        or (name in ("", "total") and "armor" in draft.keys)
    ):
        return False
    if known(name, "talent") in draft.keys.get("talents", ()):
        return True
    draft.keys["stops"] = stops
    if "armor" in name or "mail" in name or "plate" in name:
        draft.remarks.append(
            f'"{entry.name}" is not in our tables. It stops {stops}, and costs no DX or MA.'
        )
    return True


def _read_natural_weapon(draft: Draft, entry: Entry, section: Section) -> bool:
    name = entry.name.lower() or "attack"
    if not is_damage(entry.damage) or len(name) > limits.NAME_CHARACTERS:
        return False
    if "breath" in name:
        return bool(draft.keys.setdefault("breath", entry.damage) == entry.damage)
    is_natural = section.kind in ("attacks", "bare")
    if not is_natural:
        add = f'To give it, add a weapon of that name with damage "{entry.damage}" to the scenario.'
        draft.remarks.append(f'The weapon "{entry.name}" is not in our tables. {add}')
    if (
        not is_natural
        or "attack" in draft.keys
        or any(name in each.lower() for each in draft.unused.get("Weapons", ()))
    ):
        return False
    draft.keys |= {"attack": name, "damage": entry.damage}
    return entry.count == 1
