"""Scenarios for the simulator's tests."""

from fraylog_server.simulation.fights import Setup

_FIGURE = """
[[figure]]
id = "{}"
side = "{}"
at = [0, {}]
facing = "{}"
st = 12
dx = 12
{}
"""


def duel(red, blue, head="", gap=2):
    """Two figures face to face, `gap` hexes apart, with those further keys."""
    return (
        f'rules = "tft"\nmap = {{ radius = 3 }}\n{head}\n'
        + _FIGURE.format("ada", "red", 1, "n", red)
        + _FIGURE.format("bram", "blue", 1 - gap, "s", blue)
    )


SWORD = 'ready = ["broadsword"]'
MIRRORED = duel(SWORD, SWORD)


def setup(scenario, seed=1, bot="smart", max_turns=200):
    return Setup(scenario.encode(), "test.toml", seed, bot, max_turns)
