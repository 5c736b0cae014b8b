"""Making, checking and revoking keys and tokens."""

import hashlib
import secrets
from collections.abc import Iterable
from datetime import timedelta
from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone

from accounts.callers import Caller, Right
from accounts.denials import log_ended_key
from accounts.events import AccountEvent
from accounts.models import Credential, Organisation, Role
from accounts.principals import changing, require_active
from audit import log as audit
from ledger import writer as ledger
from ledger.kinds import Kind as LedgerKind
from tenancy.actor import Actor
from tenancy.errors import Unauthenticated
from tenancy.statements import Columns, run

Kind = Credential.Kind

_PREFIXES = {Kind.SERVICE: "msk", Kind.PERSONAL: "msp", Kind.AGENT: "msa", Kind.ADMIN: "msd"}
_LAST_USE_PRECISION = timedelta(minutes=1)

_CREDENTIAL, _ORGANISATION = Columns(Credential, "c"), Columns(Organisation, "o")
_BY_DIGEST = f"""
    SELECT {_CREDENTIAL}, {_ORGANISATION}
    FROM accounts_credential c JOIN accounts_organisation o ON o.id = c.organisation_id
    WHERE c.digest = %s"""  # noqa: S608


class Issued(NamedTuple):
    credential: Credential
    secret: str


def digest_of(secret: str) -> bytes:
    return hashlib.sha256(secret.encode()).digest()


def create_service_key(*, actor: Actor, name: str) -> Issued:
    return _issue(Kind.SERVICE, actor, name=name)


def create_admin_key(*, actor: Actor, name: str, roles: Iterable[Role]) -> Issued:
    return _issue(Kind.ADMIN, actor, name=name, roles=list(roles))


def create_token(
    caller: Caller, *, name: str, agent: bool = False, read_only: bool = False, scope: str | None = None
) -> Issued:
    caller.require(Right.MINT_TOKENS)
    with changing(caller):
        return _issue(
            Kind.AGENT if agent or caller.persona else Kind.PERSONAL,
            caller.actor,
            name=name,
            principal_id=caller.principal_id,
            read_only=read_only,
            scope=None if caller.persona else scope,
            for_persona=caller.persona,
        )


@transaction.atomic
def _issue(kind: Kind, actor: Actor, **fields: Any) -> Issued:
    if principal_id := fields.get("principal_id"):
        require_active(principal_id)
    secret = f"{_PREFIXES[kind]}_{secrets.token_urlsafe(32)}"
    credential = Credential.objects.create(
        organisation_id=actor.organisation_id,
        kind=kind,
        digest=digest_of(secret),
        hint=secret[:8],
        sponsor_id=actor.id,
        **fields,
    )
    audit.record(
        AccountEvent.CREDENTIAL_CREATED,
        actor=actor,
        principal=credential.principal_id,
        subject=credential.id,
        kind=kind,
        roles=credential.roles,
    )
    return Issued(credential, secret)


@transaction.atomic
def revoke(credential: Credential, *, actor: Actor, reason: str = "") -> None:
    if Credential.objects.filter(id=credential.id, revoked_at=None).update(revoked_at=timezone.now()):
        audit.record(
            AccountEvent.CREDENTIAL_REVOKED,
            actor=actor,
            principal=credential.principal_id,
            subject=credential.id,
            reason=reason,
        )
        ledger.record(
            LedgerKind.CREDENTIAL_REVOKED, organisation=actor.organisation_id, subject=credential.id
        )


def authenticate(secret: str) -> Credential:
    """Read from the database every time, so a revoked key stops in every process at once."""
    rows = run(_BY_DIGEST, [digest_of(secret)])
    if not rows:
        raise Unauthenticated
    credential = _CREDENTIAL.build(rows[0])
    credential.organisation = _ORGANISATION.build(rows[0][len(_CREDENTIAL) :])
    if not credential.is_live:
        log_ended_key(credential)
        raise Unauthenticated
    note_use(credential)
    return credential


def note_use(credential: Credential) -> None:
    now = timezone.now()
    if credential.last_used_at is None or now - credential.last_used_at > _LAST_USE_PRECISION:
        Credential.objects.filter(id=credential.id).update(last_used_at=now)
