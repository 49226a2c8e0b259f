"""A scenario's keys in words, for the builder's forms and for telling how a table differs."""

from functools import partial

from ....engine.house_rules import DataTable
from ....kit.forms import Forms, Wording
from ..board import Board
from ..catalog import STANDARD_CATALOG, STANDARD_ITEMS, Aptitude, Gadget, Size, Trait, Weapon
from .scenario import FigureKeys, GroundKeys, HoldKeys, catalog_names

_WORDS: dict[str, Wording | str] = {
    "figure.pc": Wording("Player character", "It wins a tied grapple against one that is not."),
    "figure.speed": Wording("Speed in feet", "Leave it empty for the table's usual speed."),
    "figure.luck": Wording("Luck", "Points to spend on changing a die."),
    "figure.aptitudes": Wording("Aptitudes", "What it is good at.", "Abilities", "Aptitude"),
    "figure.talents": Wording("Talents", "From this fight's own talents.", "Abilities", "Talent"),
    "ready": Wording("In hand", "Two hands' worth. It attacks with the first.", "Gear", "Item"),
    "carried": Wording("Carried", "Readying one takes the main action.", "Gear", "Item"),
    "figure.armor": Wording("Armor", "It adds to defense.", "Gear"),
    "posture": Wording("Posture", "Kneeling counts as down.", "At the start"),
    "injuries": Wording("Injuries", "Each makes the next one harder to bear.", "At the start"),
    "fatigue": Wording("Fatigue", "Each point makes the next harder to bear.", "At the start"),
    "out": Wording("Out of the fight", "It lies prone until the GM revives it.", "At the start"),
    "notes": Wording("Notes", "Anything else. It is shown on its sheet.", "Notes", paragraph=True),
    "weapons": Wording("Weapons", "Give each an ITM or an FTM, not both.", "Gear", "Weapon"),
    "itm": Wording("Injury modifier (ITM)", "It injures, and adds this to what the victim needs."),
    "ftm": Wording("Fatigue modifier (FTM)", "It tires, and adds this to what the victim needs."),
    "hands": "Hands",
    "range": Wording("Range in feet", "For a bow or the like, which cannot strike in melee."),
    "thrown": Wording("Thrown range in feet", "For a melee weapon that is made to be thrown."),
    "armor": Wording("Armor", "What each kind adds to defense.", "Gear", "Defense"),
    "shields": Wording("Shields", "What each adds to defense while in hand.", "Gear", "Defense"),
    "items": Wording("Other items", "Each counts while it is held or carried.", "Gear", "Item"),
    "talents": Wording("Talents", "Modifiers that a figure always has.", "Abilities", "Talent"),
    "checks": Wording("Checks", "Added to every check but a harm check, attacks included."),
    "to_hit": Wording("To hit", "Added to its attacks."),
    "defense": Wording("Defense", "Added to its defense."),
    "speed": Wording("Speed in feet", "Added to its speed."),
    "light": Wording("Light, in squares", "How far it lights up darkness."),
    "aptitudes": Wording("Aptitudes", "The GM's checks can count any.", "Abilities", "Aptitude"),
    "counts": Wording("Counts for", '"resist" is against maneuvers.', item="Kind of check"),
    "hold": Wording("Grapples", "The two must be within reach.", "At the start", "Grapple"),
    "by": "Dominant",
    "on": "Subordinate",
    "ground": Wording("Items on the ground", heading="At the start", item="Item on the ground"),
    "item": "Item",
    "at": "Where",
}
_TABLES = {
    "item": ("weapons", "shields", "items"),
    "armor": ("armor",),
    "talent": ("talents",),
    "aptitude": ("aptitudes",),
}
_FORMS = Forms(_WORDS, partial(catalog_names, STANDARD_CATALOG), _TABLES)

FIGURE_FIELDS = _FORMS.figure(FigureKeys)
SCENARIO_FIELDS = (
    _FORMS.table("weapons", Weapon, STANDARD_CATALOG.weapons),
    _FORMS.table("armor", Size, STANDARD_CATALOG.armor),
    _FORMS.table("shields", Size, STANDARD_CATALOG.shields),
    _FORMS.table("items", Gadget, STANDARD_ITEMS),
    _FORMS.table("talents", Trait, {}),
    _FORMS.table("aptitudes", Aptitude, {}),
    _FORMS.field("hold", tuple[HoldKeys, ...]),
    _FORMS.field("ground", tuple[GroundKeys, ...]),
)


def data_tables(board: Board) -> list[DataTable]:
    own, ours = board.catalog, STANDARD_CATALOG
    of_a_weapon = {"itm": "ITM", "ftm": "FTM", "range": "range in feet", "thrown": "thrown feet"}
    return [
        DataTable("weapons", "weapon", own.weapons, ours.weapons, of_a_weapon),
        DataTable("armor", "armor", own.armor, ours.armor, {"": "defense"}),
        DataTable("shields", "shield", own.shields, ours.shields, {"": "defense"}),
        DataTable("items", "item", own.items, STANDARD_ITEMS),
        DataTable("talents", "talent", own.talents, {}),
        DataTable("aptitudes", "aptitude", own.aptitudes, {}, {"counts": "counts for"}),
    ]
