"""What a person lets one of their apps do: an OAuth app, or a program with an agent token."""

from uuid import UUID

from django.db.models import QuerySet

from accounts.callers import Caller, Right
from accounts.credentials import revoke
from accounts.events import AccountEvent
from accounts.models import Credential, Profile
from accounts.principals import changing
from accounts.tokens import live_tokens
from audit import log as audit
from ledger import writer as ledger
from ledger.kinds import Kind
from ledger.models import Entry
from tenancy.actor import Actor
from tenancy.lookups import first_or_not_found


def apps_of(caller: Caller) -> QuerySet[Credential]:
    return live_tokens(caller).filter(kind=Credential.Kind.AGENT).select_related("connection")


def access_app(caller: Caller, app_id: UUID) -> Credential:
    return first_or_not_found(apps_of(caller).filter(id=app_id))


def limit_app(caller: Caller, app_id: UUID, *, read_only: bool, scope: str | None) -> None:
    """A portal session may take access away. Giving any is as good as making a token."""
    caller.require(Right.CHANGE_SETTINGS)
    with changing(caller) as profile:
        app = access_app(caller, app_id)
        if (app.read_only, app.scope) == (read_only, scope):
            return
        if (app.read_only and not read_only) or app.scope not in (None, scope):
            caller.require(Right.MINT_TOKENS)
        Credential.objects.filter(id=app.id).update(read_only=read_only, scope=scope)
        audit.record(
            AccountEvent.CREDENTIAL_LIMITED,
            actor=caller.actor,
            principal=profile.id,
            subject=app.id,
            read_only=read_only,
            scoped=scope is not None,
        )
        ledger.record(
            Kind.CREDENTIAL_LIMITED,
            organisation=caller.organisation_id,
            principal=profile.id,
            subject=app.id,
            read_only=read_only,
            scope=_mark(profile, scope),
        )


def apply_limits(profile: Profile, entry: Entry, *, actor: Actor) -> None:
    """Only ever narrows. The ledger has no project's name, so an app that was moved to one is revoked."""
    for app in Credential.objects.filter(id__in=[entry.subject_id]):
        if entry.facts["scope"] not in ("", _mark(profile, app.scope)):
            revoke(app, actor=actor, reason="replayed")
        elif entry.facts["read_only"]:
            Credential.objects.filter(id=app.id).update(read_only=True)


def _mark(profile: Profile, scope: str | None) -> str:
    return "" if scope is None else profile.fingerprint(f"limit\0{scope}".encode()).hex()
