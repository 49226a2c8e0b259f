"""A fight as a picture that any client can draw, and the kit for setting one up."""

from typing import Any, Literal, TypeAlias

from .values import Cell, Frozen, Id, Scalar

Look: TypeAlias = Literal[
    "solid",
    "rough",
    "mist",
    "foliage",
    "dark",
    "low-wall",
    "high-wall",
    "barrier",
    "flames",
    "gloom",
    "glow",
    "cords",
    "slick",
]


class Terrain(Frozen):
    """Cells, or edges between pairs of cells, of one kind. `key` is its name in a scenario's map.

    `look` tells a client how to paint it.
    """

    key: str
    label: str
    look: Look
    cells: tuple[Cell, ...] = ()
    edges: tuple[tuple[Cell, Cell], ...] = ()


class Door(Frozen):
    """It is a barrier while it is shut, and to all but the GM while it is `secret`."""

    between: tuple[Cell, Cell]
    open: bool = False
    locked: bool = False
    secret: bool = False


class Picture(Frozen):
    """`image` is a file's SHA-256, in hex. Lengths are in thousandths of the distance between the
    centers of two cells that share a side, rightwards and downwards from the center of (0, 0)."""

    image: str
    left: int
    top: int
    width: int
    height: int


class Map(Frozen):
    """`width` by `height` squares or flat-topped axial hexes, or the hexes within `radius`."""

    grid: Literal["hex", "square"]
    radius: int = 0
    width: int = 0
    height: int = 0
    terrain: tuple[Terrain, ...] = ()
    doors: tuple[Door, ...] = ()
    picture: Picture | None = None


class Stat(Frozen):
    label: str
    value: str


class SomeFacts(Frozen):
    """As a token's `facts`: just those fields of others."""

    of: Frozen
    names: tuple[str, ...]


Condition: TypeAlias = Literal["unhurt", "hurt", "badly hurt", "out"]


class Token(Frozen, cache_hash=True):
    """A figure. Its head is in the first cell; `heading` is in degrees clockwise from north.

    `health` is what is left out of a whole, and `tags` are short conditions such as "defending".
    Each small field of `facts` goes to programs by name. With none, the figure's own fields do.
    A token whose sheet is withheld has a `condition` in place of `health`.
    """

    id: Id
    name: str
    side: str
    cells: tuple[Cell, ...]
    posture: Literal["standing", "kneeling", "prone", "flying"] = "standing"
    out: bool = False
    heading: int | None = None
    health: tuple[int, int] | None = None
    stats: tuple[Stat, ...] = ()
    tags: tuple[str, ...] = ()
    facts: Frozen | None = None
    condition: Condition | None = None


class Link(Frozen):
    """A hold. `label` reads between the two names: "holds the head of"."""

    by: Id
    on: Id
    label: str


class GroundItem(Frozen):
    item: str
    at: Cell


class Drawing(Frozen):
    """`caption` says where the fight stands: "Turn 3: red to move". `figures` each get a token."""

    caption: str
    figures: tuple[Id, ...]
    links: tuple[Link, ...] = ()
    items: tuple[GroundItem, ...] = ()


class Preset(Frozen):
    """A ready-made figure: the keys of a scenario's figure, except id, side, place and facing."""

    label: str
    summary: str
    keys: dict[str, Any]


class FiguresRead(Frozen):
    """Each figure's scenario keys, except side, place and facing, and what the GM should know."""

    figures: tuple[dict[str, Any], ...]
    notes: tuple[str, ...] = ()


FieldType: TypeAlias = Literal[
    "number", "text", "paragraph", "flag", "choice", "figure", "cell", "group", "list", "table"
]


class FormField(Frozen):
    """How to ask for one key of a scenario. `kit.forms` makes these from the types that read it.

    A group has `fields`. A list, and a table of named entries, have one, for each of their items.
    A choice is among `choices` and the names that the scenario adds to its `tables`; if it
    `fills`, that entry's keys are the defaults of the fields beside it.
    `standard` holds the entries that a table starts with, and `heading` gathers fields on the form.
    """

    key: str
    label: str
    type: FieldType
    hint: str = ""
    heading: str = ""
    required: bool = False
    default: Scalar | None = None
    minimum: int | None = None
    maximum: int | None = None
    choices: tuple[str, ...] = ()
    tables: tuple[str, ...] = ()
    fills: bool = False
    fields: tuple["FormField", ...] = ()
    standard: dict[str, Any] = {}


class Kit(Frozen):
    """What a form needs to build a scenario. `map` is the default map with every terrain, empty.

    `facings` gives the heading of each facing's name. `figure_fields` are a figure's keys besides
    id, name, side, seat, place and facing. `scenario_fields` are the scenario's besides its title,
    options, numbers, map and figures: its own gear, say.
    """

    map: Map
    presets: tuple[Preset, ...]
    facings: dict[str, int] = {}
    figure_fields: tuple[FormField, ...] = ()
    scenario_fields: tuple[FormField, ...] = ()

    def keys_of(self, figure: object) -> dict[str, Any]:
        """The fields of a figure that have the name of a key of a preset or of the form."""
        keys = [key for preset in self.presets for key in preset.keys]
        keys += [field.key for field in self.figure_fields]
        return {key: value for key in keys if (value := getattr(figure, key, None)) is not None}
