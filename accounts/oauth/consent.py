"""An app's request for access, and the two answers to it."""

import re
from dataclasses import dataclass
from urllib.parse import urlencode

from django.http import QueryDict
from oauth2_provider.models import Application
from oauth2_provider.oauth2_backends import get_oauthlib_core
from oauthlib.common import add_params_to_uri

from accounts.callers import Caller
from accounts.models import User
from accounts.oauth.clients import destination_of, may_return_to
from accounts.oauth.connections import READ, WRITE, connect
from accounts.principals import changing
from tenancy.errors import Invalid

MCP_PATH = "/mcp"

_S256 = re.compile(r"[A-Za-z0-9_-]{43}")


@dataclass(frozen=True, slots=True)
class Ask:
    """It comes from a known app and names one of that app's addresses, so it can be answered."""

    application: Application
    redirect_uri: str
    query: QueryDict
    issuer: str

    @property
    def destination(self) -> str:
        return destination_of(self.redirect_uri)

    @property
    def to_write(self) -> bool:
        """Scopes that mean nothing here, such as `openid`, are passed over."""
        asked = self.query.get("scope", "").split()
        return WRITE in asked or READ not in asked

    @property
    def resources(self) -> list[str]:
        """The ways in which clients spell this server's address."""
        return [self.issuer + path for path in (MCP_PATH, f"{MCP_PATH}/", "", "/")]

    @property
    def fault(self) -> Invalid | None:
        if any(len(values) > 1 for name, values in self.query.lists() if name != "resource"):
            return Invalid("A parameter is repeated.", code="invalid_request")
        if self.query.get("response_type") != "code":
            return Invalid("response_type must be code.", code="unsupported_response_type")
        challenge, method = self.query.get("code_challenge", ""), self.query.get("code_challenge_method")
        if method != "S256" or not _S256.fullmatch(challenge):
            return Invalid("PKCE is required, with the method S256.", code="invalid_request")
        if not set(self.query.getlist("resource")) <= set(self.resources):
            return Invalid(f"The only resource here is {self.resources[0]}.", code="invalid_target")
        return None

    def answer(self, url: str = "", **parameters: str) -> str:
        """`iss` lets an app that uses several servers tell which one answered (RFC 9207)."""
        state = {"state": str(self.query["state"])} if self.query.get("state") else {}
        pairs = parameters | state | {"iss": self.issuer}
        return str(add_params_to_uri(url or self.redirect_uri, list(pairs.items())))


def read_ask(query: QueryDict, *, issuer: str) -> Ask:
    application = Application.objects.filter(client_id=query.get("client_id", "")).first()
    if application is None:
        raise Invalid("This app is not registered here. Remove the connection in the app, and add it again.")
    registered = application.redirect_uris.split()
    uri = query.get("redirect_uri") or (registered[0] if len(registered) == 1 else "")
    if not (may_return_to(uri) and application.redirect_uri_allowed(uri)):
        raise Invalid("The app wants its answer at an address that is not allowed for it.")
    return Ask(application, uri, query, issuer)


def allow(caller: Caller, user: User, ask: Ask, *, read_only: bool, scope: str | None) -> str:
    """Returns the address that hands the app its code."""
    if fault := ask.fault:
        raise fault
    checked = {name: ask.query[name] for name in ("response_type", "code_challenge", "code_challenge_method")}
    checked |= {"client_id": ask.application.client_id, "redirect_uri": ask.redirect_uri}
    with changing(caller):
        connect(
            caller,
            user,
            ask.application,
            returns_to=ask.destination,
            asked_to_write=ask.to_write,
            read_only=read_only,
            scope=scope,
        )
        # The token has what the app asked for. The person's limits sit on the credential, and can change.
        headers, _, _ = get_oauthlib_core().server.create_authorization_response(
            f"?{urlencode(checked)}",
            scopes=[READ, WRITE] if ask.to_write else [READ],
            credentials={"user": user, "resource": ask.resources},
        )
    return ask.answer(headers["Location"])
