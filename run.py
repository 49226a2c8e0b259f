"""Sets Fraylog up in .venv and starts the server. Any flags go to `fraylog serve`."""

import sys

from tools.environment import prepare, program
from tools.processes import become, clear_failures

if __name__ == "__main__":
    with clear_failures():
        prepare()
        become(program("fraylog"), "serve", "--sample", "--open", *sys.argv[1:])
