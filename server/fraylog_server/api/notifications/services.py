"""The one place that uses Apprise. Its functions block, and none lets out any part of an address.

Needs the `notify` extra.
"""

import logging
import re
import warnings

from apprise import Apprise, AppriseAsset, NotifyBase, NotifyFormat
from apprise.conversion import text_to_markdown

from .news import News
from .wording import Style, message

# Apprise, and what its services are built on. Each may log a whole address, token and all.
_LIBRARIES = (
    *("apprise", "requests", "urllib3", "requests_oauthlib", "oauthlib"),
    *("gntp", "paho", "pika", "slixmpp", "smpplib"),
)
_SHOW_TEXT_AS_IT_IS = {"NotifyEmail", "NotifyNtfy", "NotifyJSON", "NotifyXML", "NotifyForm"}
_STATUS = re.compile(r"error=([1-5]\d\d)\d*\.?$")
_UNREACHED = re.compile(r"connection error|socket", re.IGNORECASE)

# With no timeout of its own, Apprise sends on the caller's thread, and not in a shared pool that
# hanging addresses would fill.
_ASSET = AppriseAsset(
    app_id="Fraylog",
    app_desc="Fraylog",
    image_url_mask="",
    image_url_logo="",
    async_mode=False,
    service_timeout=0,
)

for _library in _LIBRARIES:
    logging.getLogger(_library).propagate = False
    logging.getLogger(_library).addHandler(logging.NullHandler())
    warnings.filterwarnings("ignore", module=rf"{_library}\b")


def service_name(url: str) -> str | None:
    """Such as "Discord", or None if Apprise cannot use the address. Nothing is sent."""
    service = _service(url)
    return None if service is None else str(service.service_name)


def send(url: str, news: News, link: str) -> str:
    """Why it failed, in words of our own, or nothing if it was sent."""
    if (service := _service(url)) is None:
        return "This server's Apprise cannot use the address."
    style = Style(service.body_maxlen, type(service).__name__ not in _SHOW_TEXT_AS_IT_IS)
    body_format = NotifyFormat.TEXT
    if service.resolve_format(body_format) == NotifyFormat.MARKDOWN:
        # Apprise would escape the link as well, and break it.
        body_format, link = NotifyFormat.MARKDOWN, f"<{link}>"
        style = style._replace(escape=text_to_markdown)
    title, body = message(news, link, style)
    with Apprise(service, asset=_ASSET).notify(body, title, body_format=body_format) as result:
        return "" if result else _cause([entry.message for entry in result.logs()])


def _service(url: str) -> NotifyBase | None:
    try:
        return Apprise.instantiate(url, asset=_ASSET)
    except Exception:
        # Some faults in an address get past Apprise, and their messages quote it.
        return None


def _cause(complaints: list[str]) -> str:
    for complaint in complaints:
        if status := _STATUS.search(complaint):
            return f"The service answered with status {status[1]}."
        if _UNREACHED.search(complaint):
            return "The connection failed, or the service did not answer."
    return "The service did not take the message."
