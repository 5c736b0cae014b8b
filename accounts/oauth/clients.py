"""Apps that register themselves (RFC 7591). Registering gives no access: only a person's consent does."""

import re
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.http.request import validate_host
from django.utils import timezone
from oauth2_provider.models import Application

from tenancy.errors import Invalid

AUTH_METHODS = ("none", "client_secret_basic", "client_secret_post")
GRANT_TYPES = ("authorization_code", "refresh_token")
MAX_REDIRECTS = 10
UNUSED_LIFETIME = timedelta(days=7)

_LOOPBACK = ("127.0.0.1", "::1", "localhost")
# No backslash, which a browser reads as a slash and Python doesn't; no fragment; and nothing but ASCII.
_URI = re.compile(r"[A-Za-z0-9._~:/?\[\]@!$&()*+,;=%-]{1,1000}")


def register(metadata: dict[str, Any]) -> dict[str, Any]:
    """Answers with what was registered. The rest is dropped, so no logo or key set is ever fetched."""
    uris, name = metadata.get("redirect_uris"), metadata.get("client_name") or ""
    method = metadata.get("token_endpoint_auth_method") or "client_secret_basic"
    grants = metadata.get("grant_types") or ["authorization_code"]
    if not (isinstance(uris, list) and 0 < len(uris) <= MAX_REDIRECTS and all(map(may_return_to, uris))):
        raise _bad_redirect()
    if method not in AUTH_METHODS:
        raise _bad_metadata(f"token_endpoint_auth_method must be one of: {', '.join(AUTH_METHODS)}.")
    if not (isinstance(grants, list) and "authorization_code" in grants):
        raise _bad_metadata("grant_types must include authorization_code.")
    if not isinstance(name, str):
        raise _bad_metadata("client_name must be a string.")
    application = Application(
        name=" ".join("".join(filter(str.isprintable, name[:100])).split()) or "An app with no name",
        redirect_uris=" ".join(uris),
        client_type=Application.CLIENT_PUBLIC if method == "none" else Application.CLIENT_CONFIDENTIAL,
        authorization_grant_type=Application.GRANT_AUTHORIZATION_CODE,
        registration_source=Application.RegistrationSource.DCR,
    )
    secret = application.client_secret  # Saving hashes it.
    try:
        application.clean()
    except ValidationError:
        raise _bad_redirect() from None
    application.save()
    return {
        "client_id": application.client_id,
        "client_id_issued_at": int(application.created.timestamp()),
        "client_name": application.name,
        "redirect_uris": uris,
        "grant_types": GRANT_TYPES,
        "response_types": ["code"],
        "token_endpoint_auth_method": method,
        **({} if method == "none" else {"client_secret": secret, "client_secret_expires_at": 0}),
    }


def may_return_to(uri: object) -> bool:
    if not (isinstance(uri, str) and _URI.fullmatch(uri)):
        return False
    try:
        parts = urlsplit(uri)
        if parts.port == 0 or "@" in parts.netloc:
            return False
    except ValueError:
        return False
    if parts.scheme == "https":
        return validate_host(parts.hostname or "", settings.OAUTH_REDIRECT_HOSTS)
    return (
        parts.hostname in _LOOPBACK if parts.scheme == "http" else parts.scheme in settings.OAUTH_APP_SCHEMES
    )


def destination_of(uri: str) -> str:
    """Where a redirect leads, as a person would check it."""
    parts = urlsplit(uri)
    if parts.hostname in _LOOPBACK and parts.scheme in ("http", "https"):
        return "a program on your own computer"
    return (
        str(parts.hostname) if parts.scheme == "https" else f"the “{parts.scheme}” app on your own computer"
    )


def remove_unused_clients() -> None:
    Application.objects.filter(connections=None, created__lt=timezone.now() - UNUSED_LIFETIME).delete()


def _bad_metadata(detail: str) -> Invalid:
    return Invalid(detail, code="invalid_client_metadata")


def _bad_redirect() -> Invalid:
    return Invalid(
        f"redirect_uris must list 1 to {MAX_REDIRECTS} addresses with no fragment: https on a host that this "
        f"server allows, http on loopback, or one of the schemes {', '.join(settings.OAUTH_APP_SCHEMES)}.",
        code="invalid_redirect_uri",
    )
