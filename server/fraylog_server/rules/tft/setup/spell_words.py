"""A spell's keys in words: on the builder's form, and in a table's house rules."""

from typing import Any

from msgspec.structs import asdict

from ....engine.house_rules import DataTable
from ....kit.forms import Wording
from ..board import Board
from ..catalog import STANDARD_SPELLS
from ..spell import Spell

_AT_ONCE, _LASTING, _TIME = "What it does at once", "What it does while it lasts", "How long"
_MAKES, _LIMITS = "What it creates", "Limits, by the subject's starting ST"

_WORDS = {
    "iq": Wording("IQ needed"),
    "kind": Wording("Kind", "A thrown spell is at -1 a hex. A special one works from the caster."),
    "cost": Wording("Cost", "In ST, for each point of power."),
    "upkeep": Wording("Upkeep", "In ST, for each later turn. It then lasts while it is paid for."),
    "most_power": Wording("Most power", "Cost, damage and the trait are for each point."),
    "radius": Wording("Radius", "It takes in everyone but the caster within so many hexes."),
    "secret": Wording("Secret", "Where sheets are hidden, enemies learn of it only as it works."),
    "damage": Wording("Damage", "Such as 1d-1.", _AT_ONCE),
    "topples": Wording("Damage that may fell", "For a missile, as with Magic Fist.", _AT_ONCE),
    "breaks_walls": Wording("Damage that breaks a created wall", "For a missile.", _AT_ONCE),
    "does": Wording("Special effect", "It works as the standard spell of that sort.", _AT_ONCE),
    "gives": Wording("Item given", "Any wizard can cast with it in hand.", _AT_ONCE),
    "turns": Wording("Turns", "The turn of casting is the first.", _TIME),
    "turns_dice": Wording("Dice of turns", "They are added to the turns.", _TIME),
    "adds_turns": Wording("Turns add up", "A second casting makes it last longer.", _TIME),
    "trait": Wording("Changes to the subject", "", _LASTING),
    "dx_each_turn": Wording("Added to DX in each later turn", "A rope has -1.", _LASTING),
    "blinds": Wording("Blinds", "Its DX penalty does not add to that of invisibility.", _LASTING),
    "veil": Wording("To attacks and spells at the subject", "Blur has -4.", _LASTING),
    "aura": Wording("Damage to others in the hex", "At the end of each turn.", _LASTING),
    "ma_percent": Wording("Percent of MA", "50 halves it.", _LASTING),
    "distances_times": Wording(
        "Multiple of the move before an action", "Speed Movement has 2.", _LASTING
    ),
    "flying_ma": Wording("Flying MA", "0 if it gives no flight.", _LASTING),
    "state": Wording("State of the subject", "", _LASTING),
    "controls": Wording("Controls", "The kind of being that must resist or obey.", _LASTING),
    "replaces": Wording("In place of", "That spell's trait does not count meanwhile.", _LASTING),
    "times": Wording("Times put on the subject", "Giant Rope has 2.", _LASTING),
    "makes": Wording("Being made", "A summoned one is real.", _MAKES),
    "creature": Wording("Creature", "If it is blank, the caster picks one.", _MAKES),
    "terrain": Wording("Terrain", "", _MAKES),
    "hexes": Wording("Hexes", "The most that it fills. For a teleport, those per cost.", _MAKES),
    "under_st": Wording("Works under ST", "0 for no limit.", _LIMITS),
    "alone_st": Wording("Works on one target up to ST", "In place of its radius.", _LIMITS),
    "strong_st": Wording("Strong from ST", "The next three then apply.", _LIMITS),
    "strong_cost": Wording("Cost on the strong", "", _LIMITS),
    "strong_turns": Wording("Turns on the strong", "", _LIMITS),
    "strong_times": Wording("Times put on the strong", "", _LIMITS),
}
SPELL_WORDS = {f"spells.{key}": words for key, words in _WORDS.items()}


def spell_table(board: Board, trait_words: dict[str, Wording]) -> DataTable:
    """A trait's keys go among the spell's own, so that a change to one is told by itself."""
    own, usual = board.stored_catalog.spells, _flattened(Spell(0, "thrown"))
    standard = {name: _flattened(STANDARD_SPELLS[name]) for name in own if name in STANDARD_SPELLS}
    entries = {
        name: {
            key: value
            for key, value in _flattened(spell).items()
            if name in standard or key in ("iq", "kind", "cost") or value != usual[key]
        }
        for name, spell in own.items()
    }
    words = _WORDS | {f"trait.{key}": each for key, each in trait_words.items()}
    labels = {key: _in_a_sentence(each.label) for key, each in words.items()}
    return DataTable("spells", "spell", entries, standard, labels)


def _flattened(spell: Spell) -> dict[str, Any]:
    keys = asdict(spell)
    trait = asdict(keys.pop("trait"))
    return keys | {f"trait.{key.removesuffix('_')}": value for key, value in trait.items()}


def _in_a_sentence(label: str) -> str:
    return label if label[:2].isupper() else label[0].lower() + label[1:]
