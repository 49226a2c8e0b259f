"""From pasted text to each figure's scenario keys, with what the GM should know about them."""

from dataclasses import replace
from typing import Any

from ....engine import limits
from ....engine.drawing import FiguresRead
from ....engine.refusal import invalid, over_limit
from ....kit.hexes import HexMap
from ....kit.setup import id_for, unused_name
from ..board import Board, Figure, Options
from ..combat.hands import hands_taken
from ..numbers import BOOK
from ..setup.catalog_files import first_catalog
from ..setup.scenario import read_figure
from . import comparing
from .attributes import Attribute
from .blocks import Block, find_blocks
from .draft import Draft
from .headings import describes, read_description, read_title
from .lists import read_section
from .magic import point_out_hard_spells, read_mana
from .plain_text import plain_text

MOST_CHARACTERS = 100_000
_PLAIN_REMARK = len("adjDX 12")
"""A longer remark after a DX or MA says more than its number, and is kept."""


def read_figures(text: str) -> FiguresRead:
    if len(text) > MOST_CHARACTERS:
        raise over_limit("characters of stat blocks", MOST_CHARACTERS)
    board = Board({}, (), options=Options(), map=HexMap(), stored_catalog=first_catalog())
    board = board.but(edition=BOOK.edition)
    figures, notes = [], []
    for block in find_blocks(plain_text(text), describes):
        draft = _read_block(board, block)
        board = board.adding(_figure(board, draft))
        figures.append(draft.keys)
        notes += [f"{draft.keys['name']}: {each}" for each in draft.remarks]
    return FiguresRead(tuple(figures), tuple(notes))


def _read_block(board: Board, block: Block) -> Draft:
    draft = Draft()
    read_title(draft, block.title)
    name = unused_name(board, draft.keys.pop("name"))
    draft.keys = {"id": id_for(name), "name": name, **draft.keys}
    for line in block.about:
        read_description(draft, line)
    printed = _read_attributes(draft, block)
    for section in block.sections:
        read_section(draft, section)
    _put_in_hand(board, draft)
    figure = _figure(board, draft)
    if "ma" in printed:
        comparing.settle_ma(draft, board, figure, printed["ma"])
    if "adjdx" in printed:
        comparing.compare_dx(draft, board, figure, printed["adjdx"].value)
    comparing.compare_damage(draft, board, figure)
    comparing.compare_protection(draft, board, figure)
    point_out_hard_spells(draft, board, figure)
    _write_notes(draft, figure)
    return draft


def _read_attributes(draft: Draft, block: Block) -> dict[str, Attribute]:
    """Returns each by its key. Any second DX is the adjusted one."""
    printed: dict[str, Attribute] = {}
    for each in block.line.attributes:
        printed["adjdx" if each.key == "dx" and "dx" in printed else each.key] = each
        has_second = each.key in ("dx", "ma") and comparing.second_number(each) is not None
        if each.key == "dx" and has_second:
            printed.setdefault("adjdx", replace(each, value=comparing.second_number(each) or 0))
        if (each.remark or each.slashed) and not (has_second and len(each.remark) <= _PLAIN_REMARK):
            draft.set_aside(each.text)
    for aside in block.line.asides:
        if not read_mana(draft, aside):
            draft.set_aside(aside)
    if "dx" not in printed and "adjdx" in printed:
        printed["dx"] = printed["adjdx"]
        draft.remarks.append("Only an adjusted DX is printed, so it is taken as the figure's own.")
    draft.keys |= {key: printed[key].value for key in ("st", "dx", "iq") if key in printed}
    if missing := [
        key.upper() for key in ("st", "dx") if key not in printed and "creature" not in draft.keys
    ]:
        raise invalid(draft.keys["name"], f"this stat block gives no {missing[0]}.")
    return printed


def _put_in_hand(board: Board, draft: Draft) -> None:
    """What the block calls ready; or else its first weapon, and a shield if there is room.

    A wizard takes only a staff, since anything else would keep it from casting.
    """
    catalog, carried = board.catalog, list(draft.gear)
    tables = (catalog.staffs, ()) if "spells" in draft.keys else (catalog.weapons, catalog.shields)
    firsts = [[each for each in carried if each in table][:1] for table in tables]
    figure, ready = _figure(board, draft), list[str]()
    for item in draft.in_hand or [*firsts[0], *firsts[1]]:
        if (
            item in carried
            and sum(hands_taken(board, figure.but(ready=(*ready, item)))) <= figure.body.arms
        ):
            ready.append(item)
            carried.remove(item)
    draft.keys |= {key: items for key, items in (("ready", ready), ("carried", carried)) if items}


def _figure(board: Board, draft: Draft) -> Figure:
    keys: dict[str, Any] = {**draft.keys, "side": "any", "at": [0, 0]}
    return read_figure(board, keys, draft.keys["name"])


def _write_notes(draft: Draft, figure: Figure) -> None:
    if creature := draft.keys.get("creature"):
        draft.remarks.append(f"What is not printed is as for our {creature}.")
    if lines := draft.unused_lines():
        notes = "\n".join(lines)
        if len(notes) > limits.TEXT_CHARACTERS:
            raise over_limit(f"characters in the notes of {figure.name}", limits.TEXT_CHARACTERS)
        draft.keys["notes"] = notes
        draft.remarks.append(f"No effect in a fight, so kept in the notes: {' | '.join(lines)}")
