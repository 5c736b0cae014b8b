"""Accounts, groups, single sign-on and keys."""

from accounts.keys import KINDS
from accounts.models import Role
from memory.api.access import accounts, groups, keys, sso
from memory.api.openapi.failures import MISSING, STALE
from memory.api.openapi.operations import ADMIN, READERS, Answer, Operation, Section
from memory.api.openapi.schemas import (
    extended,
    flag,
    id_of,
    link,
    list_of,
    meanings_in,
    moment,
    one_of,
    or_null,
    page,
    record,
    text,
    whole,
)
from memory.api.openapi.sections.policy import GROUP_ID
from memory.api.openapi.sections.privacy import DEACTIVATED, PERSON_ID, USER_ID
from memory.api.requests import PageQuery

SECRET = or_null(text("…", "Shown only now. Null in the replay of a retry."), usually=False)
KEY_ID = id_of("key", "A key's id.")
KEY_KIND = one_of(KINDS)
_ROLES = list_of(one_of(Role.values))
_ACCOUNT = record(
    "Account",
    id=PERSON_ID,
    user_id=USER_ID,
    has_account=flag(True, "Whether they can sign in."),
    name=or_null(text("Ada"), usually=False),
    email=or_null(text("ada@example.com"), usually=False),
    roles=_ROLES,
    last_sign_in_at=or_null(moment()),
    deactivated_at=or_null(moment()),
)
_INVITATION_ID = id_of("inv", "An invitation's id.")
_INVITATION = record(
    "Invitation",
    id=_INVITATION_ID,
    email=text("di@example.com"),
    roles=_ROLES,
    created_at=moment(),
    expires_at=moment(),
)
_INVITED = extended(
    _INVITATION,
    url=or_null(link("/invitations/…", "Shown only now. Null in the replay of a retry."), usually=False),
    mailed=flag(False, "If not, pass the link on yourself."),
)
_GROUP = record("Group", id=GROUP_ID, name=text("Support"), size=whole(4), created_at=moment())
_SSO = record(
    "SingleSignOn",
    enabled=flag(True),
    name=or_null(text("Example ID"), usually=False),
    issuer=or_null(
        text("https://id.example.com", "The provider's address, exactly as it spells it."), usually=False
    ),
    client_id=or_null(text("memsteward", "This server's id at the provider."), usually=False),
    version=whole(1),
    redirect_uri=link("/…", "Register this at the provider."),
    sign_in_url=link("/…", "Where people start."),
)
_KEY = record(
    "Key",
    id=KEY_ID,
    name=text("Support bot"),
    kind=KEY_KIND,
    hint=text("4f2a", "A few characters of its secret."),
    roles=list_of(one_of(Role.values), "An admin key's.", empty=True),
    created_at=moment(),
    last_used_at=or_null(moment()),
    expires_at=or_null(moment()),
    revoked_at=or_null(moment()),
    live=flag(True, "Whether it works now."),
    successor=or_null(id_of("key", "The key that it was rotated to.")),
)
_NEW_KEY = Answer("The new key.", extended(_KEY, "NewKey", secret=SECRET))
_REVIEW = record(
    new_keys=list_of(extended(_KEY, made_by=text("the server’s operator")), "Recent keys, revoked ones too."),
    staff=list_of(_ACCOUNT, "Everyone with a role."),
)
_SELF_GRANT = {403: {"self_grant": "Nobody gains a role by their own hand."}}
_LAST_ADMIN = {422: {"last_admin": "An organisation needs an admin."}}
_AN_ACCOUNT, _A_GROUP = Answer("The person.", _ACCOUNT), Answer("The group.", _GROUP)

