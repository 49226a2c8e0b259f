"""The parts of check.py."""

import argparse
import os
import shutil
import sys
from collections.abc import Callable
from multiprocessing.pool import ThreadPool
from typing import NoReturn

from tools import generated
from tools.environment import prepare, program
from tools.npm import CLIENTS, install_packages
from tools.processes import ROOT, Failure, become, end_if_stopped, run, say

_LINTERS_AT_ONCE = 2
_TEST_WORKERS = 4
_SIGNAL_CHECK_SECONDS = 0.2


def _lint_python() -> None:
    run(program("ruff"), "check", ".")
    run(program("ruff"), "format", "--check", ".")
    run(program("mypy"))
    run(program("lint-imports"), "--no-logo")


def _lint_api() -> None:
    run(program("buf"), "lint", "proto")
    run(program("buf"), "format", "--diff", "--exit-code", "proto")
    run(program("buf"), "breaking", "proto", "--against", "proto/baseline.binpb")
    generated.PYTHON_CODE.check()


def _lint_typescript() -> None:
    if _found("node", "the TypeScript linters") and _found("npm", "the TypeScript linters"):
        install_packages()
        run("npm", "run", "--silent", "lint", cwd=CLIENTS)
        generated.TYPESCRIPT_CODE.check()
        generated.PAGE.check()


def _lint_go() -> None:
    if _found("go", "the Go linters"):
        if untidy := run("gofmt", "-l", ".", cwd=generated.GO, capture=True).split():
            raise Failure(f"gofmt would change {', '.join(untidy)} in clients/go.")
        run("go", "vet", "./...", cwd=generated.GO)
        run(generated.go_tool("staticcheck"), "./...", cwd=generated.GO)
        generated.GO_CODE.check()


# The slowest come first, so that they overlap.
LINTERS: dict[str, Callable[[], None]] = {
    "lint-go": _lint_go,
    "lint-typescript": _lint_typescript,
    "lint-python": _lint_python,
    "lint-api": _lint_api,
}


def _found(name: str, needed_by: str) -> bool:
    if shutil.which(name):
        return True
    if os.environ.get("CI"):
        raise Failure(f"{name} is not installed, and CI skips nothing.")
    say(f"SKIPPED {needed_by}: {name} is not installed.")
    return False


def lint() -> None:
    """Every linter runs, even after one has failed."""

    def failure_of(name: str) -> Failure | None:
        end_if_stopped()
        say(f"Running {name} ...")
        try:
            LINTERS[name]()
        except Failure as failure:
            return Failure(f"{name}: {failure}", failure.status)
        return None

    with ThreadPool(_LINTERS_AT_ONCE) as pool:
        results = pool.map_async(failure_of, LINTERS, chunksize=1)
        # On Windows, Ctrl-C does not end a wait that has no limit.
        while not results.ready():
            results.wait(_SIGNAL_CHECK_SECONDS)
    if failures := [each for each in results.get() if each]:
        raise Failure("\n".join(map(str, failures)), failures[0].status)


def _test(*arguments: str) -> NoReturn:
    os.chdir(ROOT)
    if sys.platform == "win32":
        # The tests read the project's files, which are in UTF-8 and not in the local code page.
        os.environ["PYTHONUTF8"] = "1"
    workers = ("-n", str(_TEST_WORKERS), "--dist", "worksteal")
    become(program("pytest"), "-q", *workers, *arguments)


def _generate() -> None:
    install_packages()
    for each in (generated.PYTHON_CODE, generated.GO_CODE, generated.TYPESCRIPT_CODE):
        each.rewrite()
    run("npm", "run", "--silent", "build", "--workspace", "typescript", cwd=CLIENTS)
    generated.PAGE.rewrite()


def _bench(*arguments: str) -> NoReturn:
    os.chdir(ROOT)
    become(program("python"), "-m", "tests.bench", *arguments)


def _everything() -> NoReturn:
    lint()
    _test()


def main() -> None:
    parts: dict[str, Callable[..., None]] = {
        "all": _everything,
        "setup": lambda: None,
        "lint": lint,
        **LINTERS,
        "tests": _test,
        "bench": _bench,
        "generate": _generate,
    }
    parser = argparse.ArgumentParser(
        description="Set up .venv, and run the linters and then the tests, or one part.",
        epilog="`generate` rewrites the committed generated code and page. It needs Node and Go.",
    )
    parser.add_argument("part", nargs="?", default="all", choices=parts)
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="for `tests` or `bench`")
    given = parser.parse_args()
    if given.arguments and given.part not in ("tests", "bench"):
        parser.error(f"{given.part} takes no arguments")
    prepare("postgres", "notify", "dev")
    parts[given.part](*given.arguments)
