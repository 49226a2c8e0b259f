"""Deciding commands: what is open, what it would do, and the record that comes of it."""
