"""Writes all the vectors but the invites: python -m tests.conformance.make_vectors"""

import json
from pathlib import Path

from tests.conformance import chapter_vectors, logs, secret_vectors
from tests.conformance.logs import anchor, body, head, records, roll, vector, with_dice

FOLDER = Path(__file__).parent / "vectors"

FIRST, SECOND = logs.chain("first", 3), logs.chain("second", 3)
OPEN = body("open", anchor=anchor(FIRST))
ROLL = roll(FIRST, 2)
NOTE = body("note", {"event": "noted", "on": 0, "text": "hm"})
FORK = body("fork", anchor=anchor(SECOND))
LOSS = body("fork", {"event": "history-lost", "last": 5}, anchor=anchor(SECOND))
USED_UP = (OPEN, ROLL, roll(FIRST, 1), roll(FIRST, 0, anchor=anchor(SECOND)))
DIE = ROLL["dice"][0]
OTHER_DIE = {**DIE, "face": DIE["face"] % 6 + 1}
HONEST = records(OPEN, ROLL, NOTE, roll(FIRST, 1))
REWRITTEN = records(OPEN, NOTE, NOTE, NOTE)


def dice_vectors():
    for name, link, sides in [
        ("three six-sided dice", bytes(32), [6, 6, 6]),
        ("mixed dice share one counter", bytes(range(32)), [20, 6, 100, 4, 1, 8]),
        ("a rejected word uses up its count", bytes(range(32)), [3_000_000_000] * 4 + [6]),
        ("a counter past one byte", FIRST[0], [2] * 258),
    ]:
        request = {"op": "faces", "link": link.hex(), "sides": sides}
        yield {"name": name, "request": request, "answer": {"ok": logs.faces(link, sides)}}


def honest_vectors():
    entered = {"sides": 6, "face": 4, "source": "entered"}
    reused = {**DIE, "source": "reused", "of": (1, 0)}
    newer = body("cast", {"event": "hexed", "faces": "many", "by": {1: 2, (0, 1): None}}, mood=[])
    for name, bodies in {
        "rolls, with a note between": (OPEN, ROLL, NOTE, roll(FIRST, 1)),
        "record 0 rolls on its own anchor": (roll(FIRST, 2, anchor=anchor(FIRST)), roll(FIRST, 1)),
        "a used-up chain is followed by another": (*USED_UP, roll(SECOND, 2)),
        "a fork starts another chain": (OPEN, ROLL, FORK, roll(SECOND, 2)),
        "a failed action uses up a link": (
            OPEN,
            body("attack", {"event": "failed"}, link=FIRST[2], links_left=2),
            roll(FIRST, 1),
        ),
        "entered dice need no link": (OPEN, with_dice(entered)),
        "other dice take no word of the link": (
            OPEN,
            with_dice(entered, DIE, link=FIRST[2], links_left=2),
        ),
        "a reused die": (OPEN, ROLL, with_dice(reused)),
        "events and fields from a newer server": (OPEN, newer, ROLL),
        "a key that JavaScript reserves": (OPEN, body("add", {"event": "a", "__proto__": {}})),
        "the rolls inside a rewind are not its own": (
            OPEN,
            body("rewind", {"event": "rewound", "fight": {"events": ROLL["events"]}}),
        ),
    }.items():
        yield vector(name, records(*bodies))
    yield vector("a start in mid-log", HONEST[1:])
    yield vector("a die reused from before the start", records(OPEN, ROLL, with_dice(reused))[2:])
    yield vector("a remembered head that is there", HONEST, expect=head(HONEST[1]))
    forked = records(OPEN, FORK)
    yield vector("a fork from before joining", forked, expect=head(forked[1]))
    lost = records(OPEN, LOSS, roll(SECOND, 2))
    yield vector("a loss of history from before joining", lost, expect=head(lost[1]))
    shown = [die["face"] for die in ROLL["dice"]]
    yield vector("faces shown as they fell", [HONEST[0], {**HONEST[1], "shown": shown}])


