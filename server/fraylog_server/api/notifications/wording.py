"""A message's text: short enough for its service, and with no mention or markup left in it."""

import json
import re
from collections.abc import Callable
from typing import NamedTuple

from .news import News

_CUT = "(Earlier lines are left out. The link has the whole story.)"
_TITLE_CHARACTERS = 100
_LINE_CHARACTERS = 400
# Counted as JSON writes it, since ntfy turns a longer message into a file.
_MOST_BYTES = 3000

_UNSEEN_SPACE = "\N{ZERO WIDTH SPACE}"
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")
_MENTION = re.compile(r"@|<(?=[@!#])")
# A tag, an address or an emoji's name, a labelled link, and a heading, a quote or a list.
_OPENS_MARKUP = re.compile(r"@|[<:](?=[^\s\d])|\](?=\()|(?<=www)\.|^(?=[#>+-]|\d+[.)])")
# Slack has no way to escape these, and each other chat has its own.
_LOOKALIKES = str.maketrans(
    {
        "*": "\N{ASTERISK OPERATOR}",
        "_": "\N{MODIFIER LETTER LOW MACRON}",
        "~": "\N{TILDE OPERATOR}",
        "`": "\N{MODIFIER LETTER GRAVE ACCENT}",
        "|": "\N{DIVIDES}",
        "\\": "\N{SET MINUS}",
    }
)


class Message(NamedTuple):
    title: str
    body: str


class Style(NamedTuple):
    """What a service makes of text. `characters` are for the title and the body together."""

    characters: int
    reads_markup: bool
    escape: Callable[[str], str] = str


def message(news: News, link: str, style: Style) -> Message:
    """As much of the end of the story as fits, before the standing and the link."""
    title = f"Fraylog: {_inert(news.title, _TITLE_CHARACTERS, style)}"
    story, standing = (
        [style.escape(_inert(line, _LINE_CHARACTERS, style)) for line in lines]
        for lines in (news.story, news.standing)
    )
    ending = "\n".join([*standing, link])
    for first in range(len(story)):
        cut = [style.escape(_CUT)] if first or news.is_cut else []
        body = "\n".join([*cut, *story[first:], "", ending])
        if len(title) + len(body) < style.characters and len(json.dumps(body)) <= _MOST_BYTES:
            return Message(title, body)
    return Message(title, ending)


def _inert(text: str, characters: int, style: Style) -> str:
    text = _UNPRINTABLE.sub(" ", text).strip()
    if len(text) > characters:
        text = f"{text[: characters - 3]}..."
    if style.reads_markup:
        return _OPENS_MARKUP.sub(rf"\g<0>{_UNSEEN_SPACE}", text).translate(_LOOKALIKES)
    # Even a plain webhook is often passed on to a chat.
    return _MENTION.sub(rf"\g<0>{_UNSEEN_SPACE}", text)
