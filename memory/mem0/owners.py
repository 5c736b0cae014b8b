"""Whose memory or event an id is. mem0's calls by id don't say."""

from collections.abc import Callable
from uuid import UUID

from accounts.callers import Caller, caller_for_credential
from accounts.models import Credential, Principal
from tenancy.errors import NotFound
from tenancy.ids import owner_range
from tenancy.scope import owner_scope


def caller_owning(credential: Credential, row_id: UUID, holds: Callable[[], bool]) -> Caller:
    """For a service key: one probe of its organisation's principals, by the way that the id starts.

    Two people's ids can start alike, though hardly ever. Then `holds` is asked in the scope of each.
    """
    people = Principal.objects.filter(
        organisation_id=credential.organisation_id,
        id__range=owner_range(row_id),
        kind=Principal.Kind.PERSON,
        erasing=False,
    )
    found = list(people.values_list("id", "external_id"))
    for principal_id, user_id in found:
        if len(found) > 1:
            with owner_scope(principal_id):
                if not holds():
                    continue
        return caller_for_credential(credential, user_id)
    raise NotFound
