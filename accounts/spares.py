"""A sealed spare of a person's fingerprint key, kept beside the ledger from their first entry that needs it.

Someone who first wrote after a backup is not in it. Without their key, the fingerprints of what they deleted
would match nothing after a restore.
"""

import hmac
import json
import logging
from base64 import urlsafe_b64encode
from datetime import datetime
from typing import Any

from cryptography.fernet import Fernet, InvalidToken

from accounts.events import AccountEvent
from accounts.models import Organisation, Principal, Profile
from accounts.pauses import first_profile
from audit import log as audit
from ledger.models import Entry
from ledger.spares import life_of
from ledger.writer import is_replaying, own_ledger, storage_needed
from tenancy.actor import Actor
from tenancy.scope import current_owner, memo

logger = logging.getLogger(__name__)


def keep_spare() -> None:
    """For the current owner. Hold their lock, so that an erasure can't come in between."""
    owner_id = current_owner()
    if is_replaying() or memo().get((keep_spare, owner_id)):
        return
    people = Principal.objects.select_related("organisation").filter(kind=Principal.Kind.PERSON)
    person, profile = people.filter(id=owner_id).first(), Profile.objects.first()
    if person is None or profile is None:
        return
    spare = {
        "key": bytes(profile.fingerprint_key).hex(),
        "user_id": person.external_id,
        "since": person.created_at.isoformat(),
    }
    cipher, ledger, life = _cipher(person.organisation), own_ledger(), life_of(owner_id)
    with storage_needed():
        if _opened(cipher, ledger.read_spare(owner_id, life)) != spare:
            ledger.write_spare(owner_id, life, cipher.encrypt(json.dumps(spare).encode()))
    memo()[keep_spare, owner_id] = True


def enrol_from_spare(entry: Entry, *, actor: Actor) -> Profile | None:
    """Make the current owner known again, as they were at this entry. Nothing, if they were erased since."""
    owner_id = current_owner()
    organisation = Organisation.objects.get(id=entry.organisation_id)
    spare = _opened(_cipher(organisation), own_ledger().read_spare(owner_id, life_of(owner_id, before=entry)))
    if spare is None or organisation.principal_id_of(spare["user_id"]) != owner_id:
        return None
    _, created = Principal.objects.get_or_create(
        id=owner_id,
        defaults={
            "organisation": organisation,
            "external_id": spare["user_id"],
            "created_at": datetime.fromisoformat(spare["since"]),
        },
    )
    if not created:
        return None
    profile = first_profile(owner_id)
    profile.fingerprint_key = bytes.fromhex(spare["key"])
    profile.save(force_insert=True)
    audit.record(AccountEvent.PRINCIPAL_CREATED, actor=actor, principal=owner_id, reason="replayed")
    return profile


def _cipher(organisation: Organisation) -> Fernet:
    """Under a key that every backup has and the ledger lacks. No user id holds a NUL."""
    return Fernet(urlsafe_b64encode(hmac.digest(bytes(organisation.identity_key), b"\0spares", "sha256")))


def _opened(cipher: Fernet, sealed: bytes | None) -> Any:
    if sealed is None:
        return None
    try:
        return json.loads(cipher.decrypt(sealed))
    except InvalidToken:
        logger.error("The spare key of %s in the ledger is damaged", current_owner().hex)
        return None
