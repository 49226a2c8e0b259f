"""`fraylog serve`, and the host key that the other commands share with it."""

import gc
import json
import os
import secrets
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal
from urllib.parse import quote

import platformdirs
from typer import Option

from ..live.limits import Limits
from .shells import fraylog_lines

if TYPE_CHECKING:
    from ..api.server import Running
    from ..api.settings import Settings

_OPEN_FILES = 65_536
_NETWORK, _LIMITS = "Reaching it from elsewhere", "Limits"


def data_folder() -> Path:
    return platformdirs.user_data_path("fraylog")


def read_host_key() -> str | None:
    """FRAYLOG_HOST_KEY, or else the key that `serve` has kept on this machine."""
    kept = data_folder() / "host-key"
    key = os.environ.get("FRAYLOG_HOST_KEY") or (kept.exists() and kept.read_text("utf-8-sig"))
    return (key or "").strip() or None


def _host_key() -> str:
    if key := read_host_key():
        return key
    kept, key = data_folder() / "host-key", secrets.token_urlsafe(24)
    kept.parent.mkdir(parents=True, exist_ok=True)
    kept.touch(0o600)
    kept.write_text(key + "\n")
    return key


def default_database() -> str:
    data_folder().mkdir(parents=True, exist_ok=True)
    return str(data_folder() / "fraylog.db")


def serve(
    db: Annotated[
        str | None,
        Option(
            envvar="FRAYLOG_DB",
            help="A SQLite file or a postgresql:// URL. By default, a file in your data folder.",
        ),
    ] = None,
    listen: Annotated[str, Option(help="HOST:PORT for gRPC.")] = "127.0.0.1:8470",
    web: Annotated[str, Option(help="HOST:PORT for browsers.")] = "127.0.0.1:8471",
    sample: Annotated[bool, Option("--sample", help="Offer a duel against the bot.")] = False,
    open_browser: Annotated[bool, Option("--open", help="Open the host's page.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print and log in JSON.")] = False,
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], Option(help="debug logs every command.")
    ] = "info",
    tls_cert: Annotated[
        Path | None, Option(help="A PEM certificate, for both ports.", rich_help_panel=_NETWORK)
    ] = None,
    tls_key: Annotated[
        Path | None, Option(help="Its private key.", rich_help_panel=_NETWORK)
    ] = None,
    behind_proxy: Annotated[
        bool,
        Option(
            "--behind-proxy",
            help="Allow listening beyond this machine without TLS.",
            rich_help_panel=_NETWORK,
        ),
    ] = False,
    public_url: Annotated[
        str, Option(help="The page's address in invite links.", rich_help_panel=_NETWORK)
    ] = "",
    public_grpc: Annotated[
        str, Option(help="gRPC's HOST:PORT in invite links.", rich_help_panel=_NETWORK)
    ] = "",
    allow_origin: Annotated[
        list[str] | None,
        Option(
            metavar="ORIGIN",
            help="Let pages of this site, such as https://vtt.example, call the API. Repeatable.",
            rich_help_panel=_NETWORK,
        ),
    ] = None,
    max_tables: Annotated[
        int, Option(min=1, help="Stored tables.", rich_help_panel=_LIMITS)
    ] = Limits.tables,
    max_streams: Annotated[
        int, Option(min=1, help="Open streams.", rich_help_panel=_LIMITS)
    ] = Limits.streams,
    commands_per_second: Annotated[
        int, Option(min=1, help="For each seat.", rich_help_panel=_LIMITS)
    ] = Limits.commands_per_second,
    idle_seconds: Annotated[
        float,
        Option(min=1, help="Before an unwatched table leaves memory.", rich_help_panel=_LIMITS),
    ] = Limits.idle_seconds,
    notify_seconds: Annotated[
        float,
        Option(
            min=0,
            max=3600,
            help="Of quiet at a table before its news is sent. In steady play, ten times this.",
            rich_help_panel=_LIMITS,
        ),
    ] = 2,
) -> None:
    """Run the server, for this machine only unless told otherwise."""
    import asyncio

    from ..api.logs import configure_logs
    from ..api.loop import new_loop
    from ..api.settings import Settings

    configure_logs(log_level, json=as_json)
    settings = Settings(
        db or default_database(),
        _host_key(),
        listen,
        web,
        tls_cert,
        tls_key,
        behind_proxy,
        public_url,
        public_grpc,
        Limits(max_tables, max_streams, commands_per_second, idle_seconds),
        tuple(allow_origin or ()),
        notify_seconds,
    )
    _allow_many_connections()
    with asyncio.Runner(loop_factory=new_loop) as runner:
        runner.run(_serve(settings, sample=sample, open_browser=open_browser, as_json=as_json))


def _allow_many_connections() -> None:
    """Each takes a file, and the usual allowance is 1,024 or less."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else hard
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


async def _serve(settings: "Settings", *, sample: bool, open_browser: bool, as_json: bool) -> None:
    import asyncio
    import signal
    import threading
    import webbrowser

    from ..api.sample_table import sample_link
    from ..api.server import running

    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    stop_signals = [signal.SIGINT, signal.SIGTERM]
    if sys.platform == "win32":
        # Ctrl-Break is how one Windows program asks another to stop.
        stop_signals.append(signal.SIGBREAK)
    for each in stop_signals:
        signal.signal(each, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with running(settings) as server:
        gc.freeze()  # What is loaded by now stays, so the collector need not go through it.
        invite = await sample_link(server) if sample else None
        host_link = f"{server.links.web}/#host={quote(settings.host_key, safe='')}"
        if as_json:
            addresses = {"grpc": server.grpc, "web": server.web}
            print(json.dumps(addresses | ({"sample": invite} if invite else {})), flush=True)
        else:
            # A service's output is kept in logs, which must not hold the key.
            shown = sys.stdout.isatty() or sample or open_browser
            print(_welcome(server, host_link if shown else None, invite), flush=True)
        if open_browser and _has_a_desktop():
            threading.Thread(target=webbrowser.open, args=[host_link], daemon=True).start()
        await stop.wait()


def _has_a_desktop() -> bool:
    """Without one, Python would start a text browser in the server's own terminal."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def _welcome(server: "Running", host_link: str | None, invite: str | None) -> str:
    lines = [
        f"Fraylog is serving: the page at {server.web}, gRPC at {server.grpc}. Ctrl-C stops it."
    ]
    if invite:
        lines += ["", "Fight a duel against the bot in your browser:", f"  {invite}"]
        lines += [
            "or in another terminal:",
            *(f"  {each}" for each in fraylog_lines("play", invite)),
        ]
    if host_link:
        lines += ["", "Host your own fights (keep this link to yourself):", f"  {host_link}"]
    return "\n".join(lines)
