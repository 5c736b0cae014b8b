"""The rule that nobody grants themselves a role, whichever way they go about it.

Whoever makes an admin key or an invitation sees its secret, so that key or account may be theirs. They are
its sponsor.
"""

from collections.abc import Iterable
from uuid import UUID

from accounts.callers import Staff
from accounts.models import Credential, Organisation, Role, User
from tenancy.errors import Forbidden


def lock_grants(organisation_id: UUID) -> None:
    """Changes of who holds what run one at a time, until the transaction ends."""
    Organisation.objects.select_for_update(no_key=True).only("id").get(id=organisation_id)


def begin_grant(staff: Staff) -> Staff:
    """Take the lock and read the admin's roles again: another admin may just have taken them away."""
    staff.require(Role.ADMIN)
    lock_grants(staff.organisation_id)
    holder = _holder(staff.actor.id)
    if holder is not None:
        live = holder.is_active if isinstance(holder, User) else holder.is_live
        staff = Staff(staff.actor, frozenset(holder.roles if live else ()))
        staff.require(Role.ADMIN)
    return staff


def require_own_roles(staff: Staff, roles: Iterable[str]) -> None:
    """For a key or an invitation."""
    if not staff.roles.issuperset(roles):
        raise Forbidden("A key or an invitation can only carry roles that you hold.", code="self_grant")


def require_may_grant(staff: Staff, user: User, roles: set[str]) -> None:
    if not roles:
        return
    mine = _line_of(staff.actor.id)
    if next((holder for holder in mine.values() if isinstance(holder, User)), None) == user:
        raise Forbidden("Nobody gives themselves a role. Ask another admin.", code="self_grant")
    theirs = _line_of(user.id)
    shared = next((link for link in mine if link in theirs), None)
    if shared is not None and not roles <= staff.roles.union(getattr(mine[shared], "roles", ())):
        raise Forbidden(
            "An invitation connects this account with yours, so you can't give it a role that you lack. "
            "Ask an admin who holds the role.",
            code="self_grant",
        )


def _holder(holder_id: UUID | None) -> User | Credential | None:
    if holder_id is None:
        return None
    return User.objects.filter(id=holder_id).first() or Credential.objects.filter(id=holder_id).first()


def _line_of(holder_id: UUID | None) -> dict[UUID, User | Credential | None]:
    """A user or key, then its sponsor, then theirs. An erased sponsor ends the line."""
    line: dict[UUID, User | Credential | None] = {}
    while holder_id is not None and holder_id not in line:
        holder = line[holder_id] = _holder(holder_id)
        holder_id = holder.sponsor_id if holder else None
    return line
