"""Small fights in which the tests know whose decision comes next."""

from fraylog_client.commands import command

# Ada, of red, goes first, and stands within the reach of Bram, of blue.
STANDOFF = """
rules = "llcf"
options = { initiative = "fixed" }

[[figure]]
id = "ada"
side = "red"
at = [5, 5]
ready = ["sword"]
pc = true
luck = 1

[[figure]]
id = "bram"
side = "blue"
at = [6, 5]
ready = ["sword"]
pc = true
luck = 1
"""
FLIGHT = [(4, 5), (3, 5)]

# Both of red's figures may move at once.
TWO_MOVERS = """
rules = "tft"
options = { initiative = "fixed" }
figure = [
    { id = "ada", side = "red", at = [0, 3], facing = "n", st = 12, dx = 12 },
    { id = "cy", side = "red", at = [2, 2], facing = "n", st = 12, dx = 12 },
    { id = "bram", side = "blue", at = [0, -3], facing = "s", st = 12, dx = 12 },
]
"""

# So tough, and so feeble, that the fight outlasts any test.
MELEE = """
rules = "tft"
bare_hands = { 500 = "1d-4" }
figure = [
    { id = "ada", side = "red", at = [0, 8], facing = "n", st = 500, dx = 100 },
    { id = "ann", side = "red", at = [1, 7], facing = "n", st = 500, dx = 99 },
    { id = "bram", side = "blue", at = [0, -8], facing = "s", st = 500, dx = 100 },
    { id = "bo", side = "blue", at = [-1, -7], facing = "s", st = 500, dx = 99 },
]
"""


def flight(red):
    """Ada's move out of reach, which asks Bram whether he strikes."""
    return command("move", red.decision().id, path=FLIGHT)


def answer(seat, kind, /, **args):
    return seat.give(kind, seat.decision().id, **args)
