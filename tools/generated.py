"""What is generated and committed: each language's code for the .proto files, and the page."""

import os
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tools.environment import PROGRAMS, program
from tools.npm import CLIENTS
from tools.processes import ROOT, Failure, run

GO = CLIENTS / "go"
_GO_MODULE = "fraylog.example/fraylog"


class Generated(NamedTuple):
    """`write` fills an empty folder with the files of `folder` that match `pattern`."""

    write: Callable[[Path], None]
    folder: Path
    pattern: str = "**/*.*"

    def check(self) -> None:
        fresh, kept = self._fresh(), self._read(self.folder)
        if stale := sorted(name for name in fresh | kept if fresh.get(name) != kept.get(name)):
            names = ", ".join(each.as_posix() for each in stale)
            raise Failure(f"Out of date in {self.folder}: {names}. Run `python check.py generate`.")

    def rewrite(self) -> None:
        fresh = self._fresh()
        for name in self._read(self.folder).keys() - fresh.keys():
            (self.folder / name).unlink()
        for name, content in fresh.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content)

    def _fresh(self) -> dict[Path, bytes]:
        with TemporaryDirectory() as out:
            self.write(Path(out))
            return self._read(Path(out))

    def _read(self, folder: Path) -> dict[Path, bytes]:
        return {path.relative_to(folder): path.read_bytes() for path in folder.glob(self.pattern)}


def go_tool(name: str) -> str:
    """The path of a program that clients/go/tools pins, built if need be."""
    return run("go", "tool", "-n", name, cwd=GO / "tools", capture=True).strip()


def _protos(pattern: str = "*.proto") -> list[str]:
    folder = ROOT / "proto"
    return sorted(each.relative_to(folder).as_posix() for each in folder.rglob(pattern))


def _protoc(*arguments: str) -> None:
    plug_ins = [PROGRAMS, CLIENTS / "node_modules" / ".bin", os.environ.get("PATH", "")]
    env = {**os.environ, "PATH": os.pathsep.join(map(str, plug_ins))}
    run(program("python"), "-m", "grpc_tools.protoc", "-Iproto", *arguments, env=env)


def _python(out: Path) -> None:
    _protoc(f"--python_out={out}", f"--mypy_out={out}", "--mypy_opt=quiet", *_protos())
    _protoc(
        f"--grpc_python_out={out}",
        f"--mypy_grpc_out={out}",
        "--mypy_grpc_opt=quiet",
        f"--connectrpc_out={out}",
        "--connectrpc_opt=protobuf=google",
        *_protos("*_service.proto"),
    )


def _typescript(out: Path) -> None:
    _protoc(f"--es_out={out}", "--es_opt=target=ts,import_extension=js", *_protos())


def _go(out: Path) -> None:
    packages = [f"M{each}={_GO_MODULE}/fraylogv1" for each in _protos()]
    options = ",".join([f"module={_GO_MODULE}", *packages])
    for name in ("go", "go-grpc"):
        plug_in = f"--plugin=protoc-gen-{name}={go_tool(f'protoc-gen-{name}')}"
        _protoc(plug_in, f"--{name}_out={out}", f"--{name}_opt={options}", *_protos())


def _page(out: Path) -> None:
    vite = CLIENTS / "node_modules" / "vite" / "bin" / "vite.js"
    run("node", vite, "build", "--outDir", out, cwd=CLIENTS / "web")


PYTHON_CODE = Generated(_python, ROOT / "proto", "fraylog/v1/[a-z]*.py*")
TYPESCRIPT_CODE = Generated(_typescript, CLIENTS / "typescript" / "src" / "gen")
GO_CODE = Generated(_go, GO, "fraylogv1/*")
PAGE = Generated(_page, ROOT / "server" / "fraylog_server" / "api" / "static")
