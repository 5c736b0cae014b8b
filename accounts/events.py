from enum import StrEnum


class AccountEvent(StrEnum):
    ORGANISATION_CREATED = "organisation.created"
    PRINCIPAL_CREATED = "principal.created"
    USER_CREATED = "user.created"
    CREDENTIAL_CREATED = "credential.created"
    CREDENTIAL_REVOKED = "credential.revoked"
    CREDENTIAL_USED = "credential.used"
    ACCESS_DENIED = "access.denied"
    LINK_CREATED = "link.created"
    LINK_USED = "link.used"
    PAUSED = "settings.paused"
    RESUMED = "settings.resumed"
    SETTINGS_CHANGED = "settings.changed"
