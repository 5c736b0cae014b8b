from accounts.models.connections import Connection
from accounts.models.credentials import Credential, SignInLink
from accounts.models.entrance import CacheEntry, Identity, IdentityProvider, Invitation
from accounts.models.groups import Group, Membership
from accounts.models.organisations import Organisation
from accounts.models.principals import Principal, Profile
from accounts.models.retries import StaffReply
from accounts.models.users import Role, User

__all__ = [
    "CacheEntry",
    "Connection",
    "Credential",
    "Group",
    "Identity",
    "IdentityProvider",
    "Invitation",
    "Membership",
    "Organisation",
    "Principal",
    "Profile",
    "Role",
    "SignInLink",
    "StaffReply",
    "User",
]
