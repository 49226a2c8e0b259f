"""Filling in an offer's blanks through Preview."""

import re
from collections.abc import Sequence

from fraylog.v1 import command_pb2 as api
from fraylog.v1.command_pb2 import Blank, Cell, Command, Offer, Option, Value
from fraylog.v1.view_pb2 import View

from ..commands import Argument, with_args
from .board import canvas_for, show_area, show_map
from .dialog import Dialog
from .durations import EXAMPLES, duration_words, seconds_in
from .figures import arrow, coordinates, name_of
from .grids import Place, place
from .screen import Screen
from .story import show_forecast

BACK = "b"
_LISTED_CELLS = 12
_LARGEST_LABEL = 999
_NAMED_BLANKS = 3
_END_OF_TEXT = "."
_NUMBER = re.compile(r"[+-]?\d{1,9}")
_CELL = re.compile(r"[(\[]?\s*(-?\d{1,6})[\s,]+(-?\d{1,6})\s*[)\]]?")


class GoBack(Exception):
    """The person thought better of it."""


def picked(typed: str, count: int) -> int | None:
    """The index that a typed number picks from a menu of `count`."""
    return int(typed) - 1 if _NUMBER.fullmatch(typed) and 1 <= int(typed) <= count else None


def show_choice(screen: Screen, number: int, label: str, remark: str = "") -> None:
    screen.hang(f"{number:>4}. ", label, (remark and f"  {remark}", "dim"))


async def choose(dialog: Dialog, labels: Sequence[str], default: int | None = None) -> int:
    for index, label in enumerate(labels):
        show_choice(dialog.screen, index + 1, label, "(Enter)" if index == default else "")
    while True:
        typed = await ask(dialog, "Number")
        if (chosen := picked(typed, len(labels)) if typed else default) is not None:
            return chosen
        dialog.screen.say(f"Type a number from 1 to {len(labels)}.")


async def complete(dialog: Dialog, offer: Offer, owner: str | None = None) -> Command:
    """The offer's whole command, once the person has seen its odds and warnings."""
    command = offer.command
    if offer.blanks:
        dialog.screen.heading(offer.label)
    while (seen := await dialog.table.preview(command)).HasField("blank"):
        blanks = [seen.blank, *seen.further_blanks]
        is_skipped = seen.blank.optional and not await _wants_more(dialog, blanks)
        for blank in blanks:
            value = blank.suggested if is_skipped else await _fill(dialog, blank, owner)
            command = with_args(command, **{blank.name: value})
    if seen.area:
        show_area(dialog.screen, dialog.table.info.map, dialog.view, owner, seen.area)
    if seen.rolls or seen.damage or seen.cautions or seen.area:
        dialog.screen.say((describe(dialog.view, [offer], command), "bold"))
        show_forecast(dialog.screen, dialog.view, seen, "  ")
        if await choose(dialog, ["Do it", "Go back"], default=0):
            raise GoBack
    return command


async def _wants_more(dialog: Dialog, blanks: Sequence[Blank]) -> bool:
    labels = [blank.label for blank in blanks]
    more = "; ".join(labels[:_NAMED_BLANKS]) + "; …" * (len(labels) > _NAMED_BLANKS)
    return bool(await choose(dialog, ["Go on", f"Give more: {more}"], default=0))


def describe(view: View, offers: Sequence[Offer], command: Command) -> str:
    """A command in the words of the offer that it completes."""
    fitting = [
        offer
        for offer in offers
        if offer.command.kind == command.kind
        and all(command.args.get(name) == value for name, value in offer.command.args.items())
    ]
    offer = max(fitting, key=lambda offer: len(offer.command.args), default=Offer())
    choices = {blank.name for blank in offer.blanks if blank.type == api.BLANK_TYPE_CHOICE}
    rest = [
        _argument_words(view, name, value, name in choices)
        for name, value in sorted(command.args.items(), key=lambda pair: not pair[1].list.values)
        if name not in offer.command.args
    ]
    words = ", ".join(filter(None, rest))
    return (offer.label or command.kind.capitalize()) + (words and f": {words}")


