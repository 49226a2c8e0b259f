"""Stand-ins on loopback for the services that notifications go to."""

import json
import socketserver
import threading
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.wire import eventually


class _Serving:
    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def address(self):
        return f"127.0.0.1:{self.server_address[1]}"


class Inbox(_Serving, ThreadingHTTPServer):
    """Keeps each JSON post that it accepts. It answers `status`, and only while `awake` is set."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Post)
        self.posts, self.attempts, self.status, self.awake = [], 0, 200, threading.Event()
        self.awake.set()

    def url(self, path="hook"):
        return f"json://{self.address}/{path}"

    def messages(self, path="hook"):
        return [post["message"] for where, post in self.posts if where == f"/{path}"]

    def until(self, words, path="hook"):
        """The first message with those words."""
        return eventually(lambda: next((m for m in self.messages(path) if words in m), None))

    def handle_error(self, *_):
        """A sender may have given up."""


class _Post(BaseHTTPRequestHandler):
    def do_POST(self):
        inbox = self.server
        post = json.loads(self.rfile.read(int(self.headers["content-length"])))
        inbox.attempts += 1
        inbox.awake.wait()
        if (status := inbox.status) == 200:
            inbox.posts.append((self.path, post))
        self.send_response(status)
        self.end_headers()
        self.wfile.write(b"ok")

    def log_message(self, *_):
        pass


class Mailbox(_Serving, socketserver.TCPServer):
    """Just enough SMTP to take a message."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Smtp)
        self.mails = []


class _Smtp(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                data = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.mails.append(message_from_bytes(data, policy=policy.default))
            self.wfile.write(b"250 ok\r\n")
