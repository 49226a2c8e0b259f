"""Sets Fraylog up in .venv and runs the linters and tests. `--help` lists the parts."""

from tools.checks import main
from tools.processes import clear_failures

if __name__ == "__main__":
    with clear_failures():
        main()
