"""Replay pages: what one holds, and checking one against the log inside it."""
