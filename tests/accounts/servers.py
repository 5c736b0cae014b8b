"""A mail server and an OpenID Connect provider on loopback, each speaking its real protocol."""

import base64
import email
import email.policy
import hashlib
import json
import queue
import re
import secrets
import threading
import time
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import StreamRequestHandler, ThreadingTCPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

CLIENT_ID, CLIENT_SECRET = "memsteward", "a-client-secret"


@contextmanager
def _serving(server):
    with server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


class _Smtp(StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                raw = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.received.put(email.message_from_bytes(raw, policy=email.policy.default))
            self.wfile.write(b"221 bye\r\n" if line.upper().startswith(b"QUIT") else b"250 ok\r\n")


class _MailServer(ThreadingTCPServer):
    def link_for(self, address):
        message = self.received.get(timeout=10)
        assert message["To"] == address
        return re.search(r"http\S+", message.get_content())[0]


def mail_server():
    server = _MailServer(("127.0.0.1", 0), _Smtp)
    server.received = queue.Queue()
    return _serving(server)


@cache
def _key():
    return rsa.generate_private_key(65537, 2048)


class _Provider(BaseHTTPRequestHandler):
    """Signs in whoever `server.claims` describes. It insists on the client's secret and on PKCE."""

    def do_GET(self):
        url, issuer = urlsplit(self.path), self.server.issuer
        self.server.requests += 1
        if url.path == "/.well-known/openid-configuration":
            endpoints = {"authorization_endpoint": "authorize", "token_endpoint": "token", "jwks_uri": "keys"}
            found = {"issuer": issuer, **{name: f"{issuer}/{path}" for name, path in endpoints.items()}}
            self.answer(200, found | self.server.discovery)
        elif url.path == "/authorize":
            asked, code = dict(parse_qsl(url.query)), secrets.token_hex()
            self.server.codes[code] = asked
            back = f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"
            self.answer(302, {}, Location=back)
        else:
            self.answer(404, {})

    def do_POST(self):
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        asked = self.server.codes.pop(sent["code"], {})
        proof = base64.urlsafe_b64encode(hashlib.sha256(sent["code_verifier"].encode()).digest())
        if (sent["client_secret"], proof.decode().rstrip("=")) != (
            CLIENT_SECRET,
            asked.get("code_challenge"),
        ):
            self.answer(400, {"error": "invalid_grant"})
            return
        claims = {"iss": self.server.issuer, "aud": CLIENT_ID, "exp": int(time.time()) + 60}
        token = jwt.encode(claims | self.server.claims, _key(), "RS256", headers={"kid": "1"})
        self.answer(200, {"access_token": "unused", "token_type": "Bearer", "id_token": token})

    def answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


def provider_server():
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Provider)
    server.issuer = f"http://127.0.0.1:{server.server_port}"
    server.claims, server.discovery, server.codes, server.requests = {"sub": "ada-1"}, {}, {}, 0
    server.details = {
        "name": "Company login",
        "issuer": server.issuer,
        "client_id": CLIENT_ID,
        "client_secret": CLIENT_SECRET,
    }
    return _serving(server)
