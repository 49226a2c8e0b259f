"""Attacks, defenses, harm and gear in hand."""
