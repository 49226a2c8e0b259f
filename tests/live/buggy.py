"""`fraylog`, with a bug or a newer feature in any fight that has a figure with one of these ids."""

import sys

from fraylog_server.cli import main
from fraylog_server.rules import rule_set

rules = rule_set("llcf")
settle, advise = rules.settle, rules.advise


def buggy_settle(play):
    opening = not play.events
    if "gremlin" in play.board.figures and not opening:
        raise ZeroDivisionError("a planted bug")
    settle(play)


def buggy_advise(board, decision):
    if "dunce" in board.figures:
        raise ZeroDivisionError("a planted bug")
    return advise(board, decision)


rules.settle, rules.advise = buggy_settle, buggy_advise
rules.features_needed = lambda board: ["telepathy"] if "psychic" in board.figures else []
sys.exit(main())
