"""`fraylog`, with archives so small that a test can fill one."""

import sys

from fraylog_eventlog import archive
from fraylog_server.cli import main

archive.MAX_BYTES = 400_000
sys.exit(main())
