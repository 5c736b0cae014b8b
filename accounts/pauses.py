"""A person's pauses in the ledger, so that a restore can't lift one."""

from datetime import UTC, datetime
from uuid import UUID

from accounts.models import Profile
from ledger import writer as ledger
from ledger.kinds import Kind
from ledger.models import Entry


def record_pause(profile: Profile, organisation_id: UUID) -> None:
    ledger.record(
        Kind.PAUSE_CHANGED,
        organisation=organisation_id,
        principal=profile.id,
        paused=profile.paused,
        until=profile.paused_until,
        pauses=profile.pauses,
        admin_pauses=profile.admin_pauses,
    )


def apply_pause(profile: Profile, entry: Entry) -> None:
    until = entry.facts["until"]
    profile.paused, profile.pauses = entry.facts["paused"], entry.facts["pauses"]
    profile.admin_pauses = entry.facts.get("admin_pauses", [])
    profile.paused_until = None if until is None else datetime.fromtimestamp(until, UTC)


def first_profile(principal_id: UUID) -> Profile:
    """Not yet saved. Someone who came and paused after the restored backup was made is still paused."""
    profile = Profile(id=principal_id)
    entries = Entry.objects.filter(
        principal_id=principal_id, kind__in=(Kind.PAUSE_CHANGED, Kind.PERSON_ERASED)
    )
    latest = entries.order_by("batch", "at").last()
    if latest is not None and latest.kind == Kind.PAUSE_CHANGED:
        apply_pause(profile, latest)
    elif latest is not None:
        # Erasing oneself is no way out of an admin's pause.
        last = entries.filter(kind=Kind.PAUSE_CHANGED).order_by("batch", "at").last()
        spans = last.facts.get("admin_pauses", []) if last else []
        profile.admin_pauses = [span for span in spans if span[1] is None]
    return profile