def _argument_words(view: View, name: str, value: Value, is_choice: bool) -> str:
    """A list of cells is a path, unless it is a choice of shapes."""
    match value.WhichOneof("kind"):
        case "list" if value.list.values and value.list.values[-1].HasField("cell"):
            cells = [coordinates(each.cell) for each in value.list.values]
            return " ".join([name, *cells]) if is_choice else f"to {cells[-1]}"
        case "cell":
            return f"{name} {coordinates(value.cell)}"
        case "flag":
            return name if value.flag else ""
        case "integer":
            return f"{name} {value.integer}"
        case "text" | "figure":
            return f"{name} {name_of(view, value.text or value.figure)}"
    return ""


async def ask(dialog: Dialog, prompt: str) -> str:
    typed = await dialog.ask(f"{prompt} ({BACK} goes back)")
    if typed.lower() == BACK:
        raise GoBack
    return typed


async def _fill(dialog: Dialog, blank: Blank, owner: str | None) -> Argument:
    if len(blank.options) == 1 and blank.type != api.BLANK_TYPE_TEXT and not blank.partial:
        for caution in blank.options[0].cautions if blank.type == api.BLANK_TYPE_CHOICE else ():
            dialog.screen.hang("  ! ", (caution.text, "yellow"))
        return blank.options[0].value
    dialog.screen.say((blank.label, "bold"))
    if blank.partial:
        dialog.screen.say(("Only some of the choices are shown.", "yellow"))
    if blank.type in (api.BLANK_TYPE_CELL, api.BLANK_TYPE_PATH):
        return await _fill_on_the_map(dialog, blank, owner)
    if blank.type == api.BLANK_TYPE_NUMBER and blank.name.endswith("seconds"):
        return await _fill_duration(dialog, blank)
    if blank.type in (api.BLANK_TYPE_NUMBER, api.BLANK_TYPE_FACES):
        return await _fill_numbers(dialog, blank)
    if blank.type == api.BLANK_TYPE_TEXT or not blank.options:
        return await _fill_text(dialog, blank)
    labels = [_option_words(option) for option in blank.options]
    return blank.options[await choose(dialog, labels, _default(blank))].value


def _default(blank: Blank) -> int:
    values = [option.value for option in blank.options]
    return values.index(blank.suggested) if blank.suggested in values else 0


def _option_words(option: Option) -> str:
    heading = f"{arrow(option.heading)} " if option.HasField("heading") else ""
    label = (option.group and f"{option.group}: ") + option.label
    detail = option.detail and f" ({option.detail})"
    return heading + label + detail + "".join(f"  ! {each.text}" for each in option.cautions)


async def _fill_text(dialog: Dialog, blank: Blank) -> Argument:
    if blank.multiline:
        return await _fill_lines(dialog, blank)
    # Where an answer may itself be a number, a typed number picks nothing from a menu.
    is_menu = not any(_NUMBER.fullmatch(option.label) for option in blank.options)
    menu = list(blank.options) if is_menu else []
    for number, option in enumerate(menu, 1):
        show_choice(dialog.screen, number, option.label)
    if not is_menu:
        dialog.screen.hang("  ", f"Such as: {', '.join(each.label for each in blank.options)}")
    prompt = "A number, or your own words" if menu else "Your words"
    prompt += ", with commas between several" * blank.several
    typed = await ask(dialog, prompt + (blank.suggested.text and f" [{blank.suggested.text}]"))
    if not typed:
        is_usual = blank.suggested.HasField("text") or not blank.options
        return blank.suggested.text if is_usual else blank.options[0].value
    parts = [each.strip() for each in typed.split(",")] if blank.several else [typed]
    picks = [picked(each, len(menu)) for each in parts]
    return ", ".join(
        [part if n is None else menu[n].value.text for part, n in zip(parts, picks, strict=True)]
    )


