"""A run of fights at a real server, whose first hides nothing and whose second hides all."""

import secrets

from tests.support.images import EVERY_FEATURE, noise, open_pictured

FEATURES = f"{EVERY_FEATURE},chapters"
GATE = """
title = "The *gate*"
about = "Two guards."
rules = "llcf"
options = { initiative = "fixed", dodge_parry = false }
map = { width = 8, height = 6, image = "gate.png" }
weapons.flail = { itm = 2 }

[[figure]]
id = "ada"
side = "red"
seat = "Sam"
at = [2, 2]
ready = ["flail"]
portrait = "ada.jpg"
injuries = 1

[[figure]]
id = "bram"
side = "blue"
seat = "gm"
at = [6, 2]
ready = ["sword"]
"""
CRYPT = """
title = "The crypt"
about = "It is cold."
rules = "llcf"
hide = ["figures", "map", "sheets"]
options = { initiative = "fixed", dodge_parry = false }
numbers = { "unarmed.attack.ftm" = 2 }
weapons.soulreaver = { itm = 5 }
figure = [
  { id = "ghoul", side = "dead", at = [3, 0], ready = ["sword"] },
  { id = "lich", side = "dead", at = [8, 0], ready = ["soulreaver"], portrait = "lich.webp" },
]

[map]
width = 9
height = 1
image = "crypt.png"
start = [[0, 0]]
doors = [{ between = [[5, 0], [6, 0]], locked = true }]
"""
ROAD = """
title = "The road"
rules = "llcf"
map = { width = 5, height = 5, start = [[1, 1]] }
"""
GATE_FILES = {"gate.png": noise(seed=1), "ada.jpg": noise("JPEG", seed=2)}
CRYPT_FILES = {"crypt.png": noise(seed=3), "lich.webp": noise("WEBP", seed=4)}
SECRETS = (b"lich", b"Lich", b"soulreaver")


def understanding(seats):
    for seat in seats.values():
        seat.transport.features = FEATURES
    return seats


def bring_in(gm, text, files=None, **more):
    """The record that begins the chapter."""
    images = [{"name": name, "data": data} for name, data in (files or {}).items()]
    fields = {"command_id": secrets.token_hex(8), "file": text.encode(), "images": images}
    return gm.call("NextFight", **fields, **more).receipt.seq


def gate_then_crypt(server):
    """The seats, and the record that began the crypt. Each chapter has had an action."""
    seats = understanding(open_pictured(server, GATE_FILES, GATE))
    seats["gm"].play(2)
    began = bring_in(seats["gm"], CRYPT, CRYPT_FILES)
    seats["gm"].play(1)
    return seats, began


def spans(seat):
    listed = seat.call("ListChapters").spans
    return [(each.chapter.number, each.first_seq, each.last_seq, each.abandoned) for each in listed]
