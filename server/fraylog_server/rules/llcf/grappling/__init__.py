"""Holds and fighting at close quarters."""
