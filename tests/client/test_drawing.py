"""The terminal's map and text, from views made by hand."""

from io import StringIO
from textwrap import dedent

import pytest

from fraylog.v1.record_pb2 import Update
from fraylog.v1.view_pb2 import GRID_HEX, GRID_SQUARE, Map, View
from fraylog_client.terminal.board import show_board, show_map
from fraylog_client.terminal.screen import Screen, inert
from fraylog_client.terminal.story import Storyteller


@pytest.fixture(autouse=True)
def plain_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("FORCE_COLOR", raising=False)


def cell(x, y):
    return {"x": x, "y": y}


def token(name, *cells, **more):
    return {"id": name, "name": name, "side": "red", "cells": [cell(*c) for c in cells], **more}


def drawn(show, *arguments):
    show(Screen(out := StringIO()), *arguments)
    return out.getvalue()


def test_hexes_show_facing_size_crowds_holds_walls_items_and_labels():
    wall = {"label": "wall", "look": "solid", "cells": [cell(-2, 0)]}
    view = View(
        tokens=[
            token("Ada", (0, 0), heading=0),
            token("Bram", (0, 0), heading=180, posture="prone"),
            token("Cato", (1, -1), heading=240),
            token("Giant", (0, 2), (-1, 2), heading=120),
            token("Zed", (2, 0), out=True),
        ],
        links=[{"by": "Ada", "on": "Bram"}],
        items=[{"item": "dagger", "at": cell(-1, 0)}],
    )
    labels = {(0, -1): ("12", ""), (1, -1): ("13", "")}
    ground = Map(grid=GRID_HEX, radius=2, terrain=[wall])
    assert drawn(show_map, ground, view, None, labels) == dedent(r"""
                 ___
             ___/   \___
         ___/   \___/   \___
        /###\___/12 \___/   \
        \___/ * \___/C↙ \___/
        /   \___/A&b\13_/   \
        \___/   \___/   \___/
        /   \___/   \___/z† \
        \___/(G)\___/   \___/
            \___/G↘ \___/
                \___/
        ### wall
    """).removeprefix("\n")


def test_squares_show_their_numbers_ground_and_cover():
    terrain = [
        {"label": "mud", "look": "rough", "cells": [cell(2, 1)]},
        {"label": "fence", "look": "low-wall", "edges": [{"a": cell(0, 0), "b": cell(1, 0)}]},
        {"label": "wall", "look": "high-wall", "edges": [{"a": cell(1, 0), "b": cell(1, 1)}]},
    ]
    ground = Map(grid=GRID_SQUARE, width=3, height=2, terrain=terrain)
    view = View(tokens=[token("Ann", (0, 0)), token("Abe", (1, 1))])
    assert drawn(show_map, ground, view).splitlines() == [
        "     0   1   2",
        "  0  A ╎ ·   ·",
        "        ━━━",
        "  1  ·   B  ,,,",
        ",,, mud   ╌╎ fence   ━┃ wall",
    ]


def test_a_map_too_large_for_the_screen_is_cut_around_the_figure_in_focus():
    view = View(tokens=[token("Far", (0, 0)), token("Near", (150, 150))])
    lines = drawn(show_map, Map(grid=GRID_SQUARE, width=200, height=200), view, "Near").splitlines()
    assert max(map(len, lines)) <= 80
    assert any(" N " in line for line in lines)
    assert lines[-1] == "Beyond this part of the map: Far"


