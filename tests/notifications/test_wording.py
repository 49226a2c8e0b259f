"""What Apprise really sends to each service, caught by stand-ins."""

import re

import pytest
from apprise.plugins.discord import NotifyDiscord
from apprise.plugins.slack import NotifySlack

from fraylog_server.api.links import Links
from fraylog_server.api.notifications.news import News
from fraylog_server.api.notifications.services import send
from tests.support.inbox import Mailbox

NAME = (
    "@everyone @here <@123> <@&4> <!channel> <#5> **b** _i_ ~~s~~ `c` ||x|| <b>t</b>"
    " [a](http://x.example) :smile:"
)
NEWS = News(NAME, [f"# {NAME}\r\nBcc: x", f"> {NAME} hits."], False, (), [f"Waiting for {NAME}."])
LINK = Links("http://127.0.0.1:1").to_table("0123456789abcdef", "@here_*.")
PINGS = re.compile(r"@(everyone|here|&?\d)|<[@!#]")
MARKUP = re.compile(r"[*_~`|]|\]\(|<b>|://x|:smile|^[#>]", re.MULTILINE)
DISCORD = f"discord://{'1' * 18}/{'t' * 64}"
SLACK = "slack://T1JJ3T3L2/A1BRTD4JD/TIiajkdnlazkcOXrIdevi7FQ"


@pytest.fixture(autouse=True)
def chats_are_local(inbox, monkeypatch):
    monkeypatch.setattr(NotifyDiscord, "notify_url", f"http://{inbox.address}")
    monkeypatch.setattr(NotifySlack, "webhook_url", f"http://{inbox.address}")


def texts(value):
    if isinstance(value, dict):
        value = [each for key, each in value.items() if key not in ("color", "type")]
    if isinstance(value, list):
        return "\n".join(map(texts, value))
    return value if isinstance(value, str) else ""


@pytest.mark.parametrize(
    "url",
    [
        DISCORD,
        f"{DISCORD}?format=markdown",
        SLACK,
        f"{SLACK}?format=markdown",
        f"{SLACK}?blocks=yes",
    ],
)
def test_a_chat_gets_no_mention_and_no_markup(inbox, url):
    assert send(url, NEWS, LINK) == ""
    ((_, post),) = inbox.posts
    sent = texts(post)
    assert sent.count("everyone") == 4
    assert not PINGS.search(sent), sent
    assert not MARKUP.search(sent), sent
    assert "allow_mentions" not in post
    assert LINK in sent.replace("&amp;", "&")


def test_ntfy_gets_plain_text(inbox):
    assert send(f"ntfy://{inbox.address}/topic?mode=private", NEWS, LINK) == ""
    ((_, post),) = inbox.posts
    assert "**b** _i_" in post["message"]
    assert post["message"].endswith(f"\n{LINK}")
    assert not PINGS.search(texts(post))


@pytest.mark.parametrize("option", ["", "&format=html"])
def test_an_email_holds_no_tag_or_header_of_a_users(option):
    with Mailbox() as mailbox:
        url = f"mailto://{mailbox.address}?from=a@x.example&to=b@x.example&mode=insecure{option}"
        assert send(url, NEWS._replace(title="Hi\r\nBcc: c@x.example"), LINK) == ""
    (mail,) = mailbox.mails
    assert (mail["bcc"], mail["to"]) == (None, "b@x.example")
    body = mail.get_body()
    assert body.get_content_subtype() == ("html" if option else "plain")
    assert ("&lt;b&gt;t" if option else "<b>t</b>") in body.get_content()


@pytest.mark.parametrize("words", ["Ada hits", "Ада бьёт"])
def test_a_long_story_keeps_its_end_and_is_one_message(inbox, words):
    news = NEWS._replace(story=[f"{words} {n}." for n in range(400)] + ["x" * 5000])
    for url in (DISCORD, f"ntfy://{inbox.address}/topic?mode=private"):
        assert send(url, news, LINK) == ""
    (_, discord), (_, ntfy) = inbox.posts
    assert 1000 < len(discord["content"]) <= 2000
    assert len(ntfy["message"].encode()) <= 4096
    for text in (discord["content"], ntfy["message"]):
        assert "Earlier lines are left out" in text
        assert f"{words} 399." in text
        assert text.endswith(LINK)
