"""How much work a run does."""

from typing import NamedTuple


class Size(NamedTuple):
    rounds: int
    tables: int
    commands: int
    """At each table in a round: about one whole fight."""
    pace_seconds: float
    postgres_seconds: float
    open_tables: int
    turns: int
    """Played with 12 figures, and with 120."""
    events: int
    audited: int
    early: int
    late: int
    samples: int
    duels: int
    bystander_seconds: float
    page_records: int


FULL = Size(
    rounds=3,
    tables=50,
    commands=200,
    pace_seconds=20,
    postgres_seconds=4,
    open_tables=1_000,
    turns=3,
    events=100_000,
    audited=10_000,
    early=1_000,
    late=100_000,
    samples=100,
    duels=2_000,
    bystander_seconds=6,
    page_records=1_500,
)
QUICK = Size(
    rounds=1,
    tables=10,
    commands=60,
    pace_seconds=2,
    postgres_seconds=1,
    open_tables=50,
    turns=1,
    events=3_000,
    audited=500,
    early=200,
    late=2_000,
    samples=10,
    duels=100,
    bystander_seconds=1,
    page_records=100,
)
