from accounts.models.credentials import Credential, SignInLink
from accounts.models.organisations import Organisation
from accounts.models.principals import Principal, Profile
from accounts.models.users import Role, User

__all__ = ["Credential", "Organisation", "Principal", "Profile", "Role", "SignInLink", "User"]
