"""Small fights between Ada, who is red and starts, and Bram."""

from fraylog_server.engine.referee.decisions import offers
from fraylog_server.engine.referee.preview import preview
from fraylog_server.engine.values import Command
from fraylog_server.kit.fights import decisions
from tests.support.fights import open_fight


def scenario(ada=(), bram=(), others=(), **keys):
    figures = [
        {"id": "ada", "side": "red", "at": [5, 5], **dict(ada)},
        {"id": "bram", "side": "blue", "at": [6, 5], **dict(bram)},
        *others,
    ]
    return {"rules": "llcf", "options": {"initiative": "fixed"}, "figure": figures, **keys}


def scene(*args, seed=1, **keys):
    return open_fight(scenario(*args, **keys), seed)


def look(fight, kind, /, **args):
    """Preview a command for the first open decision."""
    return preview(fight.rules, fight.table, "gm", decisions(fight)[0].id, Command(kind, args))


def labels(fight):
    return [offer.label for offer in offers(fight.rules, fight.table, decisions(fight)[0])]
