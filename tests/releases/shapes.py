"""What a record can hold, which later releases may only add to."""

import msgspec

from fraylog_server.engine.log.records import codec
from fraylog_server.rules import BUILT_IN, rule_set

# A class's name is not stored, so it may change.
RENAMED = {
    "tft Arena": "tft HexMap",
    "llcf Field": "llcf TerrainMap",
    "llcf Gear": "llcf Catalog",
}


def stored_shapes():
    """The fields of every Struct that a record can hold, by rule set and by tag or class."""
    shapes = {}
    for name in BUILT_IN:
        _, components = msgspec.json.schema_components([codec(rule_set(name)).body_type])
        for title, schema in components.items():
            fields = schema["properties"]
            tag = fields.get("event", {}).get("enum", [None])[0]
            shapes[f"{name} {tag or title.partition('_')[0]}"] = {
                "fields": sorted(fields),
                "required": sorted(schema["required"]),
            }
    return shapes
