"""A person's own settings: pause, categories never to remember, sealed scopes and time zone."""

from datetime import datetime
from typing import TypedDict

from django.db import transaction
from django.utils import timezone

from accounts.blocks import record_blocks
from accounts.callers import Caller, Right
from accounts.events import AccountEvent
from accounts.models import Profile
from accounts.pauses import first_profile, record_pause
from accounts.principals import changing
from audit import log as audit
from ledger.writer import write_owed
from tenancy.errors import Invalid, Paused
from tenancy.scope import owner_scope


class SettingsChange(TypedDict, total=False):
    paused: bool
    paused_until: datetime | None
    blocked_categories: list[str]
    sealed_scopes: list[str]
    time_zone: str


def read_settings(caller: Caller) -> Profile:
    """Someone who has never written has the defaults."""
    caller.require(Right.READ_SETTINGS)
    with owner_scope(caller.principal_id):
        return Profile.objects.first() or first_profile(caller.principal_id)


def save_settings(caller: Caller, change: SettingsChange) -> Profile:
    """Call `memory.lifecycle.settings.change_settings`, which also drops the turns that a pause overtakes."""
    caller.require(Right.CHANGE_SETTINGS)
    with changing(caller) as profile:
        if "paused" in change or "paused_until" in change:
            _set_pause(profile, change, caller)
        before = _choices(profile)
        profile.blocked_categories = sorted(set(change.get("blocked_categories", profile.blocked_categories)))
        profile.sealed_scopes = sorted(set(change.get("sealed_scopes", profile.sealed_scopes)))
        profile.time_zone = change.get("time_zone", profile.time_zone)
        profile.save()
        # Only the names: which category someone blocks says something about them.
        if changed := [name for name, value in _choices(profile).items() if value != before[name]]:
            audit.record(
                AccountEvent.SETTINGS_CHANGED, actor=caller.actor, principal=profile.id, fields=changed
            )
        if {"blocked_categories", "sealed_scopes"} & set(changed):
            record_blocks(profile, caller.organisation_id)
        # This may be the retry of a change that committed but never reached the ledger.
        transaction.on_commit(lambda: write_owed(profile.id))
    return profile


def _choices(profile: Profile) -> dict[str, object]:
    return {name: getattr(profile, name) for name in ("blocked_categories", "sealed_scopes", "time_zone")}


def _set_pause(profile: Profile, change: SettingsChange, caller: Caller) -> None:
    if profile.paused_by_admin and change.get("paused") is False:
        raise Paused("An admin paused this person's memory, and only an admin can resume it.")
    until = change.get("paused_until")
    paused = change.get("paused", until is not None or profile.paused_by_self)
    if until is not None and not paused:
        raise Invalid.field("paused_until", "This can't be set while paused is false.")
    if until is not None and until <= timezone.now():
        raise Invalid.field("paused_until", "This must be in the future.")
    if (paused, until) != (profile.paused, profile.paused_until):
        now = timezone.now().timestamp()
        profile.pauses = [[start, now if end is None else min(end, now)] for start, end in profile.pauses]
        if paused:
            profile.pauses.append([now, until.timestamp() if until else None])
        profile.paused, profile.paused_until = paused, until
        record_pause(profile, caller.organisation_id)
        event = AccountEvent.PAUSED if paused else AccountEvent.RESUMED
        audit.record(
            event, actor=caller.actor, principal=profile.id, until=int(until.timestamp()) if until else None
        )
