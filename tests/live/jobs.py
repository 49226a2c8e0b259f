"""Jobs for a worker process, which must be able to import them."""

import os

from fraylog_server.engine.refusal import invalid


def write_pid(records, out):
    out.write(f"{len(records)} {os.getpid()}".encode())


def refuse(records, out):
    raise invalid("", "Not this one.")


def crash(records, out):
    os._exit(3)
