"""Every place that holds something about a person. Erasure, export and the privacy check read this list.

A new model goes in STORES, or in KEPT with the reason why an erasure leaves it. A test fails otherwise.
"""

from dataclasses import dataclass
from uuid import UUID

from django.apps import apps
from django.db.models import Model, QuerySet


@dataclass(frozen=True, slots=True)
class Store:
    # Its key in receipts and exports.
    name: str
    # What people read.
    label: str
    model_label: str
    # The look-up from a row to the principal's id.
    owner: str = "owner_id"
    # Removed before the erasure is acknowledged, and not by the worker. For the few rows that give access.
    at_once: bool = False
    # Keys, fingerprints and vectors are never exported. `internal` names further columns to leave out.
    exported: bool = True
    internal: tuple[str, ...] = ()
    # A row concerns several people, and `owner` is the list of them.
    shared: bool = False

    @property
    def model(self) -> type[Model]:
        return apps.get_model(self.model_label)

    def rows(self, principal_id: UUID) -> QuerySet:
        """Hidden and lapsed rows too. Call it inside the owner's scope."""
        whose = {f"{self.owner}__contains": [principal_id]} if self.shared else {self.owner: principal_id}
        return self.model._base_manager.filter(**whose)


# Erased in this order. A table comes before those it refers to, so that no batch cascades into a large one.
STORES = (
    Store("links", "Sign-in links", "accounts.SignInLink", "principal_id", at_once=True, exported=False),
    *(
        Store(name, label, f"oauth2_provider.{model}", "user__principal_id", at_once=True, exported=False)
        for name, label, model in (
            ("app_codes", "Apps’ one-time codes", "Grant"),
            ("app_refresh_tokens", "Apps’ refresh tokens", "RefreshToken"),
            ("app_tokens", "Apps’ access tokens", "AccessToken"),
        )
    ),
    Store("apps", "Connected apps", "accounts.Connection", "user__principal_id", at_once=True),
    Store("tokens", "Access tokens", "accounts.Credential", "principal_id", at_once=True),
    Store("invitations", "Invitations", "accounts.Invitation", "principal_id", at_once=True),
    Store("single_sign_on", "Single sign-on", "accounts.Identity", "user__principal_id", at_once=True),
    Store(
        "second_step",
        "Two-step sign-in",
        "mfa.Authenticator",
        "user__principal_id",
        at_once=True,
        internal=("data",),
    ),
    Store("addresses", "E-mail addresses", "account.EmailAddress", "user__principal_id", at_once=True),
    Store("memberships", "Group memberships", "accounts.Membership", "principal_id", at_once=True),
    Store("groups", "Permission groups", "accounts.User_groups", "user__principal_id", at_once=True),
    Store("permissions", "Permissions", "accounts.User_user_permissions", "user__principal_id", at_once=True),
    Store("managed", "Personas managed", "memory.PersonaGrant", "manager_id", at_once=True),
    Store("persona", "Persona and its managers", "memory.Persona", "principal_id", at_once=True),
    Store("account", "Account", "accounts.User", "principal_id", at_once=True, internal=("password",)),
    Store("settings", "Settings and fingerprint key", "accounts.Profile", at_once=True),
    Store("exports", "Exports", "memory.Export", exported=False),
    Store("imported", "Fingerprints of imported messages", "memory.ImportedPrint", exported=False),
    Store("imports", "Reports of imports", "memory.Import"),
    Store("metadata", "Metadata from apps", "memory.Metadata", internal=("expires_at",)),
    # Unread messages may repeat what was forgotten, and are about to be dropped.
    Store("turns", "Chat turns", "memory.Turn", internal=("user_messages",)),
    Store("evidence", "Quotes and evidence", "memory.Evidence"),
    Store("conflicts", "Conflicts", "memory.Conflict"),
    Store("proposals", "Proposals", "memory.Proposal"),
    Store("checkpoints", "A persona's checkpoints", "memory.Checkpoint"),
    Store("paths", "Names of a persona's files", "memory.TopicFile"),
    Store("versions", "Versions of memories", "memory.Version"),
    Store(
        "memories",
        "Memories, with vectors and keywords",
        "memory.Memory",
        internal=("terms", "lexicon", "topics", "custom_embedding", "embedded_by", "line_tokens"),
    ),
    Store("notices", "Notices of incidents", "memory.Notice", "principal_id"),
    Store("quarantines", "Records of quarantine", "memory.Quarantine"),
    Store("stand_ins", "Records of what a quarantine brought back", "memory.StandIn"),
    Store("traces", "Records of recall", "memory.Trace"),
    Store("replies", "Answers kept for retries", "memory.IdempotentReply", exported=False),
    Store("wordings", "Fingerprints for recognising echoes", "memory.Wording", exported=False),
    Store("fingerprints", "Fingerprints of deleted text", "memory.ForgottenPrint", exported=False),
    Store("tombstones", "Tombstones", "memory.Tombstone"),
)

