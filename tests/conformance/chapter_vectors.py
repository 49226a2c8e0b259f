"""The vectors of logs with chapters. `make_vectors` writes them."""

from tests.conformance import logs
from tests.conformance.logs import anchor, records, vector
from tests.conformance.secret_logs import SALT, salted, sealed
from tests.conformance.secret_vectors import (
    HIDES,
    OPEN,
    PLAIN_OPEN,
    SECRET,
    SECRET_2,
    public_roll,
    secret_roll,
)

PLAIN_NOTE = logs.body("note", {"event": "noted", "on": 0, "text": "hm"})
STARTS = {"salt": SALT, "secret_anchor": anchor(SECRET)}


def began(seq, **fields):
    chapter = {"number": 2, "title": "Crypt 7", "about": "Dark", "first": seq}
    event = {"event": "chapter-began", "chapter": chapter, "board": {}}
    return logs.body("next-fight", event, **fields)


def with_roll(body, roll):
    return {**roll, **body, "events": (*body["events"], *roll["events"])}


def chapter(seq, **changes):
    return {"number": 2, "title": "Crypt 7", "about": "Dark", "first_seq": seq, **changes}


def shown(record, kind, text, **told):
    """A whole record with one line, as it is sent."""
    line = {"kind": kind, "text": text}
    command = {"chapter-began": "next-fight", "rewound": "rewind"}.get(kind, "attack")
    heading = {"seat": "red", "origin": "person", "kind": command}
    return {**record, "told": {**heading, "lines": [line], **told}}


TURNING = records(PLAIN_OPEN, began(1, **STARTS), secret_roll(2), public_roll(2))
AS_SENT = [TURNING[0], sealed(TURNING[1], chapter=chapter(1)), *map(sealed, TURNING[2:])]


def chain_vectors():
    rolling = with_roll(began(1, **STARTS), secret_roll(2))
    used_up = with_roll(began(3, secret_anchor=anchor(SECRET_2)), secret_roll(0))
    swapped = records(OPEN, secret_roll(2), secret_roll(1), used_up, secret_roll(2, SECRET_2))
    for name, made in {
        "a chapter starts the secret chain": TURNING,
        "a chapter rolls on its own secret anchor": records(PLAIN_OPEN, rolling, secret_roll(1)),
        "a start at that chapter": TURNING[1:],
        "a chapter that hides nothing": records(PLAIN_OPEN, began(1), PLAIN_NOTE),
        "a chapter uses up the secret chain": swapped,
        "a start at a chapter that uses up the secret chain": swapped[3:],
    }.items():
        yield vector(name, made)
    yield vector("it starts after the table hid nothing", TURNING, table={"title": "Open"})

    again = began(3, salt=SALT, secret_anchor=anchor(SECRET_2))
    skipping = records(PLAIN_OPEN, began(1, **STARTS), secret_roll(1))
    for name, made in {
        "a link skipped after the chapter": skipping,
        "a link skipped after a start at the chapter": skipping[1:],
        "a secret chain that no chapter starts": records(PLAIN_OPEN, logs.body("roll", **STARTS)),
        "a secret chain with no salt": records(PLAIN_OPEN, began(1, secret_anchor=anchor(SECRET))),
        "a secret link with no anchor": records(PLAIN_OPEN, with_roll(began(1), secret_roll(2))),
        "a second start": records(PLAIN_OPEN, began(1, **STARTS), salted("note"), again),
        "a second start after a plain record": records(OPEN, salted("note"), PLAIN_NOTE, again),
    }.items():
        yield vector(name, made, "dice")
    yield vector("a start that the table denies", TURNING[:2], "dice", table={"head_seq": 1})


def sealing_vectors():
    now = {**HIDES, "revealed_to": 0}
    yield vector("sealed from a chapter on", AS_SENT, table=now)
    yield vector("sealed from a chapter after joining", AS_SENT, table={"title": "Open"})
    yield vector("a sealed start at the chapter", AS_SENT[1:], table=now)
    yield vector("the chapter as it was shown", TURNING, earlier=AS_SENT)
    for name, made, table in [
        ("sealed with no chapter", [TURNING[0], sealed(TURNING[1])], now),
        ("sealed at a rewind", [TURNING[0], sealed(TURNING[1], chapter=chapter(0))], now),
        ("a sealed chapter that the table denies", AS_SENT[:2], {"head_seq": 1}),
    ]:
        yield vector(name, made, "unreadable", table=table)
    for name, bodies in {
        "a sealed chapter that hides nothing": (PLAIN_OPEN, began(1)),
        "a sealed chapter that is none": (PLAIN_OPEN, salted("note")),
    }.items():
        made = records(*bodies)
        earlier = [made[0], sealed(made[1], chapter=chapter(1))]
        yield vector(name, made, "unreadable", earlier=earlier)
    renamed = [TURNING[0], sealed(TURNING[1], chapter=chapter(1, title="Inn"))]
    yield vector("a sealed chapter with another title", TURNING[:2], "story", earlier=renamed)


def story_vectors():
    won = logs.body("attack", {"event": "won", "winner": "red"})
    rewind = logs.body("rewind", {"event": "rewound", "to": 0})
    _, begins, wins, rewinds = records(PLAIN_OPEN, began(1), won, rewind)

    def beginning(text='Chapter 2 begins: "Crypt 7".', **told):
        true = {"chapter": chapter(1), "view": {"chapter": chapter(1)}}
        return shown(begins, "chapter-began", text, **true | told)

    def going_back(first_seq):
        return shown(rewinds, "rewound", "Back.", rewound_to=0, chapter=chapter(first_seq))

    yield vector("a chapter as it is", [beginning()])
    yield vector("a win as it is", [shown(wins, "won", "The red side wins.")])
    yield vector("a rewind into another chapter", [going_back(0)])
    for name, record in {
        "a chapter that is not shown": beginning(chapter=None),
        "a chapter shown with another number": beginning(chapter=chapter(1, number=3)),
        "a chapter shown with another description": beginning(chapter=chapter(1, about="Lit")),
        "a view of another chapter": beginning(view={"chapter": chapter(1, title="Inn")}),
        "a chapter told with another title": beginning('Chapter 2 begins: "Inn".'),
        "a chapter told with another number": beginning('Chapter 3 begins: "Crypt 7".'),
        "a chapter that is not told": beginning(lines=[]),
        "a chapter that is invented": shown(wins, "won", "red", chapter=chapter(2)),
        "a change of chapter with no rewind": shown(wins, "won", "red", chapter=chapter(0)),
        "a rewind into a chapter that began later": going_back(1),
        "a win told as another's": shown(wins, "won", "The blue side wins."),
        "a win that is not told": shown(wins, "moved", "The red side wins."),
    }.items():
        yield vector(name, [record], "story")


def all_vectors():
    return [*chain_vectors(), *sealing_vectors(), *story_vectors()]
