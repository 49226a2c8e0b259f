"""A d6 skirmish on squares, after the combat options of Lady Luck's Chosen Few."""

from .ruleset import Llcf

RULES = Llcf()
