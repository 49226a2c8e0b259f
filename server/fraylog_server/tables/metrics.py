"""What the server counts, for Prometheus."""

from prometheus_client import Counter, Gauge, Histogram

RECORDS = Counter("fraylog_records", "Records committed by this server")
REFUSALS = Counter("fraylog_refusals", "Calls and commands refused", ["reason"])
RULE_FAULTS = Counter("fraylog_rule_faults", "Commands that failed through a bug in the rules")
COMMIT_SECONDS = Histogram(
    "fraylog_commit_seconds",
    "Time to store a command durably",
    buckets=(0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3),
)
TABLES_LOADED = Gauge("fraylog_tables_loaded", "Tables held in memory")
STREAMS_OPEN = Gauge("fraylog_streams_open", "Watch and Play streams")
