"""Bots fighting a scenario many times over, with no server."""
