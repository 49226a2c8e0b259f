"""The pure core: procedures, dice, decisions, timeline and audit. It knows no rule set."""
