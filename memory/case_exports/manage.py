"""Asking for an export of a case, and downloading it. Only the case's members do either."""

from collections.abc import Sequence
from datetime import timedelta
from typing import IO
from uuid import UUID

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.callers import Staff
from accounts.encryption import encrypt
from accounts.models import Role
from audit import log as audit
from memory.jobs.queue import JobKind, enqueue
from memory.lifecycle.case_files import ExportEvent, path_of
from memory.lifecycle.discovery import custodian_id
from memory.models import CaseExport
from memory.models.case_exports import AWAITED
from policies.cases.grants import access_case
from tenancy.errors import NotFound, Refused, Stale
from tenancy.lookups import first_or_not_found

MAX_AWAITED = 5


@transaction.atomic
def request_case_export(
    staff: Staff, case_id: UUID, *, query: str = "", custodians: Sequence[str] = ()
) -> CaseExport:
    """Of every custodian, unless some are named."""
    case, now = access_case(staff, case_id), timezone.now()
    chosen = list(dict.fromkeys(custodian_id(case, each, "custodians") for each in custodians))
    if CaseExport.objects.filter(case=case, state__in=AWAITED).count() >= MAX_AWAITED:
        raise Refused(f"{MAX_AWAITED} exports of this case are being made. Wait for one.", code="too_many")
    export = CaseExport(
        case=case,
        custodians=chosen or case.custodians,
        searched=bool(query.split()),
        actor_kind=staff.actor.kind,
        actor_id=staff.actor.id,
        created_at=now,
        expires_at=now + timedelta(hours=settings.CASE_EXPORT_HOURS),
    )
    export.query = encrypt(query, export.public_id)
    export.save(force_insert=True)
    audit.record(
        ExportEvent.REQUESTED,
        actor=staff.actor,
        subject=case.id,
        export=export.id,
        custodians=export.custodians,
        searched=export.searched,
    )
    # The job is no one person's.
    within = staff.organisation_id
    enqueue(JobKind.EXPORT_CASE, export.id, organisation_id=within, principal_id=within)
    return export


def exports_of(staff: Staff, case_id: UUID) -> QuerySet[CaseExport]:
    return CaseExport.objects.filter(case=access_case(staff, case_id))


def access_case_export(staff: Staff, export_id: UUID) -> CaseExport:
    staff.require(Role.EDISCOVERY)
    export = first_or_not_found(CaseExport.objects.filter(id=export_id))
    access_case(staff, export.case_id)
    return export


@transaction.atomic
def open_case_export(staff: Staff, export_id: UUID) -> tuple[IO[bytes], str]:
    """The file, and a name for it."""
    access_case_export(staff, export_id)
    # With the lock, no deletion can withdraw it between the check and the opening.
    export = CaseExport.objects.select_for_update().get(id=export_id)
    if export.status != CaseExport.State.DONE:
        raise Stale(f"This export is {export.status}, so it has no file.", code=f"export_{export.status}")
    if not default_storage.exists(path_of(export.id)):
        raise NotFound("This export's file is gone. Ask for a new one.")
    audit.record(ExportEvent.DOWNLOADED, actor=staff.actor, subject=export.case_id, export=export.id)
    return default_storage.open(path_of(export.id)), f"{export.public_id}.zip"
