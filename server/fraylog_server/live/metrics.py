"""What the server counts, for Prometheus."""

from prometheus_client import Counter, Gauge, Histogram

RECORDS = Counter("fraylog_records", "Records committed by this server")
REFUSALS = Counter("fraylog_refusals", "Calls and commands refused", ["reason"])
FAULTS = Counter("fraylog_faults", "Bugs met, each of which is in the log")
HISTORY_LOST = Counter("fraylog_history_lost", "Tables whose store was found to have lost records")
NOTIFICATIONS = Counter("fraylog_notifications", "Attempts to send a message", ["outcome"])
COMMIT_SECONDS = Histogram(
    "fraylog_commit_seconds",
    "Time to store a command durably",
    buckets=(0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3),
)
TABLES_LOADED = Gauge("fraylog_tables_loaded", "Tables held in memory")
STREAMS_OPEN = Gauge("fraylog_streams_open", "Watch, Play and Export streams")
STORE_UP = Gauge("fraylog_store_up", "1 while the store can be written to")