# The row that names the person. It is blanked at once and removed last, since it is what refuses writes.
IDENTITY = Store(
    "identity",
    "User id",
    "accounts.Principal",
    "id",
    internal=("tidy_at", "curate_at", "erasing", "retention_at", "retention_version"),
)
# A session names its person only inside its encoded data, so it has no look-up.
SESSIONS = Store("sessions", "Browser sessions", "sessions.Session", exported=False)
# An erasure leaves it, and is `retained` until retention has emptied it.
PRESERVED = Store("preserved", "Preserved copies", "memory.PreservedCopy", exported=False)
# A row stands for its file. An erasure removes the file, or is `retained` for as long as a hold keeps it.
CASE_EXPORTS = Store(
    "case_exports", "Exports of cases", "memory.CaseExport", "copies_of", shared=True, exported=False
)
# Not a table: everything under the owner's folders in the default storage.
FILES_NAME, FILES_LABEL = "files", "Files"

LABELS = {store.name: store.label for store in (*STORES, SESSIONS, IDENTITY)} | {FILES_NAME: FILES_LABEL}

KEPT = {
    "accounts.CacheEntry": "short-lived counts of sign-in attempts, under hashed keys",
    "accounts.Group": "about the organisation",
    "accounts.IdentityProvider": "about the organisation",
    "accounts.StaffReply": "encrypted under a request's own key, and short-lived",
    "accounts.Organisation": "about the organisation",
    "account.EmailConfirmation": "allauth's, and unused",
    "audit.Checkpoint": "hashes of audit events",
    "audit.Event": "ids, codes and counts; append-only",
    "audit.Verification": "about the organisation",
    "auth.Group": "about the organisation",
    "auth.Group_permissions": "about the organisation",
    "auth.Permission": "about the software",
    "contenttypes.ContentType": "about the software",
    "guardian.GroupObjectPermission": "guardian's, and unused",
    "guardian.UserObjectPermission": "guardian's, and unused",
    "memory.EmbedderChoice": "about the software",
    "ledger.Entry": "ids, times and fingerprints under the destroyed key; what a restore must not undo",
    "ledger.Installation": "about the software",
    "memory.Counter": "daily totals of the organisation",
    "memory.CounterMark": "about the organisation",
    "memory.Delivery": "only the message that announces the erasure, for the receipt",
    "memory.Erasure": "the receipt: a time and counts",
    "memory.Incident": "the organisation's record of what its staff selected; a person is a keyed hash",
    "memory.Job": "ids only; a job finds nothing to do, and goes",
    "memory.Webhook": "about the organisation",
    "oauth2_provider.Application": "an app's name and addresses, and nobody's in particular",
    "oauth2_provider.DeviceGrant": "the OAuth toolkit's, and unused",
    "oauth2_provider.IDToken": "the OAuth toolkit's, and unused",
    "policies.Case": "the organisation's legal record; custodians are keyed hashes",
    "policies.CaseGrant": "the random id of an account or key, which opens nothing once that is gone",
    "policies.PolicyVersion": "about the organisation",
    "policies.RetentionGroup": "about the organisation",
    "policies.RetentionVersion": "about the organisation",
    "policies.RulesInForce": "about the organisation",
    "socialaccount.SocialAccount": "allauth's, and unused",
    "socialaccount.SocialApp": "allauth's, and unused",
    "socialaccount.SocialToken": "allauth's, and unused",
}
