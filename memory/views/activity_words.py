"""How each audit event reads to the person whom it is about."""

from datetime import UTC, datetime
from typing import NamedTuple

from django.template.defaultfilters import pluralize

from accounts.events import AccountEvent
from audit.models import Event
from memory.events import MemoryEvent
from memory.incidents.events import IncidentEvent
from memory.lifecycle.forget_many import SelectionEvent
from memory.reasons import Reason
from memory.templatetags.console import moment
from memory.transfer.endings import ImportEvent
from memory.views.wording import explain

KINDS = [
    ("", "Everything"),
    ("remembered", "Remembered"),
    ("refused", "Refused"),
    ("used", "Used"),
    ("forgotten", "Forgotten"),
    ("settings", "Settings"),
]


class Words(NamedTuple):
    kind: str
    title: str
    icon: str
    tone: str = ""


WORDS: dict[str, Words] = {
    MemoryEvent.CREATED: Words("remembered", "Remembered", "check", "success"),
    MemoryEvent.MERGED: Words("remembered", "Heard again", "check"),
    MemoryEvent.EDITED: Words("remembered", "Changed", "edit"),
    MemoryEvent.PROPOSED: Words("remembered", "Held for you to confirm", "inbox", "warning"),
    MemoryEvent.CONFIRMED: Words("remembered", "Confirmed from the inbox", "inbox"),
    MemoryEvent.SUPERSEDED: Words("remembered", "Replaced by a newer memory", "swap"),
    MemoryEvent.FOLDED: Words("remembered", "Merged into a memory that says the same", "swap"),
    MemoryEvent.RESTORED: Words("remembered", "Brought back into use", "undo"),
    IncidentEvent.QUARANTINED: Words("remembered", "Set aside", "blocked", "warning"),
    IncidentEvent.RELEASED: Words("remembered", "No longer set aside", "undo"),
    MemoryEvent.CONFLICT_OPENED: Words("remembered", "A question went to your inbox", "inbox", "warning"),
    MemoryEvent.CONFLICT_RESOLVED: Words("remembered", "A question in your inbox was answered", "inbox"),
    ImportEvent.STARTED: Words("remembered", "A file was sent to be imported", "import"),
    ImportEvent.FINISHED: Words("remembered", "An import finished", "import", "success"),
    ImportEvent.STOPPED: Words("refused", "An import stopped early", "import", "warning"),
    ImportEvent.UNDONE: Words("forgotten", "An import was undone", "undo"),
    MemoryEvent.REFUSED: Words("refused", "Refused", "blocked", "danger"),
    MemoryEvent.REJECTED: Words("refused", "Discarded from the inbox", "close"),
    MemoryEvent.PROPOSAL_DROPPED: Words("refused", "Dropped from the inbox unanswered", "clock"),
    MemoryEvent.TURN_SKIPPED: Words("refused", "A chat message was not read", "pause"),
    MemoryEvent.TURN_FAILED: Words("refused", "A chat message could not be read", "alert"),
    MemoryEvent.TURN_BORROWED: Words("refused", "Part of a chat message was set aside", "blocked"),
    MemoryEvent.EXPORT_REQUESTED: Words("used", "A copy of your data was requested", "forward"),
    MemoryEvent.EXPORT_DOWNLOADED: Words("used", "A copy of your data was downloaded", "forward", "accent"),
    MemoryEvent.ERASURE_REQUESTED: Words(
        "forgotten", "Erasure of everything was requested", "delete", "danger"
    ),
    MemoryEvent.ERASED: Words("forgotten", "Erasure finished", "delete"),
    MemoryEvent.RECALLED: Words("used", "Given to your assistant", "forward", "accent"),
    MemoryEvent.FORGOTTEN: Words("forgotten", "Forgotten", "delete"),
    MemoryEvent.FORGET_ASKED: Words("forgotten", "You asked in a chat to forget something", "instruction"),
    MemoryEvent.CONVERSATION_FORGOTTEN: Words("forgotten", "A conversation was forgotten", "delete"),
    SelectionEvent.FORGOTTEN: Words("forgotten", "Forgotten", "delete"),
    AccountEvent.PAUSED: Words("settings", "Memory paused", "pause", "warning"),
    AccountEvent.RESUMED: Words("settings", "Memory resumed", "resume"),
    AccountEvent.SETTINGS_CHANGED: Words("settings", "Settings changed", "settings"),
    AccountEvent.CREDENTIAL_CREATED: Words("settings", "A token was made", "key"),
    AccountEvent.CREDENTIAL_REVOKED: Words("settings", "A token was revoked", "key"),
    AccountEvent.CREDENTIAL_LIMITED: Words("settings", "An app’s limits were changed", "key"),
    AccountEvent.TOKEN_REUSED: Words("settings", "An app’s spent token was used again", "alert", "warning"),
    AccountEvent.SIGNED_IN: Words("settings", "Signed in", "lock"),
    AccountEvent.SIGN_IN_FAILED: Words("settings", "An attempt to sign in failed", "alert", "warning"),
    AccountEvent.PASSWORD_CHANGED: Words("settings", "Password changed", "lock"),
    AccountEvent.LINK_USED: Words("settings", "Opened a sign-in link", "link"),
}
# Steps on the way to something that has a line of its own.
QUIET = (MemoryEvent.PURGED, MemoryEvent.PROPOSAL_REPEATED, AccountEvent.CREDENTIAL_USED)
# An event with no words yet shows only if it is in one of these. The log also names a person in what
# staff do, such as opening a legal case, and that must never surface here by default.
FAMILIES = ("memory", "proposal", "conflict", "conversation", "settings", "user", "credential")

_FIELDS = {
    "text": "wording",
    "scope": "project",
    "pinned": "pin",
    "expires_at": "end date",
    "blocked_categories": "categories never to remember",
    "sealed_scopes": "sealed projects",
}
_OTHER_REASONS = {
    "admin": "An admin did this. Admins can’t read your memories.",
    "incident": "Your organisation did this while looking into memories that may have been planted.",
    "retention": "Its time was up under your organisation’s retention rules.",
    "echoed": "The app sent your own memories back as if you had typed them.",
    "copied": "It was copied from a document or tool.",
    "fenced": "It was marked as a document, not as your own words.",
    "temporary": "The chat was temporary.",
    "by_app": "The app disconnected itself.",
    "token_reused": "It may have been stolen, so the app must ask you again.",
    "asked_in_import": "You took it back in a later chat of the same import.",
    "import_undone": "Its import was undone.",
    "asked_in_turn": "You asked for it in a chat.",
}


def words_for(action: str) -> Words:
    return WORDS.get(action) or Words("", action.replace(".", " ").replace("_", " ").capitalize(), "info")


def detail_of(event: Event) -> str:
    details = event.details
    if event.action == SelectionEvent.FORGOTTEN:
        return f"{details['count']:,} selected memor{pluralize(details['count'], 'y,ies')}."
    if event.action == MemoryEvent.RECALLED:
        return f"{details['items']:,} memor{pluralize(details['items'], 'y,ies')}."
    if event.action == AccountEvent.PAUSED and details.get("until"):
        return f"Until {moment(datetime.fromtimestamp(details['until'], UTC))}."
    if event.action in (MemoryEvent.EDITED, AccountEvent.SETTINGS_CHANGED) and details.get("fields"):
        names = (_FIELDS.get(name, name.replace("_", " ")) for name in details["fields"])
        return f"{', '.join(names).capitalize()}."
    return explain(event.reason) if event.reason in Reason.values else _OTHER_REASONS.get(event.reason, "")
