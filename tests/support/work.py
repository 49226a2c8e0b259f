"""Counting work, so that a test of cost needs no clock."""

from cProfile import Profile


def calls_made(job):
    """How many times each function, by name, is called while `job` runs. Built-ins count too."""
    profile = Profile()
    profile.runcall(job)
    calls = {}
    for entry in profile.getstats():
        name = getattr(entry.code, "co_name", entry.code)
        calls[name] = calls.get(name, 0) + entry.callcount
    return calls
