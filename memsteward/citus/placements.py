"""Where each table lives on Citus. A table of owner data needs no line here; every other table does."""

from dataclasses import dataclass
from enum import StrEnum

from django.apps import apps

from tenancy.models import OwnedModel


class Kind(StrEnum):
    # Sharded by a principal's id, so that all of one owner's rows are on one worker.
    OWNER = "by owner"
    ORGANISATION = "by organisation"
    # Copied to every node. Each write goes to all of them, and updates run one at a time.
    REFERENCE = "reference"
    COORDINATOR = "coordinator"


@dataclass(frozen=True)
class Placement:
    kind: Kind
    column: str | None = None


BY_OWNER = {
    "accounts_principal": "id",
    "accounts_membership": "principal_id",
    "memory_erasure": "principal_id",
    "memory_job": "principal_id",
}
# Not every event has a principal, and sealing, search and trimming each go through one organisation's.
BY_ORGANISATION = ("audit_event", "audit_checkpoint")
# What a sharded table refers to, or a recall joins.
REFERENCE = ("accounts_organisation", "accounts_group", "policies_policyversion", "policies_rulesinforce")
COORDINATOR = (
    # Found by a digest, an address or a token before the owner is known, and unique across all owners.
    "account_emailaddress",
    "account_emailconfirmation",
    "accounts_cacheentry",
    "accounts_connection",
    "accounts_credential",
    "accounts_identity",
    "accounts_invitation",
    "accounts_signinlink",
    "accounts_staffreply",
    "accounts_user",
    "accounts_user_groups",
    "accounts_user_user_permissions",
    "django_session",
    "mfa_authenticator",
    "oauth2_provider_accesstoken",
    "oauth2_provider_application",
    "oauth2_provider_devicegrant",
    "oauth2_provider_grant",
    "oauth2_provider_idtoken",
    "oauth2_provider_refreshtoken",
    "socialaccount_socialaccount",
    "socialaccount_socialapp",
    "socialaccount_socialtoken",
    # Outboxes. Not every row has a principal, and one reader takes them in order.
    "ledger_entry",
    "memory_delivery",
    # They grow with what staff do, and no worker reads them.
    "accounts_identityprovider",
    "audit_verification",
    "auth_group",
    "auth_group_permissions",
    "auth_permission",
    "django_content_type",
    "django_migrations",
    "guardian_groupobjectpermission",
    "guardian_userobjectpermission",
    "ledger_installation",
    "memory_caseexport",
    "memory_counter",
    "memory_countermark",
    "memory_embedderchoice",
    "memory_incident",
    "memory_notice",
    "memory_persona",
    "memory_personagrant",
    "memory_webhook",
    "policies_case",
    "policies_casegrant",
    "policies_retentiongroup",
    "policies_retentionversion",
)
# Citus has no foreign key from the coordinator to a shard, so `distribute` drops these.
UNENFORCED = {
    ("accounts_user", "principal_id"),
    ("memory_persona", "principal_id"),
    ("memory_personagrant", "manager_id"),
}


def placements() -> dict[str, Placement]:
    owned = [model._meta.db_table for model in apps.get_models() if issubclass(model, OwnedModel)]
    return {
        **dict.fromkeys(COORDINATOR, Placement(Kind.COORDINATOR)),
        **dict.fromkeys(REFERENCE, Placement(Kind.REFERENCE)),
        **{table: Placement(Kind.OWNER, column) for table, column in BY_OWNER.items()},
        **dict.fromkeys(owned, Placement(Kind.OWNER, "owner_id")),
        **dict.fromkeys(BY_ORGANISATION, Placement(Kind.ORGANISATION, "organisation_id")),
    }
