"""Live tables: seats, commits, watchers and bots."""
