"""Hex melee after The Fantasy Trip, with house rules for hand-to-hand and grappling."""

from .ruleset import Tft

RULES = Tft()
