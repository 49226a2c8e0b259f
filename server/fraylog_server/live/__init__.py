"""Tables in play: access, commits, watchers and automatic commands."""
