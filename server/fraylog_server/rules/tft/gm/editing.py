"""The GM's ruling that changes a figure's sheet."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, get_args

from msgspec import Meta

from ....engine.actions import Action
from ....engine.offers import Blank, Option, yes_or_no
from ....engine.play import Play
from ....engine.reading import FigureId, Name
from ....engine.refusal import Refusal, invalid, refuse
from ....engine.values import Id, Value
from ....kit.rulings import FIGURE, RULING
from ....kit.setup import MOST_LIGHT
from ..board import Board, Figure, Posture
from ..catalog import MOST_MA, MOST_ST, NO_ARMOR, Dx, Harm, Iq, Items, Ma, St
from ..events.rulings import FigureEdited
from ..setup.catalog_names import catalog_names
from ..setup.scenario import ArmorName, Talents, figure_fault
from ..spell import MOST_MANA, Mana, SpellNames
from ..trait import MOST_LISTED

Field = Literal[
    "st",
    "dx",
    "ma",
    "iq",
    "wounds",
    "fatigue",
    "posture",
    "flying",
    "armor",
    "ready",
    "carried",
    "talents",
    "name",
    "notes",
    "light",
    "spells",
    "mana",
    "silver",
]
_KINDS_OF_NAME = {"ready": "item", "carried": "item", "talents": "talent", "spells": "spell"}
_VALUES = (
    Blank("st", "Starting ST", "number", minimum=1, maximum=MOST_ST),
    Blank("dx", "DX", "number", minimum=1, maximum=100),
    Blank("ma", "MA", "number", minimum=0, maximum=MOST_MA),
    Blank("iq", "IQ", "number", minimum=0, maximum=100),
    Blank("wounds", "Wounds", "number", minimum=0),
    Blank("fatigue", "Fatigue", "number", minimum=0),
    Blank("posture", "Posture", "choice").among_names(get_args(Posture)),
    yes_or_no("flying", "In the air"),
    Blank("armor", "Armor", "choice"),
    Blank("ready", "Ready items", "choice"),
    Blank("carried", "Carried items", "choice"),
    Blank("talents", "Talents", "choice"),
    Blank("spells", "Spells", "choice"),
    Blank("mana", "Mana", "number", minimum=0, maximum=MOST_MANA),
    yes_or_no("silver", "Its armor is silver"),
    Blank("name", "Name", "text"),
    Blank("notes", "Notes", "text", multiline=True),
    Blank("light", "Hexes that its own light reaches", "number", minimum=0, maximum=MOST_LIGHT),
)


class EditFigure(Action[Board]):
    """Any number of fields may be given. A form asks `which` one, and then for its value."""

    kind: ClassVar = "edit-figure"
    title: ClassVar = "Edit a figure"
    blanks: ClassVar = (
        FIGURE,
        Blank("which", "Change", "choice").among(Option(each.label, each.name) for each in _VALUES),
        *_VALUES,
    )

    figure: FigureId
    which: Field | None = None
    st: St | None = None
    dx: Dx | None = None
    ma: Ma | None = None
    wounds: Harm | None = None
    fatigue: Harm | None = None
    posture: Posture | None = None
    flying: bool | None = None
    armor: ArmorName | None = None
    ready: Items | None = None
    carried: Items | None = None
    talents: Talents | None = None
    name: Name | None = None
    iq: Iq | None = None
    notes: str | None = None
    light: Annotated[int, Meta(ge=0, le=MOST_LIGHT)] | None = None
    spells: SpellNames | None = None
    mana: Mana | None = None
    silver: bool | None = None

    def _changes(self) -> dict[str, Value]:
        return {key: value for key in get_args(Field) if (value := getattr(self, key)) is not None}

    def _edited(self, board: Board) -> Figure:
        figure, changes = board.figures[self.figure], self._changes()
        if self.ma is not None:
            del changes["ma"]
            figure = figure.but(body=figure.body.but(ma=self.ma))
        if self.iq is not None:
            del changes["iq"]
            figure = figure.but(nature=board.nature_of(figure).but(iq=self.iq))
        if self.armor == NO_ARMOR:
            changes["armor"] = ""
        if self.spells:
            changes["spells"] = tuple(dict.fromkeys(self.spells))
        if self.posture:
            figure = figure.but(
                flying=figure.flying and self.posture == "standing",
                floored_until=figure.floored_until if self.posture == "prone" else 0,
                turn=figure.turn.but(rising=None),
            )
        return figure.but(**changes)

    def check(self, state: Board, who: Id) -> None:
        if not self._changes():
            raise invalid("", "Say what is to change.")
        figure = self._edited(state)
        if self.posture not in (None, "prone") and figure.current_st <= 0:
            raise Refusal(RULING, f"{figure.name} cannot be {figure.posture} with no ST left.")
        refuse(figure_fault(state, figure))

    @classmethod
    def fill(cls, state: Board, who: Id, blank: Blank, args: Mapping[str, Any]) -> Blank | None:
        if blank.name == "figure":
            return blank
        if blank.name == "which":
            return None if any(key in args for key in get_args(Field)) else blank
        if blank.name != args.get("which"):
            return None
        figure = state.figures[args["figure"]]
        holder = {"ma": figure.body, "iq": state.nature_of(figure)}.get(blank.name, figure)
        now = getattr(holder, blank.name)
        if blank.type != "choice":
            harm = blank.name in ("wounds", "fatigue")
            return blank.but(
                default=now, maximum=max(now, figure.st + 1) if harm else blank.maximum
            )
        options = blank.options or _choices(state, figure, blank.name)
        edit = cls(**args)
        return blank.among(
            o for o in options if edit.but(**{blank.name: o.value}).is_legal(state, who)
        )

    def resolve(self, play: Play[Board], who: Id) -> None:
        play.emit(FigureEdited(self._edited(play.board), self._changes()))


def _choices(board: Board, figure: Figure, field: str) -> Sequence[Option]:
    """Each armor; or for a list, each version of it with one thing more or less."""
    if field == "armor":
        return [Option(name, name) for name in catalog_names(board.catalog, "armor")]
    now = tuple(figure.in_hand) if field == "ready" else getattr(figure, field)
    known = catalog_names(board.catalog, kind := _KINDS_OF_NAME[field])
    options = [Option(f"Take away: {each}", now[:n] + now[n + 1 :]) for n, each in enumerate(now)]
    if len(now) < (2 * MOST_LISTED if kind == "spell" else MOST_LISTED):
        new = [each for each in sorted(known) if kind == "item" or each not in now]
        options += [Option(f"Add: {each}", (*now, each)) for each in new]
    return [*options, Option("No change", now)]
