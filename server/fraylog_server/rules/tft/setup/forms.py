"""The builder's forms for a figure and for a scenario's own data, and that data in words."""

from collections.abc import Iterator
from functools import partial

import msgspec

from ....engine.drawing import FormField
from ....engine.house_rules import DataTable
from ....kit.forms import Forms, Wording
from ..board import Board
from ..trait import TRAIT_LABELS
from .catalog_files import ENTRY_TYPES, first_catalog, standard_catalog
from .catalog_names import catalog_names
from .scenario import FigureKeys, GroundKeys, HoldKeys
from .spell_words import SPELL_WORDS, spell_table

_STATS, _GEAR, _START = "Stats", "Gear and talents", "At the start"
_WEAPONS, _BODY, _OWN = "Natural weapons", "Body", "Your own gear, creatures and spells"
_MAGIC = "Magic"
_DICE = "Such as 2d-1."
_TRAIT_WORDS = {
    "dx": Wording("Adds to DX"),
    "iq": Wording("Adds to IQ"),
    "ma": Wording("Adds to MA", "Before armor's limit."),
    "stops": Wording("Hits stopped"),
    "to_hit": Wording("Adds to rolls to hit"),
    "damage": Wording("Adds to damage"),
    "to_be_hit": Wording("Adds to rolls to hit it", "For blows from its front hexes."),
    "with": Wording("Only with", "For hitting, damage and protection.", item="Weapon"),
    "grants": Wording("Also counts as", item="Talent"),
}

