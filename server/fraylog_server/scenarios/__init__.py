"""Scenario and case files, and the runner that plays a case through the engine."""
