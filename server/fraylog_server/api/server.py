"""Starting and stopping one server: the store, the tables, and both ports in one loop."""

import asyncio
import errno
import socket
import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from typing import Any

import grpc
import structlog
import uvicorn

from fraylog_eventlog.opening import open_store

from ..engine.refusal import invalid
from ..live.registry import TableRegistry
from ..rules import broken_rule_sets
from . import grpc_transport, watch_socket
from .calls import HOST_SERVICE, TABLE_SERVICE, calls_of
from .grpc_standard import add_reflection, serving_health
from .host_service import HostService
from .links import Links
from .notifications.notifier import notifying
from .origins import allowing
from .settings import Address, Settings
from .table_service import TableService
from .web_transport import WebApp

_GRACE_SECONDS = 2
# Windows has socket errors of its own, for which `os.strerror` has no words.
_BIND_FAULTS = {
    errno.EADDRINUSE: "Address already in use",
    errno.EADDRNOTAVAIL: "This machine has no such address",
    errno.EACCES: "Permission denied",
}

_logger = structlog.get_logger()


@dataclass(frozen=True)
class Running:
    """`grpc` is `host:port` and `web` a URL, as reached from this machine's network."""

    grpc: str
    web: str
    registry: TableRegistry
    links: Links


@asynccontextmanager
async def running(settings: Settings) -> AsyncIterator[Running]:
    """A server that is ready for calls. A fault in starting is a `Refusal` or a `StoreError`."""
    grpc_address, web_address = settings.addresses()
    origins = settings.origins()
    _check_certificate(settings)
    for fault in broken_rule_sets():
        _logger.warning("a rule set is left out", cause=fault)
    async with AsyncExitStack() as stack:
        web_socket = stack.enter_context(_bind(web_address, "--web"))
        web_address = web_address._replace(port=web_socket.getsockname()[1])
        # gRPC reports a port in use only through its own log, so try it here first.
        _bind(grpc_address, "--listen").close()
        store = await open_store(settings.db)
        stack.push_async_callback(store.close)
        registry = TableRegistry(store, settings.host_key.strip(), settings.limits)
        stack.push_async_callback(registry.close)

        links = Links()
        tables = TableService(registry, links)
        calls = [
            *calls_of(TABLE_SERVICE, tables),
            *calls_of(HOST_SERVICE, HostService(registry, links)),
        ]
        grpc_server = grpc.aio.server(
            handlers=[grpc_transport.Handlers(calls, registry.access, tables)],
            options=grpc_transport.OPTIONS,
        )
        grpc_address = grpc_address._replace(port=_add_port(grpc_server, grpc_address, settings))
        web_url = f"{'https' if settings.tls_cert else 'http'}://{web_address.reachable()}"
        same_host = settings.public_url or grpc_address.host == web_address.host
        links.web = settings.public_url.rstrip("/") or web_url
        links.grpc = settings.public_grpc or str(
            grpc_address.port if same_host else grpc_address.reachable()
        )

        is_private = grpc_address.loopback and not settings.behind_proxy
        add_reflection(grpc_server, registry.access, for_anyone=is_private)
        stack.push_async_callback(grpc_server.stop, _GRACE_SECONDS)
        await stack.enter_async_context(serving_health(grpc_server, registry))
        await grpc_server.start()
        web_app = allowing(origins, WebApp(calls, registry))
        await stack.enter_async_context(_serving_web(web_app, web_socket, settings))
        await stack.enter_async_context(notifying(store, links, settings.notify_seconds))
        # Streams end first, or both ports would wait on them.
        stack.callback(registry.stop_taking_calls)
        yield Running(str(grpc_address.reachable()), web_url, registry, links)


def _check_certificate(settings: Settings) -> None:
    if settings.tls_cert:
        try:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(settings.tls_cert, settings.tls_key, password="")
        except OSError as error:
            cause = "they are not a PEM pair" if isinstance(error, ssl.SSLError) else error.strerror
            raise invalid("--tls-cert and --tls-key", f"{cause}.") from None


def _bind(address: Address, flag: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    try:
        listener = socket.create_server(address, family=family, backlog=2048)
    except OSError as error:
        cause = _bind_fault(error)
        raise invalid("", f"Cannot listen on {address}: {cause}. Choose with {flag}.") from None
    # Accepted sockets inherit this. Without it each call waits on a delayed acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # And this, which finds a watcher that has vanished from a quiet table.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    return listener


def _bind_fault(error: OSError) -> str:
    # `create_server` wraps the error of the bind, and loses its class and its plain text.
    cause = error.__context__ if isinstance(error.__context__, OSError) else error
    if isinstance(cause, socket.gaierror):
        return "unknown host"
    return _BIND_FAULTS.get(cause.errno or 0) or str(cause.strerror).rstrip(".")


def _add_port(server: grpc.aio.Server, address: Address, settings: Settings) -> int:
    try:
        if settings.tls_cert and settings.tls_key:
            pair = (settings.tls_key.read_bytes(), settings.tls_cert.read_bytes())
            return server.add_secure_port(str(address), grpc.ssl_server_credentials([pair]))
        return server.add_insecure_port(str(address))
    except RuntimeError:
        raise invalid("", f"Cannot listen on {address}. Choose with --listen.") from None


class _WebServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leave signals to whoever stops both ports."""
        yield


@asynccontextmanager
async def _serving_web(
    app: Any, listener: socket.socket, settings: Settings
) -> AsyncIterator[None]:
    config = uvicorn.Config(
        app,
        interface="asgi3",
        lifespan="off",
        ws="websockets-sansio",
        ws_max_size=watch_socket.REQUEST_BYTES,
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=2 * _GRACE_SECONDS,
        ssl_certfile=settings.tls_cert,
        ssl_keyfile=settings.tls_key,
    )
    server = _WebServer(config)
    serving = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        server.should_exit = True
        await asyncio.wait([serving], timeout=_GRACE_SECONDS)
        # Any client left has stopped reading. If uvicorn cancelled it, that would log a traceback.
        for connection in list(server.server_state.connections):
            connection.transport.abort()
        await serving
