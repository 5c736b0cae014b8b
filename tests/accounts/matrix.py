"""Who may use each staff page and admin route. A route that is missing here fails test_matrix.py.

A line gives the roles for each method, and `body` where the route reads one before it checks the role.
A route with an id also needs a line in MAKERS, here or in tests/console/pages.py.
"""

from typing import NamedTuple

from django.utils import timezone

from memory.jobs import parked
from memory.models import CaseExport, Job
from policies.models import Case
from tenancy.ids import parse_id, public_id
from tests.console import pages

ADMIN, EDISCOVERY, AUDITOR = {"admin"}, {"ediscovery"}, {"auditor"}
READERS = ADMIN | AUDITOR


class Route(NamedTuple):
    get: set | None = None
    post: set | None = None
    put: set | None = None
    patch: set | None = None
    delete: set | None = None
    body: dict | None = None


ROUTES = {
    "/admin/accounts": Route(get=READERS, post=ADMIN),
    "/admin/accounts/<id>": Route(get=READERS, post=ADMIN),
    "/admin/accounts/<id>/deactivate": Route(get=ADMIN, post=ADMIN),
    "/admin/accounts/<id>/reactivate": Route(post=ADMIN),
    "/admin/audit": Route(get=AUDITOR, post=AUDITOR),
    "/admin/audit/checkpoint": Route(post=AUDITOR),
    "/admin/audit/export": Route(post=AUDITOR),
    "/admin/audit/memories/<id>": Route(get=AUDITOR),
    "/admin/audit/traces/<id>": Route(get=AUDITOR),
    "/admin/audit/verifications": Route(get=AUDITOR, post=AUDITOR),
    "/admin/audit/verifications/<id>": Route(get=AUDITOR),
    "/admin/cases": Route(get=EDISCOVERY, post=EDISCOVERY),
    "/admin/cases/<id>": Route(get=EDISCOVERY, post=EDISCOVERY),
    "/admin/cases/<id>/exports": Route(get=EDISCOVERY, post=EDISCOVERY),
    "/admin/cases/<id>/review": Route(get=EDISCOVERY, post=EDISCOVERY),
    "/admin/erasures": Route(get=READERS, post=ADMIN),
    "/admin/erasures/<id>": Route(get=READERS),
    "/admin/exports/<id>/file": Route(post=EDISCOVERY),
    "/admin/feedback-loops": Route(get=ADMIN),
    "/admin/groups": Route(get=READERS, post=ADMIN),
    "/admin/groups/<id>": Route(get=READERS, post=ADMIN),
    "/admin/groups/<id>/edit": Route(get=ADMIN, post=ADMIN),
    "/admin/groups/<id>/policy": Route(get=READERS, post=ADMIN),
    "/admin/incidents": Route(get=READERS),
    "/admin/incidents/<id>": Route(get=READERS, post=ADMIN),
    "/admin/incidents/<id>/conversations": Route(get=READERS),
    "/admin/incidents/<id>/purge": Route(get=ADMIN),
    "/admin/incidents/new": Route(get=ADMIN, post=ADMIN),
    "/admin/invitations": Route(get=READERS, post=ADMIN),
    "/admin/invitations/<id>/revoke": Route(post=ADMIN),
    "/admin/jobs": Route(get=READERS, post=ADMIN),
    "/admin/keys": Route(get=READERS),
    "/admin/keys/<id>/revoke": Route(get=ADMIN, post=ADMIN),
    "/admin/keys/<id>/rotate": Route(get=ADMIN, post=ADMIN),
    "/admin/keys/new": Route(get=ADMIN, post=ADMIN),
    "/admin/privacy-check": Route(get=ADMIN, post=ADMIN),
    "/admin/overview": Route(get=READERS),
    "/admin/open-erasures": Route(get=READERS),
    "/admin/people": Route(get=READERS, post=ADMIN),
    "/admin/people/<id>/forget": Route(post=ADMIN),
    "/admin/people/<id>/pause": Route(post=ADMIN),
    "/admin/people/<id>/resume": Route(post=ADMIN),
    "/admin/personas": Route(get=READERS),
    "/admin/policy": Route(get=READERS, post=ADMIN),
    "/admin/policy/groups": Route(get=READERS),
    "/admin/policy/history": Route(get=READERS),
    "/admin/retention": Route(get=READERS, post=ADMIN),
    "/admin/review": Route(get=READERS),
    "/admin/sso": Route(get=READERS, post=ADMIN),
    "/admin/webhooks": Route(get=ADMIN, post=ADMIN),
    "/admin/webhooks/<id>": Route(get=ADMIN),
    "/admin/webhooks/<id>/remove": Route(get=ADMIN, post=ADMIN),
    "/admin/webhooks/<id>/retry": Route(post=ADMIN),
    "/admin/webhooks/<id>/test": Route(post=ADMIN),
    "/v1/admin/accounts": Route(get=READERS),
    "/v1/admin/accounts/<id>": Route(get=READERS, patch=ADMIN),
    "/v1/admin/audit/checkpoint": Route(get=AUDITOR),
    "/v1/admin/audit/events": Route(get=AUDITOR),
    "/v1/admin/audit/export": Route(get=AUDITOR),
    "/v1/admin/audit/memories/<id>": Route(get=AUDITOR),
    "/v1/admin/audit/traces/<id>": Route(get=AUDITOR),
    "/v1/admin/audit/verifications": Route(get=AUDITOR, post=AUDITOR),
    "/v1/admin/audit/verifications/<id>": Route(get=AUDITOR),
    "/v1/admin/cases": Route(get=EDISCOVERY, post=EDISCOVERY),
    "/v1/admin/cases/<id>": Route(get=EDISCOVERY, patch=EDISCOVERY),
    "/v1/admin/cases/<id>/exports": Route(get=EDISCOVERY, post=EDISCOVERY),
    "/v1/admin/cases/<id>/members": Route(post=EDISCOVERY),
    "/v1/admin/cases/<id>/members/<member>": Route(delete=EDISCOVERY),
    "/v1/admin/cases/<id>/memories": Route(get=EDISCOVERY),
    "/v1/admin/cases/<id>/search": Route(post=EDISCOVERY),
    "/v1/admin/deactivations": Route(post=ADMIN),
    "/v1/admin/erasures": Route(get=READERS, post=ADMIN, body={"user_id": "nobody"}),
    "/v1/admin/erasures/<id>": Route(get=READERS),
    "/v1/admin/exports/<id>": Route(get=EDISCOVERY),
    "/v1/admin/exports/<id>/file": Route(get=EDISCOVERY),
    "/v1/admin/feedback-loops": Route(get=ADMIN),
    "/v1/admin/groups": Route(get=READERS, post=ADMIN),
    "/v1/admin/groups/<id>": Route(get=READERS, patch=ADMIN, delete=ADMIN),
    "/v1/admin/groups/<id>/members": Route(get=READERS, post=ADMIN),
    "/v1/admin/groups/<id>/members/<path:user_id>": Route(delete=ADMIN),
    "/v1/admin/groups/<id>/policy": Route(get=READERS, patch=ADMIN, delete=ADMIN),
    "/v1/admin/incidents": Route(get=READERS, post=ADMIN),
    "/v1/admin/incidents/<id>": Route(get=READERS),
    "/v1/admin/incidents/<id>/conversations": Route(get=READERS),
    "/v1/admin/incidents/<id>/people": Route(get=READERS),
    "/v1/admin/incidents/<id>/purge": Route(post=ADMIN),
    "/v1/admin/incidents/<id>/quarantine": Route(post=ADMIN),
    "/v1/admin/incidents/<id>/restore": Route(post=ADMIN),
    "/v1/admin/incidents/preview": Route(post=ADMIN),
    "/v1/admin/invitations": Route(get=READERS, post=ADMIN),
    "/v1/admin/invitations/<id>": Route(delete=ADMIN),
    "/v1/admin/jobs": Route(get=READERS),
    "/v1/admin/jobs/<id>/retry": Route(post=ADMIN),
    "/v1/admin/keys": Route(get=READERS, post=ADMIN),
    "/v1/admin/keys/<id>": Route(get=READERS, delete=ADMIN),
    "/v1/admin/keys/<id>/rotate": Route(post=ADMIN),
    "/v1/admin/overview": Route(get=READERS),
    "/v1/admin/open-erasures": Route(get=READERS),
    "/v1/admin/people": Route(get=READERS),
    "/v1/admin/people/<id>": Route(get=READERS, patch=ADMIN),
    "/v1/admin/people/<id>/deletions": Route(post=ADMIN),
    "/v1/admin/people/lookup": Route(post=ADMIN),
    "/v1/admin/policy": Route(get=READERS, patch=ADMIN),
    "/v1/admin/policy/versions": Route(get=READERS),
    "/v1/admin/reactivations": Route(post=ADMIN),
    "/v1/admin/retention": Route(get=READERS, patch=ADMIN),
    "/v1/admin/retention/preview": Route(post=ADMIN),
    "/v1/admin/review": Route(get=READERS),
    "/v1/admin/sso": Route(get=READERS, put=ADMIN, delete=ADMIN),
    "/v1/admin/webhooks": Route(get=ADMIN, post=ADMIN, body={"url": "not an address"}),
    "/v1/admin/webhooks/<id>": Route(get=ADMIN, delete=ADMIN),
    "/v1/admin/webhooks/<id>/deliveries": Route(get=ADMIN),
    "/v1/admin/webhooks/<id>/retry": Route(post=ADMIN),
    "/v1/admin/webhooks/<id>/test": Route(post=ADMIN),
}


def _parked_job(person):
    job = Job.objects.create(
        organisation_id=person.caller.organisation_id,
        principal_id=person.id,
        kind="tidy",
        subject_id=person.id,
        parked_at=timezone.now(),
    )
    return public_id(parked.PREFIX, job.id)


def _case_export(person):
    case_id = parse_id(Case.PREFIX, pages.make_case(person))
    return CaseExport.objects.get(case_id=case_id).public_id


# How to make what an id names in a person's organisation, by the part of the route before the id.
MAKERS = pages.MAKERS | {
    "admin/exports": _case_export,
    "admin/jobs": _parked_job,
    "admin/people": pages.MAKERS["admin/accounts"],
}