def dice_lies():
    link = {"link": FIRST[2], "links_left": 2}
    for name, bodies in {
        "a changed die": (OPEN, with_dice(OTHER_DIE, **link)),
        "a roll that ignores its dice": (OPEN, {**with_dice(OTHER_DIE, **link), "dice": [DIE]}),
        "a roll with no dice": (OPEN, body("attack", *ROLL["events"])),
        "dice with no link": (OPEN, with_dice(DIE)),
        "a link from another chain": (OPEN, roll(SECOND, 2)),
        "a link thrown away in silence": (OPEN, body("attack", **link)),
        "a link skipped": (OPEN, roll(FIRST, 1)),
        "a link used twice": (OPEN, ROLL, ROLL),
        "a wrong count of links": (OPEN, roll(FIRST, 2, links_left=0)),
        "no anchor in record 0": (body("open"),),
        "an anchor before the chain is used up": (OPEN, roll(FIRST, 2, anchor=anchor(SECOND))),
        "an anchor with no link or fork": (OPEN, body("note", anchor=anchor(SECOND))),
        "the old chain after a fork": (OPEN, FORK, ROLL),
        "a face that the die lacks": (
            OPEN,
            with_dice({"sides": 6, "face": 7, "source": "entered"}),
        ),
        "a die with no sides": (OPEN, with_dice({"sides": 0, "face": 0}, **link)),
        "an invented die": (OPEN, with_dice({**DIE, "source": "invented"})),
        "a reused die that names none": (OPEN, ROLL, with_dice({**DIE, "source": "reused"})),
        "a reused die from its own record": (
            OPEN,
            with_dice({**DIE, "source": "reused", "of": (1, 0)}),
        ),
        "a reused die that has changed": (
            OPEN,
            ROLL,
            with_dice({**OTHER_DIE, "source": "reused", "of": (1, 0)}),
        ),
        "a reused die past its record's last": (
            OPEN,
            ROLL,
            with_dice({**DIE, "source": "reused", "of": (1, 3)}),
        ),
    }.items():
        yield vector(name, records(*bodies), "dice")
    yield vector("a false link after a start in mid-log", records(OPEN, ROLL, ROLL)[1:], "dice")
    yield vector("a fork after joining", records(OPEN, FORK), "dice", expect=head(HONEST[0]))
    lost = records(OPEN, LOSS)
    yield vector("a loss of history after joining", lost, "history", expect=head(lost[0]))
    yield vector("other faces shown", [HONEST[0], {**HONEST[1], "shown": [7, 7, 7]}], "dice")


def broken_logs():
    first, second, third = HONEST[:3]
    yield vector("a changed body", [first, {**second, "body": REWRITTEN[1]["body"]}], "chain")
    yield vector("a gap", [first, third], "chain")
    yield vector("a repeat", [first, second, second], "chain")
    yield vector("a record before record 0", [{**second, "seq": 0}], "chain")
    yield vector("a body with another number", records(OPEN, {**NOTE, "seq": 5}), "chain")
    yield vector("another past", [first, second, REWRITTEN[2]], "history")
    yield vector("a remembered head that is not there", REWRITTEN, "history", expect=head(third))
    yield vector("a start after a false head", REWRITTEN[3:], "history", expect=head(third))
    for name, bodies in {
        "a body that is not msgpack": (OPEN, b"\xc1"),
        "a body that is not a map": (OPEN, b"\x01"),
        "a body cut short": (OPEN, bytes.fromhex(second["body"])[:-1]),
        "a face that is text": (OPEN, with_dice({"sides": 6, "face": "six"})),
        "a link with no count": (OPEN, body("attack", link=FIRST[2])),
        "a newer dice algorithm": (body("open", anchor={**anchor(FIRST), "algorithm": "new"}),),
    }.items():
        yield vector(name, records(*bodies), "unreadable")


def files():
    """Each file's text, with one vector a line."""
    groups = {"dice": dice_vectors(), "records": [*honest_vectors(), *dice_lies(), *broken_logs()]}
    groups["secrets"] = secret_vectors.all_vectors()
    groups["chapters"] = chapter_vectors.all_vectors()
    return {
        FOLDER / f"{name}.json": "[\n" + ",\n".join(map(json.dumps, vectors)) + "\n]\n"
        for name, vectors in groups.items()
    }


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text)
