"""boardgame.io's side of the load: its own server, lobby, credentials and stores."""

import json
import subprocess
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import NamedTuple

from .load import run_load
from .tools import NODE_ENV, PEERS

_GAME = "melee"
_FIGURES = 12


class Running(NamedTuple):
    address: str
    pid: int


@contextmanager
def server(folder=None):
    """With a folder it saves to FlatFile, and without one it saves nothing."""
    command = ["node", PEERS / "server.js", *([folder] if folder else [])]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=NODE_ENV) as process:
        try:
            yield Running(f"127.0.0.1:{int(process.stdout.readline())}", process.pid)
        finally:
            process.kill()


def load(running, size, **options):
    with closing(HTTPConnection(running.address)) as lobby:
        plans = [_match(lobby, running.address, size.commands) for _ in range(size.tables)]
    return run_load("socket.io", plans, [running.pid], **options)


def reducer_moves_per_second(moves):
    return float(subprocess.check_output(["node", PEERS / "reducer.js", str(moves)], env=NODE_ENV))


def _match(lobby, address, moves):
    """Two players who take turns, and two spectators."""
    match = _post(lobby, "create", numPlayers=2)["matchID"]
    joined = [_post(lobby, f"{match}/join", playerName=name) for name in ("red", "blue")]
    players = [(each["playerID"], each["playerCredentials"]) for each in joined]
    connect = f"40/{_GAME},".encode()
    return {
        "seats": [
            {"address": address, "hello": [connect, _event("sync", match, *client)]}
            for client in (*players, (None, None), (None, None))
        ],
        "commands": [
            {"seat": number % 2, "data": _move(match, number, *players[number % 2])}
            for number in range(moves)
        ],
    }


def _move(match, number, player, credentials):
    args = [number % _FIGURES, (number + 1) % _FIGURES]
    payload = {"type": "attack", "args": args, "playerID": player, "credentials": credentials}
    return _event("update", {"type": "MAKE_MOVE", "payload": payload}, number, match, player)


def _event(*arguments):
    return f"42/{_GAME},{json.dumps(arguments, separators=(',', ':'))}".encode()


def _post(lobby, path, **fields):
    headers = {"Content-Type": "application/json"}
    lobby.request("POST", f"/games/{_GAME}/{path}", json.dumps(fields).encode(), headers)
    return json.load(lobby.getresponse())
