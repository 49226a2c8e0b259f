"""A loopback proxy that cuts each connection at a chosen message of the server's."""

import socket
import threading
import time
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

_ENVELOPE_BYTES = 5


class Proxy:
    """Stands before both ports of an invite link; `link` leads through it.

    Each connection takes the next of `budgets`: how many messages get through before the cut.
    A half lets part of one more through. Once the budgets run out, nothing is cut.
    The count starts once the client has sent the bytes `after`.
    """

    def __init__(self, link, budgets, after=b""):
        self._after = after
        self._budgets = iter(budgets)
        self.cuts = 0
        url = urlsplit(link)
        fields = dict(parse_qsl(url.fragment))
        self._servers = [
            self._listen(url.port, _http1_pieces),
            self._listen(int(fields["grpc"].split(":")[-1]), _http2_pieces),
        ]
        web, fields["grpc"] = (server.server_address[1] for server in self._servers)
        self.link = f"http://127.0.0.1:{web}/#{urlencode(fields)}"

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for server in self._servers:
            server.shutdown()
            server.server_close()

    def _listen(self, port, pieces):
        relay = self._relay

        class Handler(BaseRequestHandler):
            def handle(self):
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as upstream:
                    relay(self.request, upstream, pieces)

        server = ThreadingTCPServer(("127.0.0.1", 0), Handler)
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return server

    def _relay(self, client, upstream, pieces):
        for end in (client, upstream):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        heard = bytearray()
        threading.Thread(target=_copy, args=(client, upstream, heard), daemon=True).start()
        budget, stream = None, b""
        for payload, frame in pieces(upstream.makefile("rb")):
            if not payload or self._after not in heard:
                client.sendall(frame(payload))
                continue
            if not stream:
                budget = next(self._budgets, None)
            sent, stream = len(stream), stream + payload
            end = _offset(stream, budget) if budget else None
            if end is None:
                client.sendall(frame(payload))
                continue
            self.cuts += 1
            client.sendall(frame(stream[sent:end]))
            # A client may drop what it has yet to read when it learns of the cut.
            time.sleep(0.01)
            client.shutdown(socket.SHUT_RDWR)
            return


def _copy(source, target, heard):
    with suppress(OSError):
        while data := source.recv(65536):
            heard += data
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_RDWR)


def _offset(stream, messages):
    """Where that many messages end, or None if they have yet to arrive."""
    at = 0
    for _ in range(int(messages)):
        at += _ENVELOPE_BYTES + int.from_bytes(stream[at + 1 : at + _ENVELOPE_BYTES])
    at += _ENVELOPE_BYTES + 1 if messages % 1 else 0
    return at if at <= len(stream) else None


def _http2_pieces(source):
    """Each piece is some bytes of the messages, and a function that frames a part of them."""
    while head := source.read(9):
        content = source.read(int.from_bytes(head[:3]))
        if head[3] == 0:
            yield content, lambda part, head=head: len(part).to_bytes(3) + head[3:] + part
        else:
            yield b"", lambda _, whole=head + content: whole


def _http1_pieces(source):
    while head := b"".join(iter(lambda: source.readline().removeprefix(b"\r\n"), b"")):
        yield b"", lambda _, head=head: head + b"\r\n"
        length = head.lower().partition(b"content-length:")[2]
        chunks = [source.read(int(length.split()[0]))] if length else _chunks(source)
        frame = bytes if length else lambda part: b"%x\r\n%b\r\n" % (len(part), part)
        if b"application/connect+" in head:
            yield from ((chunk, frame) for chunk in chunks)
        else:
            # A lone reply has no envelope. It is lent one, to be counted like any other message.
            reply = b"".join(chunks)
            lent = len(reply).to_bytes(_ENVELOPE_BYTES)
            yield lent + reply, lambda part, frame=frame: frame(part[_ENVELOPE_BYTES:])
        if not length:
            yield b"", lambda _: b"0\r\n\r\n"


def _chunks(source):
    while size := int(source.readline() or b"0", 16):
        yield source.read(size + 2)[:-2]
    source.readline()
