"""Bringing what the database holds under an old secret key under the one in use."""

from collections import Counter
from collections.abc import Callable

from allauth.mfa.models import Authenticator
from django.db import transaction
from django.db.models import QuerySet

from accounts.encryption import decrypt, encrypt
from accounts.models import IdentityProvider
from accounts.signin.adapters import SECOND_STEP_PURPOSE
from accounts.signin.providers import SECRET_PURPOSE
from audit.models import Verification
from memory.auditing.verifications import report_of
from memory.models import CaseExport
from tenancy.signatures import sign

UNREADABLE = "unreadable"


def rekey() -> Counter[str]:
    """How many rows of each kind are now under the key in use. One that no key opens is left as it is."""
    done: Counter[str] = Counter()
    kinds: tuple[tuple[str, QuerySet, Callable[..., dict]], ...] = (
        ("second steps", Authenticator.objects.all(), _second_step),
        ("single sign-on secrets", IdentityProvider.objects.all(), _client_secret),
        ("case exports", CaseExport.objects.exclude(query=""), _search),
        ("verification reports", Verification.objects.filter(report__isnull=False), _report),
    )
    for kind, rows, renew in kinds:
        done[kind] = 0
        for key in list(rows.values_list("pk", flat=True)):
            row = rows.filter(pk=key)
            with transaction.atomic():
                # Locked, or a recovery code that is used at this moment would become good again.
                if (current := row.select_for_update().first()) is not None:
                    changes = renew(current)
                    done[kind if changes and row.update(**changes) else UNREADABLE] += 1
    return done


def _renewed(encrypted: str, purpose: str, field: str) -> dict[str, str]:
    text = decrypt(encrypted, purpose)
    return {} if text is None else {field: encrypt(text, purpose)}


def _second_step(authenticator: Authenticator) -> dict:
    field = "secret" if authenticator.type == Authenticator.Type.TOTP else "seed"
    renewed = _renewed(authenticator.data[field], SECOND_STEP_PURPOSE, field)
    return renewed and {"data": authenticator.data | renewed}


def _client_secret(provider: IdentityProvider) -> dict:
    return _renewed(provider.encrypted_secret, SECRET_PURPOSE, "encrypted_secret")


def _search(export: CaseExport) -> dict:
    return _renewed(export.query, export.public_id, "query")


def _report(verification: Verification) -> dict:
    report = report_of(verification)
    return {"report": sign(report)} if report else {}
