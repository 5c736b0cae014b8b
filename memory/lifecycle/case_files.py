"""The files of case exports. Each holds several people's text, and none may outlive that text."""

from collections.abc import Iterable
from enum import StrEnum
from uuid import UUID

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from audit import log as audit
from memory.lifecycle.files import files_under
from memory.lifecycle.stores import CASE_EXPORTS
from memory.models import CaseExport, Erasure
from memory.models.case_exports import LIVE
from policies.cases.holds import holds_on
from tenancy.actor import Actor
from tenancy.scope import current_owner

FOLDER = "case-exports"


class ExportEvent(StrEnum):
    """As with a case's other events, none names a custodian as its principal."""

    REQUESTED = "case.export_requested"
    BUILT = "case.export_built"
    DOWNLOADED = "case.export_downloaded"
    ENDED = "case.export_ended"


def path_of(export_id: UUID) -> str:
    return f"{FOLDER}/{export_id.hex}.zip"


def case_files_of(owner_id: UUID) -> list[str]:
    paths = map(path_of, CASE_EXPORTS.rows(owner_id).values_list("id", flat=True))
    return [path for path in paths if default_storage.exists(path)]


def end_exports(exports: QuerySet[CaseExport], state: CaseExport.State) -> None:
    """Nobody can download them from here on. Call it in a transaction."""
    live = exports.filter(state__in=LIVE).select_related("case").select_for_update(of=("self",))
    for export in live.order_by("id"):
        CaseExport.objects.filter(id=export.id).update(state=state, query="")
        actor = Actor.system(export.case.organisation_id)
        audit.record(ExportEvent.ENDED, actor=actor, subject=export.case_id, reason=state, export=export.id)


def withdraw_case_exports(organisation_id: UUID) -> None:
    """Some of the current owner's text is going. Only a case that preserves it may go on exporting it."""
    holds = holds_on(current_owner(), organisation_id)
    end_exports(CASE_EXPORTS.rows(current_owner()).exclude(case__in=holds), CaseExport.State.WITHDRAWN)


def remove_ended_files(exports: QuerySet[CaseExport]) -> None:
    for export in exports.exclude(state__in=LIVE).exclude(copies_of=[]):
        default_storage.delete(path_of(export.id))
        narrow_copies(export, to=())


def drop_case_exports(organisation_id: UUID) -> None:
    """Withdraw them and remove their files, for a worker that is about to report the text gone."""
    withdraw_case_exports(organisation_id)
    remove_ended_files(CASE_EXPORTS.rows(current_owner()))


@transaction.atomic
def narrow_copies(export: CaseExport, *, to: Iterable[UUID]) -> None:
    """An erasure may be waiting for just this file."""
    left = list(to)
    CaseExport.objects.filter(id=export.id).update(copies_of=left)
    freed = set(export.copies_of) - set(left)
    waiting = Erasure.objects.filter(principal_id__in=freed, status=Erasure.Status.RETAINED)
    waiting.update(retention_at=timezone.now())


def remove_lapsed_case_exports() -> None:
    now, exports = timezone.now(), CaseExport.objects.all()
    with transaction.atomic():
        end_exports(exports.filter(expires_at__lte=now), CaseExport.State.EXPIRED)
        # What the hold let it keep is being destroyed.
        unheld = exports.filter(case__grace_until__lte=now, created_at__lt=F("case__grace_until"))
        end_exports(unheld, CaseExport.State.EXPIRED)
    remove_ended_files(exports)


def remove_unknown_case_files() -> None:
    """After a restore. A file made since the backup has no finished row, so nothing else would reach it."""
    done = CaseExport.objects.filter(state=CaseExport.State.DONE).values_list("id", flat=True)
    known, stored = {path_of(each): each for each in done}, set(files_under(FOLDER))
    for path in stored - known.keys():
        default_storage.delete(path)
    with transaction.atomic():
        gone = CaseExport.objects.filter(id__in=[known[path] for path in known.keys() - stored])
        end_exports(gone, CaseExport.State.EXPIRED)
    remove_ended_files(CaseExport.objects.all())
