"""A restore gives no app back what the person took away."""

from accounts.limits import limit_app
from accounts.models import Credential
from accounts.oauth.connections import authenticate_app
from accounts.tokens import revoke_token
from tenancy.errors import Unauthenticated
from tests.connect.clients import App
from tests.console.visitors import signed_in, user_link
from tests.recovery.conftest import command

SITE = "http://testserver"


def access_of(tokens):
    try:
        credential = authenticate_app(tokens["access_token"], audience=f"{SITE}/mcp")
    except Unauthenticated:
        return None
    return "read" if credential.read_only else "write", credential.scope


def test_revocations_and_limits_outlast_a_restore_and_no_spent_refresh_token_returns(owner, backup):
    person = signed_in(user_link(owner))
    apps = {name: App(SITE, client_name=name) for name in ("kept", "revoked", "reader", "moved")}
    tokens = {name: app.connect(person, project="work") for name, app in apps.items()}
    ids = dict(Credential.objects.values_list("name", "id"))
    backup.make()
    assert apps["kept"].refresh(tokens["kept"]).status_code == 200
    revoke_token(owner.caller, ids["revoked"])
    limit_app(owner.caller, ids["reader"], read_only=True, scope="work")
    limit_app(owner.caller, ids["moved"], read_only=False, scope="home")

    backup.restore()
    command("replay_ledger")

    assert {name: access_of(tokens[name]) for name in apps} == {
        "kept": ("write", "work"),
        "revoked": None,
        "reader": ("read", "work"),
        "moved": None,
    }
    assert apps["kept"].refresh(tokens["kept"]).status_code == 400
