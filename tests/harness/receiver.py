"""A loopback server that stands in for a system downstream."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append((self.path, dict(self.headers), body))
        self.server.answer(self)

    def log_message(self, *_):
        pass


class Receiver(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests, self.status = [], 204
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A sender that hangs up is part of the tests."""

    def answer(self, request):
        request.send_response(self.status)
        request.send_header("Location", "/elsewhere")
        request.end_headers()

    def messages(self, secret):
        """As the standard's own library reads them. It raises on a bad signature."""
        return [Webhook(secret).verify(body, headers) for _, headers, body in self.requests]
