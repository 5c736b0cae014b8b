"""A person's blocked categories and sealed scopes in the ledger, so that a restore can't open them again.

What someone blocks says something about them, so the ledger has fingerprints, which an erasure makes useless.
"""

from collections.abc import Iterable
from uuid import UUID

from accounts.categories import Category
from accounts.models import Profile
from accounts.spares import keep_spare
from ledger import writer as ledger
from ledger.kinds import Kind
from ledger.models import Entry


def _mark(profile: Profile, kind: str, name: str = "") -> str:
    return profile.fingerprint(f"block\0{kind}\0{name}".encode()).hex()


def record_blocks(profile: Profile, organisation_id: UUID) -> None:
    keep_spare()
    marks = [
        _mark(profile, "key"),
        *(_mark(profile, "category", name) for name in profile.blocked_categories),
        *(_mark(profile, "scope", name) for name in profile.sealed_scopes),
    ]
    ledger.record(
        Kind.BLOCKS_CHANGED, organisation=organisation_id, principal=profile.id, marks=sorted(marks)
    )


def apply_blocks(profile: Profile, entry: Entry, scopes: Iterable[str]) -> None:
    """A fingerprint can't be read back, so only a scope that is sealed now or among `scopes` is found."""
    marks = set(entry.facts["marks"])
    # Under another key nothing would match, which would read as "nothing is blocked".
    if _mark(profile, "key") in marks:
        profile.blocked_categories = sorted(
            name for name in Category.values if _mark(profile, "category", name) in marks
        )
        profile.sealed_scopes = sorted(
            name for name in {*scopes, *profile.sealed_scopes} if _mark(profile, "scope", name) in marks
        )
