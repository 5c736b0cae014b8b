"""An assistant that Maya connected herself, and a script that she lets read."""

from collections.abc import Iterator

from oauth2_provider.models import Application, refresh_token_expire_timedelta

from accounts.credentials import create_token
from accounts.oauth.connections import connect, keep_alive
from memsteward.demo.company import Company, Scene, scene


def scenes(company: Company) -> Iterator[Scene]:
    yield scene(18, _consent, company)
    yield scene(
        9, lambda: create_token(company.in_console("maya"), name="Morning digest", agent=True, read_only=True)
    )


def _consent(company: Company) -> None:
    host = "wayfarer.example"
    application = Application.objects.create(
        name="Wayfarer (fictional)",
        redirect_uris=f"https://{host}/callback",
        client_type=Application.CLIENT_PUBLIC,
        authorization_grant_type=Application.GRANT_AUTHORIZATION_CODE,
    )
    credential = connect(
        company.in_console("maya"),
        company.user("maya"),
        application,
        returns_to=host,
        asked_to_write=True,
        read_only=False,
        scope=None,
    )
    keep_alive(credential, refresh_token_expire_timedelta())
