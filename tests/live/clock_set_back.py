"""`fraylog`, whose time of day is an hour behind once it has had SIGUSR1."""

import signal
import sys
import time

from fraylog_server.cli import main

true_ns = time.time_ns


def set_back(*_):
    time.time_ns = lambda: true_ns() - 3600 * 10**9


signal.signal(signal.SIGUSR1, set_back)
sys.exit(main())