ACCOUNTS = Section(
    "Accounts and groups",
    "Who can sign in, with which roles, and in which groups. Nobody grants themselves a role.",
    [
        Operation(
            "GET /v1/admin/accounts",
            "listAccounts",
            "List accounts",
            {200: Answer("People with an account, and the deactivated.", page(_ACCOUNT))},
            query=[PageQuery],
            roles=READERS,
        ),
        Operation(
            "GET /v1/admin/accounts/{id}",
            "getAccount",
            "Get an account",
            {200: _AN_ACCOUNT},
            ids=[PERSON_ID],
            roles=READERS,
        ),
        Operation(
            "PATCH /v1/admin/accounts/{id}",
            "changeRoles",
            "Change an account's roles",
            {200: _AN_ACCOUNT},
            ids=[PERSON_ID],
            body=accounts.RolesPatch,
            example={"roles": ["auditor"]},
            fields={
                "expected": "The roles that you last read. If they have changed since, the answer is 409."
            },
            errors=STALE | _SELF_GRANT | _LAST_ADMIN,
            roles=ADMIN,
        ),
        Operation(
            "POST /v1/admin/deactivations",
            "deactivate",
            "Deactivate a person",
            {200: _AN_ACCOUNT},
            about="Their sessions and tokens end. Their memories stay.",
            body=accounts.PersonBody,
            example={"user_id": "bo"},
            errors=MISSING | _LAST_ADMIN,
            roles=ADMIN,
        ),
        Operation(
            "POST /v1/admin/reactivations",
            "reactivate",
            "Reactivate a person",
            {200: _AN_ACCOUNT},
            body=accounts.PersonBody,
            example={"user_id": "bo"},
            errors=MISSING,
            roles=ADMIN,
        ),
        Operation(
            "GET /v1/admin/invitations",
            "listInvitations",
            "List invitations",
            {200: Answer("The open ones.", page(_INVITATION))},
            query=[PageQuery],
            roles=READERS,
        ),
        Operation(
            "POST /v1/admin/invitations",
            "invite",
            "Invite someone",
            {201: Answer("The invitation.", _INVITED)},
            body=accounts.InvitationBody,
            example={"email": "di@example.com", "roles": ["auditor"]},
            fields={"email": "The address that they will sign in with."},
            errors={422: DEACTIVATED} | _SELF_GRANT,
            roles=ADMIN,
        ),
        Operation(
            "DELETE /v1/admin/invitations/{id}",
            "revokeInvitation",
            "Revoke an invitation",
            {204: Answer("Its link no longer works.")},
            ids=[_INVITATION_ID],
            roles=ADMIN,
        ),
        Operation(
            "GET /v1/admin/groups",
            "listGroups",
            "List groups",
            {200: Answer("Newest first.", page(_GROUP))},
            query=[PageQuery],
            roles=READERS,
        ),
        Operation(
            "POST /v1/admin/groups",
            "createGroup",
            "Make a group",
            {201: _A_GROUP},
            body=groups.GroupBody,
            example={"name": "Support"},
            roles=ADMIN,
        ),
        Operation(
            "GET /v1/admin/groups/{id}",
            "getGroup",
            "Get a group",
            {200: _A_GROUP},
            ids=[GROUP_ID],
            roles=READERS,
        ),
        Operation(
            "PATCH /v1/admin/groups/{id}",
            "renameGroup",
            "Rename a group",
            {200: _A_GROUP},
            ids=[GROUP_ID],
            body=groups.GroupBody,
            example={"name": "Customer care"},
            roles=ADMIN,
        ),
        Operation(
            "DELETE /v1/admin/groups/{id}",
            "deleteGroup",
            "Delete a group",
            {204: Answer("It is gone. Its members stay.")},
            errors={422: {"group_in_use": "A rule still names this group."}},
            ids=[GROUP_ID],
            roles=ADMIN,
        ),
        Operation(
            "GET /v1/admin/groups/{id}/members",
            "listMembers",
            "List a group's members",
            {200: Answer("Newest first.", page(_ACCOUNT))},
            ids=[GROUP_ID],
            query=[PageQuery],
            roles=READERS,
        ),
        Operation(
            "POST /v1/admin/groups/{id}/members",
            "addMember",
            "Add a person to a group",
            {201: _AN_ACCOUNT},
            ids=[GROUP_ID],
            body=accounts.PersonBody,
            example={"user_id": "bo"},
            roles=ADMIN,
        ),
        Operation(
            "DELETE /v1/admin/groups/{id}/members/{user_id}",
            "removeMember",
            "Take a person out of a group",
            {204: Answer("They are no longer in it.")},
            ids=[GROUP_ID, USER_ID],
            roles=ADMIN,
        ),
        Operation(
            "GET /v1/admin/sso",
            "getSingleSignOn",
            "Get single sign-on",
            {200: Answer("Never with its secret.", _SSO)},
            roles=READERS,
        ),
        Operation(
            "PUT /v1/admin/sso",
            "setSingleSignOn",
            "Set up single sign-on",
            {200: Answer("As it now is.", _SSO)},
            about="The server asks the issuer for its OpenID Connect configuration first.",
            body=sso.ProviderBody,
            example={
                "name": "Example ID",
                "issuer": "https://id.example.com",
                "client_id": "memsteward",
                "client_secret": "…",
            },
            fields=meanings_in(_SSO) | {"client_secret": "Needed with a new issuer or client."},
            errors=STALE,
            roles=ADMIN,
        ),
        Operation(
            "DELETE /v1/admin/sso",
            "removeSingleSignOn",
            "Turn single sign-on off",
            {204: Answer("It is off.")},
            roles=ADMIN,
        ),
    ],
)

KEYS = Section(
    "Keys",
    "Service keys and admin keys. Only a hash of each secret is stored.",
    [
        Operation(
            "GET /v1/admin/keys",
            "listKeys",
            "List keys",
            {200: Answer("Newest first.", page(_KEY))},
            query=[PageQuery],
            roles=READERS,
        ),
        Operation(
            "POST /v1/admin/keys",
            "createKey",
            "Make a key",
            {201: _NEW_KEY},
            about="A service key can act for anyone in the organisation.",
            body=keys.KeyBody,
            example={"name": "Support bot"},
            fields={"kind": "A service key by default."},
            errors=_SELF_GRANT,
            roles=ADMIN,
        ),
        Operation(
            "GET /v1/admin/keys/{id}",
            "getKey",
            "Get a key",
            {200: Answer("The key.", _KEY)},
            ids=[KEY_ID],
            roles=READERS,
        ),
        Operation(
            "DELETE /v1/admin/keys/{id}",
            "revokeKey",
            "Revoke a key",
            {204: Answer("It stops working at once.")},
            ids=[KEY_ID],
            roles=ADMIN,
        ),
        Operation(
            "POST /v1/admin/keys/{id}/rotate",
            "rotateKey",
            "Rotate a key",
            {201: _NEW_KEY},
            ids=[KEY_ID],
            body=keys.RotationBody,
            example={"overlap_seconds": 3600},
            fields={"overlap_seconds": "How long the old key goes on working."},
            errors={409: {"key_ended": "It has ended, or was rotated already."}} | _SELF_GRANT,
            roles=ADMIN,
        ),
        Operation(
            "GET /v1/admin/review",
            "reviewAccess",
            "Review who has access",
            {200: Answer("The review.", _REVIEW)},
            roles=READERS,
        ),
    ],
)
