"""Starting and stopping one server: the store, the tables, and both ports in one loop."""

import asyncio
import os
import socket
import ssl
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass

import grpc
import structlog
import uvicorn
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from fraylog_eventlog.opening import open_store

from ..engine.refusal import invalid
from ..live.registry import TableRegistry
from ..rules import broken_rule_sets
from . import grpc_transport
from .calls import HOST_SERVICE, TABLE_SERVICE, Call, calls_of
from .host_service import HostService
from .links import Links
from .settings import Address, Settings
from .table_service import TableService
from .web_transport import WebApp

_GRACE_SECONDS = 2
_HEALTH_SECONDS = 0.25
_SERVICE_NAMES = (TABLE_SERVICE.full_name, HOST_SERVICE.full_name)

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

        await stack.enter_async_context(_serving_grpc(grpc_server, registry))
        await stack.enter_async_context(_serving_web(calls, registry, web_socket, settings))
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
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise invalid("", f"Cannot listen on {address}: {cause}. Choose with {flag}.") from None
    # Accepted sockets inherit this. Without it each call waits on a delayed acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # And this, which finds a watcher that has vanished from a quiet table.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    return listener


def _add_port(server: grpc.aio.Server, address: Address, settings: Settings) -> int:
    try:
        if settings.tls_cert and settings.tls_key:
            pair = (settings.tls_key.read_bytes(), settings.tls_cert.read_bytes())
            return server.add_secure_port(str(address), grpc.ssl_server_credentials([pair]))
        return server.add_insecure_port(str(address))
    except RuntimeError:
        raise invalid("", f"Cannot listen on {address}. Choose with --listen.") from None


@asynccontextmanager
async def _serving_grpc(server: grpc.aio.Server, registry: TableRegistry) -> AsyncIterator[None]:
    servicer = health.aio.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(servicer, server)
    names = (*_SERVICE_NAMES, health.SERVICE_NAME, reflection.SERVICE_NAME)
    reflection.enable_server_reflection(names, server)

    async def report_health() -> None:
        reported, answers = None, health_pb2.HealthCheckResponse
        while True:
            if reported != registry.healthy:
                reported = registry.healthy
                for name in ("", *_SERVICE_NAMES):
                    await servicer.set(name, answers.SERVING if reported else answers.NOT_SERVING)
            await asyncio.sleep(_HEALTH_SECONDS)

    reporter = asyncio.create_task(report_health())
    await server.start()
    try:
        yield
    finally:
        reporter.cancel()
        await servicer.enter_graceful_shutdown()
        await server.stop(_GRACE_SECONDS)


class _WebServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leave signals to whoever stops both ports."""
        yield


@asynccontextmanager
async def _serving_web(
    calls: Sequence[Call], registry: TableRegistry, listener: socket.socket, settings: Settings
) -> AsyncIterator[None]:
    config = uvicorn.Config(
        WebApp(calls, registry),
        interface="asgi3",
        lifespan="off",
        ws="none",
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
