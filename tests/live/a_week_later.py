"""`fraylog`, started a week from now. It allows a second after an outage, rather than an hour."""

import sys
import time

from fraylog_server.cli import main
from fraylog_server.live import automatic

true_ns = time.time_ns
time.time_ns = lambda: true_ns() + 7 * 86_400 * 10**9
automatic._MOST_GRACE_SECONDS = 1
sys.exit(main())