# Fields come in this order. A dotted name is for one table alone.
WORDS: dict[str, Wording] = {
    "creature": Wording("Creature", "It fills in whatever is left blank.", _STATS),
    "people": Wording("People", "An elf is quicker, and a halfling throws better.", _STATS),
    "weapons.damage": Wording("Damage", _DICE),
    "weapons.kind": Wording("Kind"),
    "weapons.st": Wording("ST needed", "A weaker figure uses it at a penalty."),
    "st": Wording("ST", "Strength: the hits that it can take.", _STATS),
    "dx": Wording("DX", "Dexterity, before armor.", _STATS),
    "iq": Wording("IQ", "8 unless given.", _STATS),
    "ma": Wording("MA", "Hexes in a move, before armor. 10 for a person.", _STATS),
    "figure.armor": Wording("Armor", "", _GEAR),
    "ready": Wording("In hand", "The first is in the right hand.", _GEAR, "Item"),
    "carried": Wording("Carried", "A carried shield guards the rear.", _GEAR, "Item"),
    "figure.talents": Wording("Talents", "", _GEAR, "Talent"),
    "notes": Wording("Notes", "Shown on its sheet. They change no roll.", _GEAR, paragraph=True),
    "figure.spells": Wording(
        "Spells", "To cast, it needs their IQ, and nothing in hand but a staff.", _MAGIC, "Spell"
    ),
    "mana": Wording("Mana", "It pays for spells before ST does.", _MAGIC),
    "silver": Wording("Silver armor", "Its armor does not hinder spells.", _MAGIC),
    "attack": Wording("Natural weapon", "Its name, such as bite. It needs a damage.", _WEAPONS),
    "damage": Wording("Its damage", _DICE, _WEAPONS),
    "breath": Wording("Breath damage", f"{_DICE} Leave it blank for no breath.", _WEAPONS),
    "breath_cost": Wording("Fatigue for a breath", "", _WEAPONS),
    "tail": Wording("Tail", "It knocks down enemies behind it.", _WEAPONS),
    "size": Wording("Size in hexes", "A number, or a fraction such as 1/6.", _BODY),
    "stops": Wording("Natural armor", "The hits that its hide stops.", _BODY),
    "attacks_on_it": Wording("To attacks on it", "A snake has -3.", _BODY),
    "flying_ma": Wording("Flying MA", "0 if it cannot fly.", _BODY),
    "kind": Wording("Kind of being", "", _BODY),
    "grips_with": Wording("Grips with", "Jaws cannot hold gear.", _BODY),
    "grips": Wording("Hands, jaws or tentacles", "2 unless given, or 1 for jaws.", _BODY),
    "reach": Wording("Reach", "The hexes at which it can grapple.", _BODY),
    "legs": Wording("Legs", "", _BODY),
    "short": Wording("Short", "It can grab a leg without kneeling.", _BODY),
    "posture": Wording("Posture", "", _START),
    "flying": Wording("In the air", "", _START),
    "wounds": Wording("Wounds", "Hits already taken.", _START),
    "fatigue": Wording("Fatigue", "", _START),
    "hands": Wording("Hands needed"),
    "one_hand_damage": Wording("Damage in one hand", "With it, it can be held beside a shield."),
    "thrown": Wording("Can be thrown"),
    "jab": Wording("Can jab", "It reaches two hexes."),
    "compact": Wording("Compact", "It does its own damage in hand-to-hand."),
    "adds_to_bare_hands": Wording("Adds to bare hands", "As a cestus does."),
    "backlash": Wording(
        "Backlash", "Damage to one who picks it up and lacks a spell that gives it."
    ),
    "reload_turns": Wording("Turns to reload", "", "Missile weapons"),
    "fast_dx": Wording(
        "Fast at adjDX", "It then reloads a turn sooner, or shoots twice.", "Missile weapons"
    ),
    "crossbow": Wording("Crossbow", "It can be shot lying down.", "Missile weapons"),
    **{f"{table}.stops": Wording("Hits stopped") for table in ("armor", "shields")},
    **{f"{table}.dx": Wording("DX penalty", "0 or less.") for table in ("armor", "shields")},
    "armor.ma": Wording("Highest MA"),
    "supple": Wording("Supple", "Its highest MA rises for a figure with MA over 10."),
    "peoples.ma": Wording("MA", "10 unless given."),
    "to_throw": Wording("To hit with a throw"),
    "light": Wording("Light", "The hexes that it lights."),
    **{
        f"{table}.{key}": words
        for table in ("talents", "items", "trait")
        for key, words in _TRAIT_WORDS.items()
    },
    **SPELL_WORDS,
    "body": Wording("Hexes besides the head", "With the head at 0, 0, facing north.", item="Hex"),
    "front": Wording("Front hexes", item="Hex"),
    "rear": Wording("Rear hexes", item="Hex"),
    "by": Wording("Holder"),
    "on": Wording("Held figure"),
    "part": Wording("By the"),
    "developed": Wording("Developed", "The holder may go straight on to choke or wrench."),
    "item": Wording("Item"),
    "at": Wording("Hex"),
    "weapons": Wording("Weapons", "", _OWN, "Weapon"),
    "shields": Wording("Shields", "", _OWN, "Shield"),
    "armor": Wording("Armor", "", _OWN, "Armor"),
    "items": Wording("Other items", "Each counts while it is held or carried.", _OWN, "Item"),
    "talents": Wording("Talents", "End a name with a number to give it levels.", _OWN, "Talent"),
    "creatures": Wording("Creatures", "", _OWN, "Creature"),
    "spells": Wording("Spells", "Each has a kind, a cost and any mix of effects.", _OWN, "Spell"),
    "peoples": Wording("Peoples", "", _OWN, "People"),
    "shapes": Wording("Body shapes", "Each is named by its size in hexes.", _OWN, "Shape"),
    "bare_hands": Wording(
        "Bare-hand damage", "Each row is named by the highest ST that does it.", _OWN, "Damage"
    ),
    "hold": Wording("Holds", "The holder needs a free hand, within grasp.", _START, "Hold"),
    "ground": Wording("On the ground", "", _START, "Item"),
}
_ADDED_BY = {
    "item": ("weapons", "shields", "items"),
    "armor": ("armor",),
    "creature": ("creatures",),
    "people": ("peoples",),
    "talent": ("talents",),
    "spell": ("spells",),
    "weapon or kind": ("weapons", "shields"),
}
_NOUNS = {"shapes": "shape of size", "bare_hands": "bare-hand damage up to ST"}
_LABELS = {**TRAIT_LABELS, "st": "ST", "flying_ma": "flying MA", "fast_dx": "fast at adjDX"}


def _forms() -> Forms:
    return Forms(WORDS, partial(catalog_names, standard_catalog()), _ADDED_BY)


def figure_fields() -> tuple[FormField, ...]:
    fields = _forms().figure(FigureKeys)
    return tuple([each.but(fills=each.key in ("creature", "people")) for each in fields])


def figure_labels() -> dict[str, str]:
    return {each.key: each.label for each in figure_fields()}


def scenario_fields() -> tuple[FormField, ...]:
    forms, standard = _forms(), msgspec.json.decode(msgspec.json.encode(standard_catalog()))
    tables = [forms.table(key, kind, standard[key]) for key, kind in ENTRY_TYPES.items()]
    return (
        *tables,
        forms.table("bare_hands", str, standard["bare_hands"]),
        forms.field("hold", tuple[HoldKeys, ...]),
        forms.field("ground", tuple[GroundKeys, ...]),
    )


def data_tables(board: Board) -> Iterator[DataTable]:
    standard = standard_catalog() if board.edition > 1 else first_catalog()
    for key in (*ENTRY_TYPES, "bare_hands"):
        if key == "spells":
            yield spell_table(board, _TRAIT_WORDS)
            continue
        noun = _NOUNS.get(key) or WORDS[key].item.lower()
        labels = _LABELS | {"st": "ST needed"} if key == "weapons" else _LABELS
        yield DataTable(key, noun, getattr(board.catalog, key), getattr(standard, key), labels)
