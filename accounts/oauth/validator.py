"""Ties the toolkit's exchanges to the connection that the person can see and end."""

from typing import Any

from django.http import HttpRequest
from oauth2_provider.models import AccessToken, RefreshToken, refresh_token_expire_timedelta
from oauth2_provider.oauth2_backends import OAuthLibCore
from oauth2_provider.oauth2_validators import OAuth2Validator

from accounts.credentials import digest_of
from accounts.events import AccountEvent
from accounts.oauth.connections import credential_of, end_if_spent, keep_alive, lock
from audit import log as audit

_PARAMETERS = {
    *("grant_type", "client_id", "client_secret", "code", "code_verifier", "redirect_uri"),
    *("refresh_token", "resource", "scope", "token", "token_type_hint"),
}


class Backend(OAuthLibCore):
    def extract_body(self, request: HttpRequest) -> list[tuple[str, str]]:
        """oauthlib keeps its own state among the parameters, under names such as `user` and `client`."""
        return [(name, value) for name, value in super().extract_body(request) if name in _PARAMETERS]


class Validator(OAuth2Validator):
    """Call the endpoints inside a transaction."""

    def validate_code(
        self, client_id: str, code: str, client: Any, request: Any, *args: Any, **kwargs: Any
    ) -> bool:
        lock(client)
        return super().validate_code(client_id, code, client, request) and _is_connected(request)

    def validate_refresh_token(
        self, refresh_token: str, client: Any, request: Any, *args: Any, **kwargs: Any
    ) -> bool:
        lock(client)
        found = _find(RefreshToken, refresh_token, client)
        if found is None:
            return False
        if super().validate_refresh_token(refresh_token, client, request):
            return _is_connected(request)
        if found.revoked and (credential := credential_of(found.user_id, client.id)):
            # Two parties hold it, and one may be a thief. The toolkit has withdrawn all that came of it.
            audit.record(
                AccountEvent.TOKEN_REUSED,
                actor=credential.actor,
                principal=credential.principal_id,
                subject=credential.id,
            )
            end_if_spent(found, reason="token_reused")
        return False

    def save_bearer_token(self, token: Any, request: Any, *args: Any, **kwargs: Any) -> None:
        super().save_bearer_token(token, request)
        if credential := credential_of(request.user.id, request.client.id):
            keep_alive(credential, refresh_token_expire_timedelta())

    def revoke_token(self, token: str, token_type_hint: str, request: Any, *args: Any, **kwargs: Any) -> None:
        lock(request.client)
        if found := _find(RefreshToken, token, request.client) or _find(AccessToken, token, request.client):
            super().revoke_token(token, token_type_hint, request)
            end_if_spent(found, reason="by_app")


def _find(model: Any, secret: str, client: Any) -> Any:
    return model.objects.filter(application=client, token_checksum=digest_of(secret).hex()).first()


def _is_connected(request: Any) -> bool:
    return credential_of(request.user.id, request.client.id) is not None
