from fraylog_client import Table, command
from tests.support.scenes import FACE_TO_FACE


def about_to_act(server, scenario=FACE_TO_FACE):
    """Each seat's link. Ada (red) faces Bram (blue), both have stayed put, and she is to act."""
    links = server.open_table(scenario, seed=1)
    with Table(links["gm"]) as gm:
        for _ in ("ada", "bram"):
            gm.submit(command("stay", gm.get_state().update.view.decisions[0].id))
    return links


CRYPT = """
rules = "llcf"
hide = ["figures", "map", "sheets"]
options = { initiative = "fixed" }
figure = [
    { id = "ada", side = "red", at = [1, 0], ready = ["sword"] },
    { id = "bram", side = "blue", at = [3, 0], ready = ["sword"] },
    { id = "imp", side = "blue", at = [4, 1], ready = ["sword"], hidden = true },
]

[map]
width = 5
height = 2
barriers = [[[1, 1], [2, 1]]]
doors = [{ between = [[1, 0], [2, 0]] }]
"""
"""Ada stands at a shut door. Behind it are Bram, and Imp, who is hidden."""


INN = """
title = "The inn"
rules = "llcf"
figure = [{ id = "ada", side = "red", at = [1, 0], ready = ["sword"] }]
map = { width = 5, height = 2 }
"""
"""With one side, it begins by exploring."""

CELLAR = """
title = "The cellar"
about = "It smells of rats."
rules = "llcf"
hide = ["figures", "map"]
explore = true
options = { initiative = "fixed" }
figure = [{ id = "rat", name = "Rat", side = "vermin", at = [3, 0], ready = ["dagger"] }]

[map]
width = 5
height = 2
start = [[1, 0]]
barriers = [[[1, 1], [2, 1]]]
doors = [{ between = [[1, 0], [2, 0]] }]
"""
"""It has only a foe. Whoever comes stands at a shut door, and Rat is behind it."""
