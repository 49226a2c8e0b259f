"""What this SDK understands beyond the first release's protocol."""

from fraylog.v1.record_pb2 import TableInfo

from .errors import TooNew

HEADER = "fraylog-features"
FEATURES = (
    *("archive-editions", "archive-changes", "archive-records-2", "archive-images"),
    *("maps", "hidden", "chapters"),
)


def check_features(table: TableInfo) -> None:
    for name in table.features:
        if name not in FEATURES:
            message = f'This table needs the feature "{name}", which this client lacks: upgrade it.'
            raise TooNew("too-new", "", message)