async def _fill_lines(dialog: Dialog, blank: Blank) -> str:
    lines = [await ask(dialog, f"Any number of lines, and then one with only {_END_OF_TEXT}")]
    if not lines[0] and blank.suggested.HasField("text"):
        return blank.suggested.text
    while lines[-1] != _END_OF_TEXT:
        lines.append(await dialog.ask(""))
    return "\n".join(lines[:-1])


async def _fill_numbers(dialog: Dialog, blank: Blank) -> Argument:
    faces = blank.type == api.BLANK_TYPE_FACES
    lowest = blank.minimum if blank.HasField("minimum") else -(10**9)
    highest = blank.maximum if blank.HasField("maximum") else 10**9
    wanted = f"{blank.count} faces, each" if faces else "A number"
    wanted += f" from {lowest}" if blank.HasField("minimum") else ""
    wanted += f" up to {highest}" if blank.HasField("maximum") else ""
    usual = str(blank.suggested.integer) if blank.suggested.HasField("integer") else ""
    while True:
        typed = await ask(dialog, wanted + (usual and f" [{usual}]"))
        words = (typed or usual).replace(",", " ").split()
        if len(words) == (blank.count if faces else 1) and all(
            _NUMBER.fullmatch(word) and lowest <= int(word) <= highest for word in words
        ):
            return [int(word) for word in words] if faces else int(words[0])


async def _fill_duration(dialog: Dialog, blank: Blank) -> int:
    longest = blank.maximum if blank.HasField("maximum") else 10**9
    usual = duration_words(blank.suggested.integer)
    while True:
        typed = await ask(dialog, f"Such as {EXAMPLES}, up to {duration_words(longest)} [{usual}]")
        seconds = seconds_in(typed or usual)
        if seconds is not None and blank.minimum <= seconds <= longest:
            return seconds


async def _fill_on_the_map(dialog: Dialog, blank: Blank, owner: str | None) -> Argument:
    screen, ground, view = dialog.screen, dialog.table.info.map, dialog.view
    options = list(blank.options) or [
        _anywhere(at) for at in canvas_for(screen, ground, view, owner, []).cells
    ]
    numbers: dict[Place, int] = {}
    for number, option in enumerate(options, 1):
        if option.HasField("cell"):
            numbers.setdefault(place(option.cell), number)
    labels = {
        at: (f"{number}!"[:3], "yellow") if options[number - 1].cautions else (f"{number}", "cyan")
        for at, number in numbers.items()
        if number <= _LARGEST_LABEL
    }
    show_map(screen, ground, view, owner, labels)
    drawn = set(numbers.values()) if len(options) > _LISTED_CELLS else set()
    for number, option in enumerate(options, 1):
        if number not in drawn and number <= _LARGEST_LABEL:
            show_choice(screen, number, _option_words(option))
    if drawn and any(option.cautions for option in options):
        screen.say(("A yellow number, or one with a !, comes with a warning.", "yellow"))
    extendable = blank.partial and blank.type == api.BLANK_TYPE_PATH
    if extendable:
        screen.say(
            "For another place, type x,y of one near it and then each further step: x,y; x,y"
        )
    while True:
        typed = await ask(dialog, "A number on the map, or x,y")
        first, *steps = [_cell_in(each) for each in typed.split(";")]
        if extendable and steps and first and first in numbers and all(steps):
            so_far = options[numbers[first] - 1].value.list.values
            return [*[place(each.cell) for each in so_far], *filter(None, steps)]
        if (index := picked(typed, len(options)) if typed else _default(blank)) is not None:
            return options[index].value
        if first and not steps and (first in numbers or not blank.options):
            return options[numbers[first] - 1].value if first in numbers else first
        screen.say("That is not one of the places on offer.")


def _cell_in(typed: str) -> Place | None:
    cell = _CELL.fullmatch(typed.strip())
    return (int(cell[1]), int(cell[2])) if cell else None


def _anywhere(at: Place) -> Option:
    cell = Cell(x=at[0], y=at[1])
    return Option(label=coordinates(cell), value=Value(cell=cell), cell=cell)
