"""How much the server's memory grows when it is sent 60 MB, compressed or not."""

import grpc

from fraylog_client.links import Link
from tests.support.large_requests import HEALTH, large, large_gzip, over_grpc, over_the_web

from . import fraylog_side
from .report import show

_RULE_SETS = "/fraylog.v1.HostService/ListRuleSets"
_SUBMIT = "/fraylog.v1.TableService/Submit"
_GZIP = grpc.Compression.Gzip


def growth(folder, size):
    """Each kind has a server of its own, since a peak never falls."""
    zipped = {"content-type": "application/proto", "content-encoding": "gzip"}
    kinds = {
        "gzip_to_health": lambda ours, _: _grpc(ours, HEALTH, "", _GZIP),
        "plain_to_health": lambda ours, _: _grpc(ours, HEALTH, "", None),
        "gzip_to_the_web": lambda ours, _: over_the_web(ours, _RULE_SETS, large_gzip(), zipped),
        "gzip_from_a_seat": lambda ours, token: _grpc(ours, _SUBMIT, token, _GZIP),
        "plain_from_a_seat": lambda ours, token: _grpc(ours, _SUBMIT, token, None),
    }
    rows = {name: _growth(folder / name, send, size.rounds) for name, send in kinds.items()}
    shown = show("Growth of the server's peak memory, for requests of 60 MB", rows)
    return {"gzip_growth_mb": shown["gzip_to_health"]["growth_mb"], "large_requests": shown}


def _growth(folder, send, times):
    with fraylog_side.server(folder) as ours:
        token = Link.parse(ours.open_table("duel")["red"]).token
        before = ours.peak_megabytes()
        for _ in range(times):
            send(ours, token)
        return {"growth_mb": ours.peak_megabytes() - before}


def _grpc(ours, path, token, compression):
    with grpc.insecure_channel(ours.grpc) as channel:
        over_grpc(channel, path, large(), token, compression)
