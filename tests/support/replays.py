"""Replays of fights played in memory, and the same with each view written out."""

from fraylog.v1.record_pb2 import Explanation
from fraylog_server.api.replays.reading import StoredViews
from fraylog_server.history.log import next_logged
from fraylog_server.kit.fights import answer, decisions
from tests.support.fights import open_fight


def logged_records(fight):
    found = []
    for step in fight.steps:
        found.append(next_logged(found[-1] if found else None, step.body, step.table))
    return found


def whole_records(replay):
    """Its records as the first release stored them, each with its whole view."""
    views = StoredViews(replay)
    for seq, record in enumerate(replay.records):
        whole = Explanation()
        whole.CopyFrom(record)
        whole.update.view.CopyFrom(views.whole(seq))
        yield whole


def write_views_out(replay):
    whole = list(whole_records(replay))
    for name in ("records", "views", "lists", "parts"):
        replay.ClearField(name)
    replay.records.extend(whole)


def two_ranks(rules, figures):
    """A fight in which the sides are too far apart to meet."""
    own = {"st": 12, "dx": 12, "facing": "n"} if rules == "tft" else {}
    placed = [
        {"id": f"{side}-{n:03}", "side": side, "at": [x, n - 60 * (rules == "tft")], **own}
        for side, x in (("red", 0), ("blue", 20))
        for n in range(figures // 2)
    ]
    ground = {"radius": 100} if rules == "tft" else {"width": 21, "height": 125}
    options = {"initiative": "fixed"} | ({"ties": "listed"} if rules == "tft" else {})
    return open_fight({"rules": rules, "options": options, "map": ground, "figure": placed})


def give_defaults(fight, count):
    for _ in range(count):
        waiting = decisions(fight)
        middle = waiting[len(waiting) // 2]
        answer(fight, middle, middle.default)
