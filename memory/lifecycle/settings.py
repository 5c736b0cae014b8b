from accounts.callers import Caller
from accounts.models import Profile
from accounts.preferences import SettingsChange, save_settings
from memory.models import Turn
from memory.write.extraction import abandon_turns
from tenancy.scope import owner_scope


def change_settings(caller: Caller, change: SettingsChange) -> Profile:
    """A pause also drops the turns that are still queued, so resuming can't back-fill them."""
    with owner_scope(caller.principal_id):
        profile = save_settings(caller, change)
        if profile.is_paused:
            abandon_turns(Turn.objects.all(), Turn.Status.SKIPPED, actor=caller.actor, reason="paused")
    return profile