def test_more_figures_than_letters_still_fit_their_cells():
    view = View(tokens=[token(f"名{n}", (n % 10, n // 10), heading=0) for n in range(60)])
    rows = drawn(show_map, Map(grid=GRID_SQUARE, width=10, height=6), view).splitlines()[1:]
    marks = [row[column : column + 3].strip() for row in rows for column in range(4, 44, 4)]
    assert len(set(marks)) == 60


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("\x1b[2J\x07", r"\x1b[2J\x07"),
        ("\x9b31m\x7f\x08", r"\x9b31m\x7f\x08"),
        ("ok\r\n[9] Bram dies", "ok [9] Bram dies"),
        ("\u202eabc", r"\u202eabc"),
        ("Zoë 名", "Zoë 名"),
    ],
)
def test_whatever_a_terminal_would_act_on_is_spelled_out(typed, shown):
    assert inert(typed) == shown


def test_every_text_of_a_view_is_inert():
    odd = "[red]:smile:\x1b[1m"
    figure = token(odd, (0, 0), posture=odd, tags=[odd], stats=[{"label": odd, "value": odd}])
    view = View(
        caption=odd,
        tokens=[figure | {"side": odd}],
        links=[{"by": odd, "on": odd, "label": odd}],
        items=[{"item": odd}],
    )
    ground = Map(grid=GRID_HEX, radius=1, terrain=[{"label": odd, "cells": [cell(1, 0)]}])
    shown = drawn(show_board, ground, view)
    assert "\x1b" not in shown
    assert shown.count(r"[red]:smile:\x1b[1m") == 11


def edge(a, b):
    return {"a": cell(*a), "b": cell(*b)}


def test_squares_show_the_map_as_it_is_now_and_only_what_is_known_of_it():
    walls = {"label": "wall", "look": "barrier", "edges": [edge((1, 1), (2, 1))]}
    dark = {"label": "dark", "look": "dark", "cells": [cell(0, 1)]}
    now = Map(grid=GRID_SQUARE, width=4, height=2, terrain=[walls, dark])
    now.doors.add(between=edge((1, 0), (2, 0)))
    known = [{"x": 0, "count": 2}, {"x": 1, "count": 2}, {"x": 2, "count": 1}]
    fog = {"hides_map": True, "known": known, "in_sight": known[:2]}
    view = View(tokens=[token("Ada", (1, 0), hidden=True)], map=now, fog=fog)
    assert drawn(show_map, Map(grid=GRID_SQUARE, width=4, height=2), view) == dedent("""
             0   1   2   3
          0  ·  A? +░░░
                   █
          1 :::  · █
                   █
        ░░░ out of sight   ::: dark   █ wall   + shut door
    """).removeprefix("\n")


def test_hexes_may_fill_a_rectangle():
    walls = {"label": "wall", "look": "barrier", "edges": [edge((0, 0), (0, 1))]}
    ground = Map(grid=GRID_HEX, width=3, height=2, terrain=[walls])
    ground.doors.add(between=edge((1, 0), (2, 0)), locked=True)
    assert drawn(show_map, ground, View()) == dedent(r"""
         ___     ___
        /   \___/   \
        \███/   \___/
        /   \___¤   \
        \___/   \___/
            \___/
        █ wall   ¤ locked door
    """).removeprefix("\n")


def test_a_reveal_is_called_checked_only_where_something_was_sealed():
    def told(*updates):
        return drawn(lambda screen: list(map(Storyteller(screen).tell, updates)))

    reveal = Update(seq=5, revealed_to=3)
    assert "up to record 3" in told(Update(seq=3, sealed={}), Update(seq=4, sealed={}), reveal)
    assert told(Update(seq=3), Update(seq=4, sealed={}), reveal) == ""


def test_what_was_conjured_lies_over_other_terrain_and_shows_under_a_figure():
    looks = {"glow": 0, "solid": 0, "flames": 1, "gloom": 2, "cords": 3, "slick": 4}
    terrain = [{"label": look, "look": look, "cells": [cell(x, 0)]} for look, x in looks.items()]
    ground = Map(grid=GRID_SQUARE, width=5, height=1, terrain=terrain)
    view = View(tokens=[token("Ada", (3, 0)), token("Bram", (1, 0))])
    _, row, under, *_ = drawn(show_map, ground, view).splitlines()
    assert row.split() == ["0", "#*#", "B", "▒▒▒", "A", "///"]
    assert under.split() == ["^^^", "8-8"]
