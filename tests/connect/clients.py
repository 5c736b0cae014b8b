"""The SDK's own client, and an app that walks through OAuth one request at a time."""

import base64
import hashlib
import json
import secrets
from contextlib import asynccontextmanager, contextmanager
from urllib.parse import parse_qsl, urlencode, urlsplit

import httpx2
from anyio.from_thread import start_blocking_portal
from django.test import Client as Browser
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.console.forms import fields_of

AUTHORIZE = "/oauth/authorize"
CALLBACK = "https://app.example/callback"


class Session:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def call(self, name, /, **arguments):
        """The SDK checks the result against the tool's output schema."""
        result = self.portal.call(self.client.call_tool, name, arguments)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def fail(self, name, /, **arguments):
        result = self.portal.call(self.client.call_tool, name, arguments)
        assert result.is_error, result.content
        return result.content[0].text

    def texts(self, name="list_memories", /, **arguments):
        return sorted(item["text"] for item in self.call(name, **arguments)["items"])


@contextmanager
def session(server, **options):
    """In a thread of its own, since Playwright may have an event loop in this one."""
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, **options)) as client,
    ):
        yield Session(portal, client)


def headers_of(api):
    return {"Authorization": f"Bearer {api.key}", **({"X-User-Id": api.user_id} if api.user_id else {})}


@asynccontextmanager
async def over_http(url, **options):
    async with (
        httpx2.AsyncClient(trust_env=False, timeout=60, **options) as http,
        streamable_http_client(url, http_client=http) as streams,
    ):
        yield streams


def connected(site, api, **options):
    return session(over_http(f"{site}/mcp", headers=headers_of(api)), **options)


def post(site, key, method="tools/list", params=None, headers=None, **options):
    """One bare request, for what the SDK's client would hide or never send."""
    sent = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
    sent |= ({"Authorization": f"Bearer {key}"} if key else {}) | (headers or {})
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}})
    return httpx2.post(
        f"{site}/mcp", headers=sent, trust_env=False, timeout=60, **{"content": body, **options}
    )


def parameters_of(url):
    return dict(parse_qsl(urlsplit(url).query))


class App:
    """Its tokens are for `site`, which shares the tests' database."""

    def __init__(self, site, **metadata):
        self.site, self.host = site, {"Host": urlsplit(site).netloc}
        self.http = Browser(headers=self.host, enforce_csrf_checks=True)
        defaults = {"client_name": "Notes", "redirect_uris": [CALLBACK], "token_endpoint_auth_method": "none"}
        response = self.http.post("/oauth/register", defaults | metadata, content_type="application/json")
        assert response.status_code == 201, response.content
        self.registered, self.verifier = response.json(), secrets.token_urlsafe(40)

    def ask(self, **changes):
        digest = hashlib.sha256(self.verifier.encode()).digest()
        query = {
            "response_type": "code",
            "client_id": self.registered["client_id"],
            "redirect_uri": CALLBACK,
            "code_challenge": base64.urlsafe_b64encode(digest).decode().rstrip("="),
            "code_challenge_method": "S256",
            "resource": f"{self.site}/mcp",
            "state": "a b&c",
        } | changes
        return f"{AUTHORIZE}?" + urlencode({name: value for name, value in query.items() if value})

    def answer(self, visitor, url=None, **chosen):
        url = url or self.ask()
        form = fields_of(visitor.get(url, headers=self.host), AUTHORIZE) | {"allow": "yes"} | chosen
        form = {name: value for name, value in form.items() if value is not None}
        response = visitor.post(url, form, headers=self.host)
        assert response.status_code == 303, response.content
        return parameters_of(response["Location"])

    def send(self, path, **form):
        own = {
            name: self.registered[name] for name in ("client_id", "client_secret") if name in self.registered
        }
        return self.http.post(path, urlencode(own | form), content_type="application/x-www-form-urlencoded")

    def exchange(self, code, **changes):
        form = {"code": code, "code_verifier": self.verifier, "redirect_uri": CALLBACK} | changes
        return self.send("/oauth/token", **{"grant_type": "authorization_code", **form})

    def refresh(self, tokens):
        return self.send("/oauth/token", grant_type="refresh_token", refresh_token=tokens["refresh_token"])

    def connect(self, visitor, url=None, **chosen):
        response = self.exchange(self.answer(visitor, url, **chosen)["code"])
        assert response.status_code == 200, response.content
        return response.json()

    def tools(self, tokens):
        """Their names, or None if the token is refused."""
        response = post(self.site, tokens["access_token"])
        if response.status_code == 401:
            return None
        return {tool["name"] for tool in response.json()["result"]["tools"]}
