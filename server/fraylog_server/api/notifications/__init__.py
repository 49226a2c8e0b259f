"""Telling a table's news to the addresses that the host has set, through Apprise."""
