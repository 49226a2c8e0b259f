"""From a scenario to a board."""
