"""Apprise, off the event loop. With a thread for each message, no address holds up another."""

import asyncio
from concurrent.futures import Future
from importlib.util import find_spec
from threading import Thread

from ...engine.refusal import Reason, Refusal, invalid
from .news import News

ADDRESS_CHARACTERS = 4000
NEEDS_THE_EXTRA = (
    "This server cannot send notifications without the notify extra. In Fraylog's folder, run"
    ' `.venv/bin/pip install -e ".[notify]"`, and restart the server.'
)


def can_send() -> bool:
    return find_spec("apprise") is not None


async def checked_service(url: str) -> str:
    """The name of an address's service. No refusal quotes the address."""
    if not can_send():
        raise Refusal("", NEEDS_THE_EXTRA, Reason.ILLEGAL)
    is_one_line = len(url) <= ADDRESS_CHARACTERS and url.isprintable()
    if is_one_line and (name := await asyncio.to_thread(_service_name, url)):
        return name
    raise invalid(
        "url",
        "Apprise cannot use this address. Write one such as discord://WEBHOOK_ID/WEBHOOK_TOKEN,"
        " slack://A/B/C, ntfy://TOPIC or mailtos://USER:PASSWORD@DOMAIN.",
    )


def start_sending(url: str, news: News, link: str) -> "asyncio.Future[str]":
    """Gives the cause of a failure, or nothing. The thread never keeps the process from ending."""
    outcome: Future[str] = Future()
    outcome.set_running_or_notify_cancel()

    def send() -> None:
        try:
            from . import services

            outcome.set_result(services.send(url, news, link))
        except Exception as error:
            # Its message and its traceback may quote the address.
            outcome.set_result(f"Sending failed with {type(error).__name__}.")

    Thread(target=send, name="fraylog-notify", daemon=True).start()
    return asyncio.wrap_future(outcome)


def _service_name(url: str) -> str | None:
    # Loading Apprise is slow, and most servers never need it.
    from . import services

    return services.service_name(url)
