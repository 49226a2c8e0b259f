"""Ready-made figures, and the kit for building a scenario."""

from typing import Any

from ....engine.drawing import Kit, Preset
from ....kit.hexes import HEADINGS, HexMap, draw_map
from ..catalog import Catalog, Creature, data_file
from .catalog_files import standard_catalog
from .forms import figure_fields, scenario_fields


def presets(catalog: Catalog) -> dict[str, dict[str, Any]]:
    """Each preset's scenario keys. The first edition has no spells, and so no wizard."""
    people = {
        name: keys
        for name, keys in data_file("people").items()
        if catalog.spells.keys() >= set(keys.get("spells", ()))
    }
    creatures = {name: {"creature": name} for name in sorted(catalog.creatures)}
    return people | creatures


def kit() -> Kit:
    catalog = standard_catalog()
    listed = [
        Preset(name.capitalize(), _summary(catalog, keys), keys)
        for name, keys in presets(catalog).items()
    ]
    facings = {str(name): heading for name, heading in HEADINGS.items()}
    return Kit(draw_map(HexMap()), tuple(listed), facings, figure_fields(), scenario_fields())


def _summary(catalog: Catalog, keys: dict[str, Any]) -> str:
    if "creature" in keys:
        return _creature_summary(catalog.creatures[keys["creature"]])
    notes = [*keys.get("ready", ()), keys.get("armor"), *keys.get("talents", ())]
    if spells := keys.get("spells"):
        notes = [f"IQ {keys['iq']}", *notes, f"{len(spells)} spells"]
    return ", ".join([f"ST {keys['st']}", f"DX {keys['dx']}", *filter(None, notes)])


def _creature_summary(creature: Creature) -> str:
    notes = (
        creature.attack and f"{creature.attack} {creature.damage}",
        ", ".join(creature.ready),
        creature.breath and f"breath {creature.breath}",
        creature.size != 1 and f"size {creature.size}",
        creature.flying_ma and "flies",
        creature.reach > 1 and f"reach {creature.reach}",
    )
    return ", ".join([f"ST {creature.st}", f"DX {creature.dx}", *[str(n) for n in notes if n]])
